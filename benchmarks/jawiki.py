"""From a dump of repeated real pages to the console: each stage's time and memory, and the disk.

Each copy puts a word of its own before the titles and the list items, so that its pairs and its
documents are new, and the taxonomy and the vocabulary grow with the dump.
"""

import argparse
import bz2
import itertools
import logging
import re
import tempfile
import urllib.request
from pathlib import Path
from unittest.mock import patch

from meter import Meter, disk_used

from kb import KnowledgeBase

DUMPS = Path("../shared/data/wikipedia")
SYLLABLES = "カキクケコサシスセソタチツテトマミムメモ"
PAGE = re.compile(r"<page>.*?</page>\s*", re.DOTALL)
TITLE = re.compile(r"<title>([^<:]*?)(?: \([^<]*\))?</title>")
ITEM = re.compile(r"^([*#]+ *(?:\[\[(?:[^]|\n]*\|)?)?)(?=\w)", re.MULTILINE)


def renamed(page, word):
    title = TITLE.search(page)
    if not title or title[1].isascii():  # which would also rename the XML's tags
        return ""
    page = ITEM.sub(rf"\1{word}", page)
    return re.sub(f"(?<!{word}){re.escape(title[1])}", lambda name: word + name[0], page)


def write_dump(path, copies):
    """Write the dump, one stream a copy, and return its bytes of XML."""
    xml = bz2.decompress((DUMPS / "jawiki-2022.xml.bz2").read_bytes()).decode()
    pages = PAGE.findall(xml)
    words = map("".join, itertools.product(SYLLABLES, repeat=3))
    parts = itertools.chain(
        [xml[: xml.index("<page>")]],
        ("".join(renamed(p, word) for p in pages) for word in itertools.islice(words, copies)),
        ["</mediawiki>\n"],
    )
    size = 0
    with path.open("wb") as file:
        for part in map(str.encode, parts):
            file.write(bz2.compress(part))
            size += len(part)
    return size


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, default=10, help="of 10 MB of XML")
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    with tempfile.TemporaryDirectory() as name, KnowledgeBase(Path(name, "home")) as base:
        dump = Path(name, "repeated.xml.bz2")
        size = write_dump(dump, options.copies)
        try:
            with patch("kb.api.building.Report", Meter):
                report = base.build(wikipedia=[dump])
            with report.timing("console"):
                urllib.request.urlopen(base.status()["console"]).read()
            report.print_table(f"{size / 1e6:.0f} MB of XML")
            print(f"\n{base.totals()}; {disk_used(base.home.path) / 1e9:.1f} GB of disk.")
        finally:
            base.stop()


if __name__ == "__main__":
    main()
