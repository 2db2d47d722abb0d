"""From synthetic counts and pairs to a filled Neo4j, at a share of the paper's scale."""

import argparse
import logging
import shutil
import subprocess
import sys
import time
from pathlib import Path

import synthetic
from meter import Meter, disk_used

from kb import KnowledgeBase
from kb.graph.batches import Batch
from kb.pipeline import counting, offers
from kb.pipeline.changes import Offer, stage
from kb.pipeline.settings import Settings
from kb.pipeline.stages import Stages


def generate(folder, scale):
    world = synthetic.make_world(scale)
    folder.mkdir(parents=True)
    synthetic.write_pairs(world, folder / "pairs.tsv")
    synthetic.write_counts(world, folder / "counts")


def time_importer(server, report):
    """Record what Neo4j's importer alone takes, inside the first load."""
    import_graph = server.import_graph

    def timed(*files):
        started = time.monotonic()
        import_graph(*files)
        report.importer = time.monotonic() - started

    server.import_graph = timed


def build(base, data, settings, report):
    """`KnowledgeBase.build`, but with the counts given instead of text."""
    with report.timing("pairs"):
        (pairs,) = offers.read_pair_files([data / "pairs.tsv"], None, None, replaces=True)
    text = Offer(Batch("load corpus", "synthetic", digest="synthetic", text="synthetic", rows=1))
    with base.store.writing() as writer:
        with report.timing("pairs"):
            staged = [stage(writer, offer) for offer in (pairs, text)]
        counts = base.home.counts / counting.fingerprint(writer.view.history)
        if not counts.exists():
            shutil.copytree(data / "counts", counts)
        Stages(base.store, writer, settings, report).run_all(staged)


def scoring_ratio(base, terms=2000, calls=200):
    """Terms a second by equation 7 over the same stored neighbours: bulk, and one call each."""
    from kb.acquisition.scoring import best, bulk_sum, neighbour_matrix
    from kb.graph import saved

    placer, state = base.placer(), base.store.state()
    targets = placer.targets(terms * 10)[::10]
    near = placer.neighbours(targets, state["measure"], 100)
    started = time.perf_counter()
    best(bulk_sum(placer.taxonomy, neighbour_matrix(*near, len(placer.taxonomy), 0), 0.65), 1)
    bulk = len(targets) / (time.perf_counter() - started)
    fixed = {"neighbours": None, "measure": None, "k": 100, "smin": 0, "d": 0.65, "limit": 1}
    for _ in range(2):  # the first round warms the server
        started = time.perf_counter()
        for term in targets[:calls]:
            base.graph.read(saved.text("score"), term=term, **fixed)
    return bulk, calls / (time.perf_counter() - started)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the generated data and the home")
    parser.add_argument("--scale", type=float, default=0.1, help="1 is the paper's")
    parser.add_argument("--method", default="yamada")
    parser.add_argument("--generate", action="store_true", help="only write the data")
    options = parser.parse_args()
    data = options.folder / f"data-{options.scale}"
    if options.generate:
        return generate(data, options.scale)
    if not data.exists():  # in another process, whose memory is not the build's
        subprocess.run([sys.executable, *sys.argv, "--generate"], check=True)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    settings = Settings(
        method=options.method,
        targets=round(synthetic.TARGETS * options.scale),
        measure="cds",
        neighbours=100,
        any_evidence=True,
        classes=synthetic.CLASSES,
    )
    report = Meter()
    with KnowledgeBase(options.folder / f"home-{options.scale}-{options.method}") as base:
        time_importer(base.store.server, report)
        build(base, data, settings, report)
        report.print_table(f"Synthetic, scale {options.scale}, {options.method}")
        print(f"\n{base.totals()}; {disk_used(base.home.path) / 1e9:.1f} GB of disk.")
        if importer := getattr(report, "importer", 0):
            ratio = report.seconds["writing"] / importer
            print(f"Writing took {ratio:.2f} times the importer's own {importer:.0f} s.")
        bulk, single = scoring_ratio(base)
        print(f"Terms a second: {bulk:.0f} in bulk, {single:.0f} in Cypher: {bulk / single:.0f}x.")
        base.stop()


if __name__ == "__main__":
    main()
