"""The heavy stages on a real Dask scheduler with separate worker processes."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from importlib.resources import files

import numpy as np
import pytest
from distributed import Client

from kb import KBError
from kb.cluster import on_cluster
from kb.pipeline import corpus
from kb.pipeline.pool import map_shards
from kb.pipeline.wikipedia import extract_pairs
from kb.similarity.counts import Counts
from kb.similarity.spaces import DDS, build_vectors

DEMO = files("kb.api") / "data"


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    file = folder / "scheduler.json"

    def start(role, *options):
        words = [role, "--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", file]
        words += ["--dashboard-address", "127.0.0.1:0", *options]
        return subprocess.Popen([sys.executable, "-m", "dask", *words], stderr=subprocess.DEVNULL)

    processes = [start("scheduler")]
    processes += [start("worker", "--no-nanny", "--nthreads", "2") for _ in range(2)]
    try:
        with Client(scheduler_file=file, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads(file.read_text())["address"], [process.pid for process in processes[1:]]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def heavy_stages(folder):
    pairs = extract_pairs([DEMO / "demo-wiki.xml"]).pairs
    load = corpus.count_text([DEMO / "demo-text.txt"], folder / "text")
    corpus.merge_counts(folder / "text", [load.id], {}, folder / "counts")
    counts = Counts(folder / "counts")
    rows = np.arange(len(counts.nouns))
    near = build_vectors(counts, DDS, folder / "vectors").neighbours(rows, rows[::2], 5)
    cells = counts.matrix("verb").toarray().tolist()
    return pairs, counts.nouns, cells, near.indices.tolist(), near.weights.tolist()


def test_a_worker_of_another_release_is_refused(scheduler, monkeypatch):
    monkeypatch.setattr("kb.cluster._releases", lambda: "japanese-isa-kb 0.0")
    with pytest.raises(KBError, match="same releases"), on_cluster(scheduler[0]):
        list(map_shards(abs, [1]))


def test_a_file_that_a_worker_cannot_see_is_named(scheduler, tmp_path):
    with pytest.raises(KBError, match=r"unshared.*same paths"), on_cluster(scheduler[0]):
        list(map_shards(os.stat, [tmp_path / "unshared"]))


def test_the_cluster_gives_the_local_result_also_when_a_worker_is_killed(
    scheduler, tmp_path, monkeypatch
):
    address, workers = scheduler
    monkeypatch.setattr(corpus, "SHARD_CHARACTERS", 200)
    local = heavy_stages(tmp_path / "local")
    with on_cluster(address):
        assert heavy_stages(tmp_path / "cluster") == local
        assert set(map_shards(lambda _: time.sleep(0.1) or os.getpid(), range(16))) == set(workers)

    count_shard, victim = corpus.count_shard, workers[0]

    def count_then_die(job):
        result = count_shard(job)
        if os.getpid() == victim:
            os.kill(victim, signal.SIGKILL)
        return result

    monkeypatch.setattr(corpus, "count_shard", count_then_die)
    with on_cluster(address):
        assert heavy_stages(tmp_path / "killed") == local
        assert set(map_shards(lambda _: os.getpid(), range(8))) == {workers[1]}

    monkeypatch.setattr("kb.cluster.WORKER_SECONDS", 1)
    with pytest.raises(KBError, match="no worker"), on_cluster(address):
        list(map_shards(lambda _: os.kill(os.getpid(), signal.SIGKILL), range(2)))


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr("kb.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(KBError, match="dask scheduler"), on_cluster(address):
            pass
