PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint docs bench
install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/kb demo

test: install
	$(BIN)/pytest

# loaders/ is installed as kb.loaders. mypy and import-linter read folders, so they need the link.
lint: install
	ln -sfn ../loaders kb/loaders
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: install
	$(BIN)/python docs/make_commands.py

bench: install
	$(BIN)/pip install --quiet --editable '.[bench]'
	$(BIN)/python benchmarks/run_all.py build/bench $(BENCH_OPTIONS)
