import os
import pty
import select
import subprocess
import sys
from contextlib import contextmanager

import pytest
from python_calamine import CalamineWorkbook

from kb import InputError

GUESSES = {"甲斐犬": 0.9, "狆": 0.8, "三毛": 0.7, "の犬": 0.6, "=狼": 0.5, "007": None}


@pytest.fixture
def queued(base):
    base.add_pairs([("犬", "動物"), ("猫", "動物"), ("豆狆", "狆")])
    base.add_pairs([(term, "犬") for term in GUESSES], acquired=True, source="guesses")
    base.graph.write(
        "MATCH (term)-[e:ACQUIRED]->() SET e += {score: 5.0, probability: $of[term.name]}",
        of=GUESSES,
    )
    return base


def decided(base):
    """The pairs that people have accepted or rejected."""
    query = "MATCH (a)-[e]->(b) WHERE e:REJECTED OR e.accepted RETURN a.name, type(e), b.name"
    return set(base.graph.read(query).rows)


def waiting(base, **filters):
    return base.review_queue(**filters).column("term")


def test_the_queue_and_bulk_acceptance(queued, run):
    assert [line.split("\t")[0] for line in run("review").out.splitlines()[1:]] == list(GUESSES)
    assert waiting(queued, min_probability=0.7, limit=2) == ["甲斐犬", "狆"]
    assert "Would apply: 2" in run("review", "--accept-above", 0.8, "--dry-run").err
    assert run("review", "--accept-above", 80).code == 2
    assert decided(queued) == set()
    reviewed = queued.accept_above(0.8)
    assert decided(queued) == {("甲斐犬", "IS_A", "犬"), ("狆", "IS_A", "犬")}
    queued.accept_above(0)
    assert waiting(queued) == ["007"]  # a score is no probability
    queued.undo(reviewed.batch)
    assert set(waiting(queued)) == {"甲斐犬", "狆", "007"}


def test_since_shows_only_new_pairs_though_a_run_replaces_all(queued, run):
    batch = queued.history().column("batch")[0]
    queued.add_pairs([("狆", "犬"), ("狐", "犬")], acquired=True, source="guesses", replace=True)
    assert waiting(queued, since=batch) == ["狐"]
    assert run("review", "--since", 99).code == 2


def fill_in(base, saved, cells):
    """Write the sheet, and save it again with {term: {column: value}} typed in."""
    path = saved("", "out.xlsx")
    base.write_review_sheet(path, base.review_queue(), overwrite=True)
    header, *rows = (
        CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    rows = [(dict(zip(header, row, strict=True)) | cells.get(row[0], {})).values() for row in rows]
    return saved({"review": [header, *rows]}, "in.xlsx")


def test_a_sheet_goes_out_and_comes_back(queued, saved, run):
    cells = {
        "甲斐犬": {"decision": "○"},
        "三毛": {"other hypernym": "猫"},
        "の犬": {"decision": "Not a term"},
        "=狼": {"decision": "reject"},
    }
    path = fill_in(queued, saved, cells)
    result = run("review", "--from-sheet", path)
    assert (result.code, "Applied: 4; undecided: 2." in result.err) == (0, True)
    assert decided(queued) == {
        ("甲斐犬", "IS_A", "犬"),
        ("三毛", "REJECTED", "犬"),
        ("三毛", "IS_A", "猫"),
        ("=狼", "REJECTED", "犬"),
    }
    assert waiting(queued) == ["狆", "007"]
    again = queued.read_review_sheet(path)
    assert (again.batch, again.in_force, again.unapplied) == (None, 4, [])
    assert run("review", "--to-sheet", path).code == 2


def test_rows_that_changed_or_are_unclear_are_reported(queued, saved, run):
    cells = {
        "甲斐犬": {"decision": "accept"},
        "狆": {"decision": "other", "other hypernym": "豆狆"},
        "三毛": {"decision": "accept", "hypernym": "猫"},
        "の犬": {"decision": "maybe"},
        "=狼": {"decision": "accept"},
        "007": {"decision": "reject"},
    }
    path = fill_in(queued, saved, cells)
    queued.reject("甲斐犬", "犬")
    queued.remove("=狼", "犬")
    result = run("review", "--from-sheet", path)
    assert result.code == 1
    reasons = ["rejected meanwhile", "cycle", "edited", "maybe is not one of", "no longer waits"]
    for line, reason in zip(result.out.splitlines()[1:], reasons, strict=True):
        assert reason in line
    assert decided(queued) == {("甲斐犬", "REJECTED", "犬"), ("007", "REJECTED", "犬")}


def test_answers_that_contradict_each_other_are_both_left(queued, saved):
    text = "term,hypernym,decision\n狆,犬,accept\n狆,犬,reject\n三毛,犬,却下\n"
    reviewed = queued.read_review_sheet(saved(text, "a.csv", "cp932"))
    assert [row.line for row in reviewed.unapplied] == [2, 3]
    assert decided(queued) == {("三毛", "REJECTED", "犬")}


@contextmanager
def terminal(base):
    """Run `kb review` in a terminal; yield the process and a way to type and await text."""
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-c", "from kb.cli.main import main; main()", "review"],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env={**os.environ, "KB_HOME": str(base.home.path), "TERM": "xterm", "PYTHONUTF8": "1"},
    )

    def press(keys, until):
        os.write(ours, keys.encode())
        shown = b""
        while until.encode() not in shown:
            assert select.select([ours], [], [], 60)[0], shown.decode(errors="replace")
            shown += os.read(ours, 65536)

    try:
        press("", until="q save")
        yield process, press
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def test_keys_typed_ahead_of_ctrl_c_all_count(queued):
    batches = len(queued.history())
    with terminal(queued) as (process, press):
        up = "\x1b[A"
        press(f"rbａ{up}o豆狆\rso猫x\x7f\rxr\x03", until="takes it back")
        assert process.wait() == 0
    assert decided(queued) == {
        ("甲斐犬", "IS_A", "犬"),
        ("三毛", "REJECTED", "犬"),
        ("三毛", "IS_A", "猫"),
        ("=狼", "REJECTED", "犬"),
    }
    assert waiting(queued) == ["狆", "007"]
    assert len(queued.history()) == batches + 1


def test_the_next_review_applies_the_answers_of_a_killed_one(queued, run):
    with terminal(queued) as (_, press):
        press("aabr", until="3 of 6")
        assert queued.recover_sittings() == []  # its owner is alive
    assert "interrupted" in run("review").err
    assert decided(queued) == {("甲斐犬", "IS_A", "犬"), ("狆", "REJECTED", "犬")}
    assert list((queued.home.path / "review").iterdir()) == []


def test_no_sheet_is_written_for_an_empty_queue(queued, run, tmp_path):
    result = run("review", "--to-sheet", tmp_path / "a.xlsx", "--min-probability", 1)
    assert (result.code, result.err) == (0, "Nothing that passes the filter waits for review.\n")
    assert not (tmp_path / "a.xlsx").exists()


def test_nothing_accepts_the_whole_queue_by_mistake(queued, saved):
    with pytest.raises(InputError, match="--from-sheet"):
        queued.load_pairs([fill_in(queued, saved, {})])
    with pytest.raises(InputError, match="probability"):
        queued.accept_above(None)
    assert waiting(queued) == list(GUESSES)
