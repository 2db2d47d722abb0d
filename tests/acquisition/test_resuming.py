"""Scoring and the neighbour search go on where they were stopped."""

from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from kb import KBError
from kb.acquisition.placer import Placer
from kb.acquisition.taxonomy import Taxonomy
from kb.acquisition.usage import Usage
from kb.progress import display
from kb.similarity.counts import Counts

KNOWN = {f"既知{number}": f"類{number % 3}" for number in range(12)}
TERMS = [f"新語{number}" for number in range(10)]
RUNS = {
    "suggest": lambda placer, folder, terms=TERMS: placer.suggest(
        terms, "yamada-dds", 2, folder
    ).to_pylist(),
    "neighbours": lambda placer, folder, terms=TERMS: [
        array.tolist() for array in placer.neighbours(terms, "dds", 3, folder)
    ],
}
pytestmark = pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)


@pytest.fixture
def placer(tmp_path):
    triples = [
        (noun, "を", f"動詞{verb}", 1 + row * verb % 5)
        for row, noun in enumerate([*KNOWN, *TERMS[:-1]])
        for verb in (row % 3, 3 + row % 4)
    ]
    taxonomy = Taxonomy.from_edges(list(KNOWN), list(KNOWN.values()))
    placer = Placer(taxonomy, Counts.write(tmp_path / "counts", triples), tmp_path / "models")
    placer.tune(["yamada-dds"])
    return placer


def use_small_chunks(monkeypatch):
    monkeypatch.setattr("kb.acquisition.placer._CHUNK", 3)
    monkeypatch.setattr("kb.acquisition.placer._SEARCH_CHUNK", 3)


def watch_searches(monkeypatch, stop_at=None):
    searched, search = [], Usage.neighbours

    def watched(self, terms, *rest):
        if stop_at in terms:
            raise KeyboardInterrupt
        searched.extend(terms)
        return search(self, terms, *rest)

    monkeypatch.setattr(Usage, "neighbours", watched)
    return searched


def test_a_stopped_run_does_only_the_rest_and_gives_the_same(placer, run, tmp_path, monkeypatch):
    whole, folder = run(placer, None), tmp_path / "new" / "checkpoints"
    use_small_chunks(monkeypatch)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        watch_searches(patch, stop_at=TERMS[-1])
        run(placer, folder)
    searched, shown = watch_searches(monkeypatch), []

    @contextmanager
    def show(_title, total):
        shown.append((total, steps := []))
        yield steps.append

    token = display.set(show)
    try:
        assert run(placer, folder) == whole
    finally:
        display.reset(token)
    assert searched == TERMS[-1:]
    assert shown == [(10, [3, 3, 3, 1])]


def test_short_files_and_those_of_other_terms_are_not_used(placer, run, tmp_path, monkeypatch):
    use_small_chunks(monkeypatch)
    folder = tmp_path / "checkpoints"
    whole = run(placer, folder)
    for length, file in zip((0, 40, -5), folder.iterdir(), strict=False):
        file.write_bytes(file.read_bytes()[:length])
    assert run(placer, folder) == whole
    assert run(placer, folder, TERMS[::-1]) == run(placer, None, TERMS[::-1]) != whole


@pytest.mark.parametrize(
    ("gauge", "message"), [("psutil.virtual_memory", "of memory"), ("shutil.disk_usage", "GB in")]
)
def test_only_a_large_run_is_refused_without_room(
    placer, run, tmp_path, monkeypatch, gauge, message
):
    use_small_chunks(monkeypatch)
    monkeypatch.setattr(gauge, lambda *_: SimpleNamespace(available=10, free=10, total=10))
    assert run(placer, None, TERMS[:2])
    with pytest.raises(KBError, match=message):
        run(placer, tmp_path / "checkpoints")
