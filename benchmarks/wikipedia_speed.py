"""Whole pair extraction on one core, against peers that only parse or strip the same pages."""

import argparse
import html
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import mwparserfromhell
from wikiextractor.extract import Extractor
from xopen import xopen

from kb.loaders.wikipedia import headings, nouns
from kb.loaders.wikipedia.articles import article_texts
from kb.loaders.wikipedia.dump import read_pages
from kb.pipeline.wikipedia import extract_pairs

SHARED = Path(__file__).resolve().parents[2] / "shared"
# The process's own peak; getrusage would report the one that it inherits from this script.
PEAK = """
import pathlib, re, sys
from kb.pipeline.wikipedia import extraction
with extraction([pathlib.Path(sys.argv[1])], workers=1):
    print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""


def cpu_seconds(jobs: dict[str, Callable[[], object]], runs: int) -> dict[str, float]:
    """Each job's least CPU time, all threads counted. The caches of names start empty."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(runs):
        for name, job in jobs.items():
            nouns.analyse.cache_clear()
            headings._read_heading.cache_clear()
            start = time.process_time()
            job()
            best[name] = min(best[name], time.process_time() - start)
    return best


def peak_megabytes(xml: bytes, copies: int, folder: Path) -> float:
    """Peak memory while reading a dump that holds the pages this many times."""
    start, end = xml.index(b"<page>"), xml.rindex(b"</mediawiki>")
    dump = folder / "repeated.xml"
    with dump.open("wb") as file:
        file.writelines([xml[:start], *[xml[start:end]] * copies, xml[end:]])
    return int(subprocess.check_output([sys.executable, "-c", PEAK, dump])) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dump", type=Path, default=SHARED / "data/wikipedia/jawiki-2022.xml.bz2")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--copies", type=int, nargs="*", default=[4, 24], help="for peak memory")
    options = parser.parse_args()

    texts = [page.text for page in read_pages(options.dump)]
    escaped = [html.escape(text, quote=False) for text in texts]  # as wikiextractor takes them
    megabytes = sum(len(text.encode()) for text in texts) / 1e6

    def parse() -> None:
        for text in texts:
            mwparserfromhell.parse(text)

    def strip() -> None:
        for text in escaped:
            Extractor("1", "1", "", "title", []).clean_text(text, expand_templates=False)

    with tempfile.TemporaryDirectory() as folder, xopen(options.dump, "rb", threads=0) as packed:
        xml = packed.read()
        plain = Path(folder, "dump.xml")
        plain.write_bytes(xml)
        extract_pairs([plain], workers=1)  # loads the dictionary and the model
        jobs: dict[str, Callable[[], object]] = {
            "mwparserfromhell: parse only, pages in memory": parse,
            "wikiextractor: plain text only, pages in memory": strip,
            "kb: scored pairs from XML": lambda: extract_pairs([plain], deepen=False, workers=1),
            "kb: scored pairs from the compressed file": lambda: extract_pairs(
                [options.dump], deepen=False, workers=1
            ),
            "kb: plain text from XML": lambda: list(article_texts(plain)),
        }
        seconds = cpu_seconds(jobs, options.runs)
        parsing, stripping, *_ = seconds.values()
        print(f"{len(texts):,} pages, {megabytes:.1f} MB of wikitext, CPU time\n")
        print("| Job | MB/s | × mwparserfromhell | × wikiextractor |\n|---|---|---|---|")
        for name, time_taken in seconds.items():
            ratios = f"{parsing / time_taken:.2f} | {stripping / time_taken:.2f}"
            print(f"| {name} | {megabytes / time_taken:.1f} | {ratios} |")
        if options.copies and sys.platform == "linux":
            print("\n| Dump (MB of XML) | Peak memory while reading (MB) |\n|---|---|")
            for copies in options.copies:
                peak = peak_megabytes(xml, copies, Path(folder))
                print(f"| {copies * len(xml) / 1e6:.0f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
