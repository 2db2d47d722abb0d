"""Merging under ceilings, within a memory limit, and after a kill."""

import os
import signal
import subprocess
import sys
import threading
from types import SimpleNamespace

import duckdb
import pytest

from kb.errors import KBError
from kb.loaders.corpus.options import TextOptions
from kb.loaders.spilling import spilling_database
from kb.pipeline import counting, merge
from kb.pipeline.corpus import count_text, merge_counts
from kb.similarity.counts import Counts

TEXT = """犬が走る。犬が走る。犬が走る。犬が眠る。
猫が走る。猫が眠る。猫が眠る。
馬が走る。鳥が飛ぶ。
犬や猫などの動物。大きな犬などの動物だ。"""
KILLED_MERGE = """
import os, signal, sys
from pathlib import Path
from kb.pipeline import corpus, merge

keep = merge._keep
def keep_then_die(database, what, *rest):
    size = keep(database, what, *rest)
    if what == "noun cells":
        os.kill(os.getpid(), signal.SIGKILL)
    return size
merge._keep = keep_then_die
corpus.merge_counts(Path(sys.argv[1]), [sys.argv[2]], {}, Path(sys.argv[3]))
"""


class Corpus:
    def __init__(self, folder):
        (folder / "a.txt").write_text(TEXT)
        self.store, self.out = folder / "text", folder / "a [home]'s=1" / "counts"
        self.id = count_text([folder / "a.txt"], self.store, TextOptions(sentences=True)).id

    def merge(self, **aliases):
        merge_counts(self.store, [self.id], aliases, self.out)
        return Counts(self.out)

    def kill_a_merge(self):
        command = [sys.executable, "-c", KILLED_MERGE, self.store, self.id, self.out]
        assert subprocess.run(command, check=False).returncode == -signal.SIGKILL
        [scratch] = self.out.parent.iterdir()
        return scratch


@pytest.fixture
def corpus(tmp_path):
    return Corpus(tmp_path)


def verbs(counts):
    matrix, names = counts.matrix("verb").todok(), counts.contexts("verb")
    return {counts.nouns[row] + names[column]: count for (row, column), count in matrix.items()}


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize(
    ("what", "most", "found", "kept"),
    [
        ("nouns", 4, 5, "犬が 走る,犬が 眠る,猫が 走る,猫が 眠る,馬が 走る"),
        ("verb contexts", 1, 3, "犬が 走る,猫が 走る,馬が 走る"),
        ("verb cells", 3, 6, "犬が 走る,猫が 眠る,猫が 走る"),
    ],
)
def test_the_best_attested_stay(corpus, monkeypatch, caplog, what, most, found, kept):
    monkeypatch.setitem(merge.CEILINGS, what, found)
    whole = verbs(corpus.merge())
    assert not caplog.text
    monkeypatch.setitem(merge.CEILINGS, what, most)
    counts = corpus.merge()
    assert verbs(counts) == {cell: whole[cell] for cell in kept.split(",")}
    assert "が 飛ぶ" not in counts.contexts("verb")
    assert f"keep {most} of {found} {what}." in caplog.text


def test_variants_add_up_before_the_cut(corpus, monkeypatch):
    monkeypatch.setitem(merge.CEILINGS, "nouns", 3)
    assert corpus.merge(馬="ウマ", 鳥="ウマ").nouns == ["犬", "猫", "ウマ"]


def test_the_commonest_pattern_stays_with_its_shortest_example(corpus, monkeypatch):
    monkeypatch.setitem(merge.CEILINGS, "patterns", 1)
    [row] = corpus.merge().patterns().to_pylist()
    assert (row["hyponym"], row["count"], row["example"]) == ("犬", 2, "犬や猫などの動物。")


def test_sampled_sentences_have_their_own_total(corpus, monkeypatch):
    assert corpus.merge().sentence_total == 11
    monkeypatch.setitem(merge.CEILINGS, "same-sentence mentions", 1)
    counts = corpus.merge()
    one_document = [(4, 4), (3, 3), (2, 2), (2, 5)]  # sentences, mentions
    assert (counts.sentence_total, counts.matrix("sentence").trace()) in one_document


