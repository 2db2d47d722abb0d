"""One-term queries by 8 readers, at rest and while a batch loads. The batch is then undone."""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from loading import write_pairs

from kb import KnowledgeBase
from kb.graph import saved

READERS = 8
PAUSE = 0.05  # seconds, on average, between one reader's queries
QUERIES = ("ancestors", "similar", "score")


def read(base, terms, seed, going):
    """Latencies by query. A query that fails ends the benchmark."""
    chance, times = random.Random(seed), {name: [] for name in QUERIES}
    with base.graph.session() as session:
        while going():
            query = saved.get(name := chance.choice(QUERIES))
            parameters = query.bind({"term": chance.choice(terms)})
            if name == "score":
                parameters |= {"k": 20, "limit": 10}
            started = time.perf_counter()
            list(session.run(query.text, parameters))
            times[name].append(time.perf_counter() - started)
            time.sleep(chance.uniform(0, 2 * PAUSE))
    return times


def measure(base, terms, going):
    with ThreadPoolExecutor(READERS) as pool:
        seeds = [random.random() for _ in range(READERS)]
        results = list(pool.map(lambda seed: read(base, terms, seed, going), seeds))
    return {name: [value for times in results for value in times[name]] for name in QUERIES}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--pairs", type=int, default=100_000)
    options = parser.parse_args()
    random.seed(0)
    with KnowledgeBase(options.home) as base, tempfile.TemporaryDirectory() as scratch:
        terms = base.query(
            "MATCH (term:Term) WHERE EXISTS { (term)-[:ACQUIRED]->() } "
            "WITH term ORDER BY rand() LIMIT 5000 RETURN term.name AS name"
        ).column("name")
        phases = {}
        for duration in (25, 10):  # the first round warms the server
            end = time.monotonic() + duration
            phases["at rest"] = measure(base, terms, lambda end=end: time.monotonic() < end)
        file = Path(scratch, f"benchmark-{time.time_ns()}.tsv")
        write_pairs(file, "新", options.pairs, 4000, np.random.default_rng(0))
        words = [
            Path(sys.executable).with_name("kb"),
            "load",
            "pairs",
            file,
            "--home",
            options.home,
        ]
        with subprocess.Popen(words, stdout=subprocess.DEVNULL) as load:
            phases["during a load"] = measure(base, terms, lambda: load.poll() is None)
        if load.returncode:
            sys.exit("The load failed.")
        base.undo(base.history(1).column("batch")[0])
    print(f"| Median (95th percentile), ms | {' | '.join(QUERIES)} | Queries |")
    print("|---" * (len(QUERIES) + 2) + "|")
    for phase, times in phases.items():
        cells = [
            f"{statistics.median(one) * 1000:.1f} ({np.quantile(one, 0.95) * 1000:.1f})"
            for one in times.values()
        ]
        print(f"| {phase} | {' | '.join(cells)} | {sum(map(len, times.values()))} |")


if __name__ == "__main__":
    main()
