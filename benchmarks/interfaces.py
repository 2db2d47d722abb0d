"""Each feature through the command and through Python, on a built home. Changes are undone."""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from kb import KnowledgeBase


def seconds(function):
    started = time.perf_counter()
    function()
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    home = parser.parse_args().home
    program = Path(sys.executable).with_name("kb")
    with KnowledgeBase(home) as base, tempfile.TemporaryDirectory() as scratch:
        waiting = list(base.query("review-queue", limit=2000))
        random.Random(0).shuffle(waiting)
        terms = [row["term"] for row in waiting[:1000]]
        term, hypernym = waiting[0]["term"], waiting[0]["hypernym"]
        term_file, out = Path(scratch, "terms.txt"), Path(scratch, "out")
        term_file.write_text("\n".join(["term", *terms]))
        features = {
            "hypernyms": (["hypernyms", term], partial(base.hypernyms, term)),
            "hyponyms": (["hyponyms", hypernym], partial(base.hyponyms, hypernym)),
            "search": (["search", term[-2:]], partial(base.search, term[-2:])),
            "status": (["status"], base.status),
            "history": (["history"], base.history),
            "suggest, one term": (["suggest", term], partial(base.suggest, [term])),
            "suggest, one term, `yamada`": (
                ["suggest", term, "--method", "yamada"],
                partial(base.suggest, [term], "yamada"),
            ),
            f"suggest, {len(terms):,} terms": (
                ["suggest", "--file", term_file],
                partial(base.suggest, terms),
            ),
            "explain": (["explain", term], partial(base.explain, term)),
            "export tsv": (["export", "tsv", "-o", out], partial(base.export, "tsv", out)),
            "export synonyms": (
                ["export", "synonyms", "-o", out],
                partial(base.export, "synonyms", out),
            ),
            "accept": (["accept", term, hypernym], partial(base.accept, term, hypernym)),
        }
        last = base.history(1).column("batch")[0]
        print("| Feature | Command, s | Python, second call, s |\n|---|---|---|")
        for name, (words, call) in features.items():
            call()
            line = [program, *words, "--home", home]
            command = seconds(partial(subprocess.run, line, check=True, capture_output=True))
            print(f"| {name} | {command:.2f} | {seconds(call):.3f} |", flush=True)
        for batch in range(base.history(1).column("batch")[0], last, -1):
            base.undo(batch)


if __name__ == "__main__":
    main()