def test_a_killed_merge_goes_on_from_its_last_matrix(corpus, monkeypatch):
    corpus.kill_a_merge()
    made, keep = [], merge._keep
    monkeypatch.setattr(merge, "_keep", lambda *given: made.append(given[1]) or keep(*given))
    resumed = contents(corpus.merge().folder)
    assert made[0] == "noun contexts"
    assert list(corpus.out.parent.iterdir()) == [corpus.out]
    assert contents(corpus.merge().folder) == resumed


def test_steps_of_other_input_are_deleted_unused(corpus):
    corpus.kill_a_merge()
    assert corpus.merge(犬="イヌ").nouns[0] == "イヌ"
    assert list(corpus.out.parent.iterdir()) == [corpus.out]


def test_steps_that_cannot_be_read_are_made_again(corpus):
    (corpus.kill_a_merge() / "steps.duckdb").write_bytes(b"\0" * 100)
    assert verbs(corpus.merge())["犬が 走る"] == 3


def test_a_build_that_needs_no_merge_deletes_the_scratch(corpus):
    scratch = corpus.kill_a_merge()
    (scratch.parent / "current").write_text("old")
    counting.adopt(SimpleNamespace(counts=scratch.parent), Counts(scratch.parent / "old"))
    assert not scratch.exists()


def test_a_home_with_a_question_mark(corpus, tmp_path):
    corpus.out = tmp_path / "why?" / "counts"
    assert verbs(corpus.merge())["犬が 走る"] == 3


def test_a_damaged_part_is_named(corpus):
    next(corpus.store.rglob("contexts.parquet")).write_bytes(b"cut")
    with pytest.raises(KBError, match=r"contexts\.parquet.*damaged"):
        corpus.merge()


def test_examples_larger_than_memory_spill(tmp_path, monkeypatch):
    monkeypatch.setitem(merge.CEILINGS, "patterns", 350_000)
    with spilling_database(tmp_path / "d", 100 * 2**20) as database:
        database.execute(
            "CREATE TABLE matches AS "
            "SELECT range AS a, repeat(md5(range::TEXT), 12) AS example FROM range(400_000)"
        )
        query = merge._EVIDENCE.format(keys="a")
        size = merge._keep(database, "patterns", query, "example")
    assert (size.found, size.kept) == (400_000, 350_000)


@pytest.mark.parametrize(
    ("query", "fix"),
    [
        ("SELECT list(range) FROM range(50_000_000)", "more memory"),
        (
            "SET max_temp_directory_size = '1MB'; "
            "CREATE TEMP TABLE t AS SELECT hash(range) FROM range(50_000_000)",
            "has room",
        ),
    ],
)
def test_a_lack_of_memory_is_told_from_a_full_disk(tmp_path, query, fix):
    with pytest.raises(KBError, match=fix), spilling_database(tmp_path / "d", 2**25) as database:
        database.execute(query).fetchall()


def test_limits_follow_a_small_container_with_many_cores(tmp_path, monkeypatch):
    connect, detected = duckdb.connect, {"memory_limit": "2560MiB", "threads": 16}
    monkeypatch.setattr(duckdb, "connect", lambda at, config: connect(at, config=config | detected))
    with spilling_database(tmp_path / "d", merge.MAX_MEMORY) as database:
        settings = dict(database.sql("SELECT name, value FROM duckdb_settings()").fetchall())
    assert (settings["memory_limit"], settings["threads"]) == ("1.0 GiB", "4")
    assert settings["autoinstall_known_extensions"] == "false"


def test_ctrl_c_in_a_query_is_an_interrupt(tmp_path):
    with pytest.raises(KeyboardInterrupt), spilling_database(tmp_path / "d", 2**28) as database:
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        database.execute("SELECT sum(hash(range)) FROM range(100_000_000_000)")
