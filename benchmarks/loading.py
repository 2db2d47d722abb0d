"""Loading pairs into a filled database, against a plain batched UNWIND + MERGE script."""

import argparse
import csv
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from kb import KnowledgeBase

MERGE = """
UNWIND $rows AS row
MERGE (hypernym:Term {name: row[0]})
MERGE (hyponym:Term {name: row[1]})
MERGE (hyponym)-[:IS_A]->(hypernym)
"""


def write_pairs(path, prefix, count, classes, rng):
    """New terms, two pairs each on average, under classes of skewed size."""
    hypernyms = np.minimum(rng.pareto(0.6, count) * 20, rng.integers(1, classes, count)).astype(int)
    hyponyms = np.sort(rng.integers(0, count * 5 // 8, count))
    rows = dict.fromkeys(zip(hypernyms.tolist(), hyponyms.tolist(), strict=True))
    while len(rows) < count:
        rows[int(rng.integers(classes)), int(rng.integers(count * 5 // 8))] = None
    path.write_text("".join(f"分類{a}\t{prefix}の語{b}\n" for a, b in rows))
    return path


def fill(base, folder, size, rng):
    classes = size // 25
    tree = folder / "tree.tsv"
    tree.write_text("".join(f"分類{n // 8}\t分類{n}\n" for n in range(1, classes)))
    base.load_pairs([tree, write_pairs(folder / "old.tsv", "古", size, classes, rng)])
    return classes


def plain_script(base, path, rows_per_batch):
    with path.open(newline="") as file:
        rows = list(csv.reader(file, delimiter="\t"))
    for start in range(0, len(rows), rows_per_batch):
        base.graph.write(MERGE, rows=rows[start : start + rows_per_batch])


def seconds(function, *arguments):
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def command(base, path):
    words = [Path(sys.executable).with_name("kb"), "load", "pairs", path, "--home", base.home.path]
    subprocess.run(words, check=True, capture_output=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    rng = np.random.default_rng(0)
    small, bulk = {}, {"kb": [], 5_000: [], 20_000: []}
    for size in (options.pairs, options.pairs * 10):
        with tempfile.TemporaryDirectory() as name, KnowledgeBase(Path(name) / "home") as base:
            folder = Path(name)
            try:
                classes = fill(base, folder, size, rng)

                def fresh(label, count, folder=folder, classes=classes):
                    return write_pairs(folder / f"{label}.tsv", label, count, classes, rng)

                python = [seconds(base.load_pairs, [fresh(f"p{n}", 100)]) for n in range(30)]
                shell = [seconds(command, base, fresh(f"c{n}", 100)) for n in range(5)]
                small[size] = statistics.median(python[15:]), statistics.median(shell)
                if size > options.pairs:
                    continue
                for turn in range(options.rounds + 1):  # the first warms the server for both
                    for who, times in bulk.items():
                        path = fresh(f"{who}-{turn}", options.pairs)
                        if who == "kb":
                            times.append(seconds(base.load_pairs, [path]))
                        else:
                            times.append(seconds(plain_script, base, path, who))
            finally:
                base.stop()
    ours, *peers = (statistics.median(times[1:]) for times in bulk.values())
    print(f"| {options.pairs:,} pairs | Seconds |\n|---|---|")
    print(f"| `load_pairs`, with checks and history | {ours:.2f} |")
    print(f"| UNWIND + MERGE, best batch size | {min(peers):.2f} |")
    print(f"| Ratio | {min(peers) / ours:.2f} |\n")
    print("| 100 pairs into a graph of | Python, ms | Command, ms |\n|---|---|---|")
    for size, (python, shell) in small.items():
        print(f"| {size:,} pairs | {python * 1000:.0f} | {shell * 1000:.0f} |")


if __name__ == "__main__":
    main()
