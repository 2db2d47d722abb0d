"""A batch is all or nothing, whatever stops it, and writers take turns."""

import errno
import json
import os
import signal
import subprocess
import sys
import threading

import pytest
from graphs import edges, snapshot

from kb import KBError, KnowledgeBase
from kb.graph import writes

OLD = [(f"old{n}", f"class{n % 3}") for n in range(8)]
NEW = OLD[:3] + [(f"new{n}", f"class{n % 4}") for n in range(8)]

# Replaces a source in transactions of four rows, and signals itself before the nth of them.
LOADER = """
import json, os, sys
from kb import KnowledgeBase
from kb.graph import writes

home, pairs, left, signal = sys.argv[1], json.loads(sys.argv[2]), *map(int, sys.argv[3:])
transact = writes.transact

def fatal(*arguments):
    global left
    if not left:
        os.kill(os.getpid(), signal)
    left -= 1
    transact(*arguments)

writes.ROWS_PER_TRANSACTION, writes.transact = 4, fatal
KnowledgeBase(home).add_pairs(pairs, source="shop", replace=True)
"""


@pytest.fixture
def states(base):
    """The graph before and after NEW replaces OLD; it is left as before."""
    base.add_pairs(OLD, source="shop")
    before = snapshot(base)
    batch = base.add_pairs(NEW, source="shop", replace=True).batch
    after = [row.replace(f'"batch": {batch}', '"batch": 4') for row in snapshot(base)]
    base.undo(batch)
    return before, after


def as_the_next_command_finds_it(base):
    with KnowledgeBase(base.home.path) as later:
        return snapshot(later), len(later.history())


@pytest.mark.parametrize(
    ("point", "how"), [*((n, signal.SIGKILL) for n in (0, 1, 3, 5, 7, 8)), (4, signal.SIGINT)]
)
def test_a_killed_load_is_absent_or_finished(base, states, point, how):
    arguments = [base.home.path, json.dumps(NEW), point, int(how)]
    loader = subprocess.run(
        [sys.executable, "-c", LOADER, *map(str, arguments)], capture_output=True, check=False
    )
    assert loader.returncode == -how, loader.stderr
    before, after = states
    assert as_the_next_command_finds_it(base) == ((after, 4) if point else (before, 3))
    assert base.add_pairs([("犬", "動物")]).batch == (5 if point else 4)


def failing_at(monkeypatch, point, failure):
    transact, calls = writes.transact, iter(range(100))

    def fatal(*arguments):
        if next(calls) == point:
            failure()
        transact(*arguments)

    monkeypatch.setattr(writes, "ROWS_PER_TRANSACTION", 4)
    monkeypatch.setattr(writes, "transact", fatal)


def test_a_load_whose_server_is_killed_is_finished_by_the_next_command(base, states, monkeypatch):
    pid = json.loads((base.home.server / "server.json").read_text())["pid"]
    failing_at(monkeypatch, 3, lambda: os.kill(pid, signal.SIGKILL))
    with pytest.raises(KBError, match="run the command again"):
        base.add_pairs(NEW, source="shop", replace=True)
    assert as_the_next_command_finds_it(base) == (states[1], 4)


def test_a_ledger_that_cannot_grow_changes_nothing(base, states):
    script = (
        "import resource, signal, sys; from kb.cli.main import run;"
        "signal.signal(signal.SIGXFSZ, signal.SIG_IGN);"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000));"
        "sys.exit(run(['load', 'pairs', '-', '--home', sys.argv[1]]))"
    )
    loader = subprocess.run(
        [sys.executable, "-Bc", script, base.home.path],
        input="".join(f"class\tterm{n}\n" for n in range(3000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert loader.returncode == 1
    assert "space" in loader.stderr
    assert "Traceback" not in loader.stderr
    assert as_the_next_command_finds_it(base) == (states[0], 3)


def test_a_full_disk_in_mid_batch_is_finished_later(base, states, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    failing_at(monkeypatch, 2, full)
    with pytest.raises(OSError, match="No space"):
        base.add_pairs(NEW, source="shop", replace=True)
    assert (snapshot(base), len(base.history())) == (states[1], 4)


def test_two_writers_cannot_make_a_cycle_and_the_second_is_told_who_writes(base, caplog):
    base.add_pairs([("犬", "動物")])
    caplog.set_level("INFO", "kb")

    def load(pair):
        with KnowledgeBase(base.home.path) as other:
            other.add_pairs([pair], source=pair[0])

    writers = [threading.Thread(target=load, args=(pair,)) for pair in (("a", "b"), ("b", "a"))]
    with base.store.writing():
        for writer in writers:
            writer.start()
        while caplog.text.count("Waiting") < 2 and writers[0].is_alive():
            writers[0].join(0.05)
        assert len(edges(base)) == 1
    for writer in writers:
        writer.join()
    assert f"process {os.getpid()}" in caplog.text
    assert (len(edges(base)), len(base.history())) == (2, 3)
