"""The manual's commands run, its links lead somewhere, and its reference is current."""

import bz2
import re
import runpy
import shlex
import shutil
from importlib.resources import files
from pathlib import Path

import pytest
import typer

import kb
from kb.cli.main import COMMANDS, make_app

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("README*.md"), *sorted(ROOT.glob("docs/*.md"))]
DEMO = files("kb.api") / "data"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def command_lines(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("kb ")]


@pytest.fixture
def users_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("jawiki.xml.bz2").write_bytes(bz2.compress((DEMO / "demo-wiki.xml").read_bytes()))
    shutil.copy(DEMO / "demo-pairs.tsv", "my-pairs.tsv")
    Path("text").mkdir()
    shutil.copy(DEMO / "demo-text.txt", "text")
    Path("terms.txt").write_text("泡盛\nカワセミ\n")
    Path("new-pairs.csv").write_text("上位語,下位語\r\n犬,紀州犬\r\n", encoding="cp932")
    Path("last-month.jsonl").write_text('{"text": "ほうとうを食べる。"}\n')


def test_the_guide_and_then_the_python_page_run(base, run, users_files, monkeypatch):
    for words in command_lines(ROOT / "docs/guide.md"):
        result = run(*words)
        assert result.code == 0, (words, result.err)
    assert "料理\t深川めし\taccepted" in Path("dishes.tsv").read_text()
    assert "紀州犬" in Path("synonyms.txt").read_text()

    monkeypatch.setenv("KB_HOME", str(base.home.path))
    names = {}
    exec(blocks(ROOT / "docs/python.md", "python")[0], names)
    assert "紀州犬" in names["kinds"].column("t.name")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_documented_commands_options_and_links_exist(page):
    program = typer.main.get_command(make_app())
    for words in command_lines(page):
        command = program.commands[words[0]]
        if hasattr(command, "commands"):
            command = command.commands[words[1]]
        known = {flag for one in command.params for flag in (*one.opts, *one.secondary_opts)}
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= known, words
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target


def test_the_command_reference_is_current():
    page = runpy.run_path(str(ROOT / "docs/make_commands.py"))["page"]()
    assert (ROOT / "docs/commands.md").read_text() == page, "run `make docs`"
    assert page.count("### kb ") == len(COMMANDS)


def test_the_python_page_names_only_what_exists():
    tables = [
        line for line in (ROOT / "docs/python.md").read_text().splitlines() if line[:1] == "|"
    ]
    for name in re.findall(r"`(\w+)`", "\n".join(tables).replace("`kb`", "")):
        assert hasattr(kb, name) or getattr(kb.KnowledgeBase, name).__doc__, name
