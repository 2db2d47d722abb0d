"""Replace the stored neighbours of a built home, while a reader watches the terms being swapped.

Other latent classes change every weight and many of the neighbours, as new text would.
"""

import argparse
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

from meter import Meter, disk_used

from kb import KnowledgeBase, Settings
from kb.graph import neighbours, saved


class Watch:
    """Reads a term of the group that is being swapped: it must show its old or new neighbours."""

    def __init__(self, base):
        self.base, self.watched, self.over = base, None, False
        self.reads = self.mixed = self.edges = self.new_edges = self.most_disk = 0

    def answer(self, term):
        return dict(
            row[:2]
            for row in self.base.graph.read(
                saved.text("similar"), term=term, measure="cds", limit=1000
            ).rows
        )

    def read(self):
        while not self.over:
            time.sleep(0.05)
            if self.watched:
                term, *whole = self.watched
                self.mixed += self.answer(term) not in whole
                self.reads += 1
                if self.reads % 100 == 0:
                    self.most_disk = max(self.most_disk, disk_used(self.base.home.path))

    def swap(self, graph, measure, swaps, swap=neighbours._swap):
        term, wanted, _ = swaps[0]
        self.watched = term, self.answer(term), wanted
        self.edges += sum(len(one.wanted) for one in swaps)
        self.new_edges += sum(len(one.missing) for one in swaps)
        swap(graph, measure, swaps)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--classes", type=int, default=1900)
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    with KnowledgeBase(options.home) as base, ThreadPoolExecutor(1) as pool:
        base.start()
        before = disk_used(base.home.path)
        watch = Watch(base)
        reading = pool.submit(watch.read)
        try:
            with (
                patch("kb.api.building.Report", Meter),
                patch.object(neighbours, "_swap", watch.swap),
            ):
                report = base.similarity(Settings(measure="cds", classes=options.classes))
        finally:
            watch.over = True
        reading.result()
        report.print_table("Replacing neighbours")
        print(f"\n{base.totals()}")
        print(f"{watch.edges:,} edges were written, {watch.new_edges:,} of them new.")
        print(f"{watch.reads:,} reads during swaps; {watch.mixed} showed a mix.")
        base.stop()
        sizes = before / 1e9, watch.most_disk / 1e9, disk_used(base.home.path) / 1e9
        print("GB of disk: {:.1f} before, {:.1f} at most, {:.1f} after.".format(*sizes))


if __name__ == "__main__":
    main()
