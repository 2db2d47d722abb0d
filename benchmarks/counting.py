"""Time and peak memory of counting the reference corpus once, and repeated as distinct documents.

Repeats add rows but no new words, so the merged counts stay the same size.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from meter import measure
from xopen import xopen

STEPS = {
    "counting": "(folder / 'id').write_text(count_text([folder / 'in'], folder / 'text').id)",
    "merging": "merge_counts(folder / 'text', [(folder / 'id').read_text()], {}, folder / 'out')",
}
PROGRAM = """
import pathlib, sys
from kb.pipeline.corpus import count_text, merge_counts
folder = pathlib.Path(sys.argv[1])
"""


def repeat(corpus, copies, folder):
    folder.mkdir()
    for file in sorted(corpus.glob("*.jsonl*")):
        with xopen(file) as lines:
            texts = [json.dumps(json.loads(line)["text"], ensure_ascii=False) for line in lines]
        with (folder / f"{file.name}.jsonl").open("w") as out:
            for copy in range(copies):
                out.writelines(f'{{"text": {text[:-1]}\\n{copy}"}}\n' for text in texts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("../shared/data/corpus"))
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10])
    options = parser.parse_args()
    print("| Copies | Step | Seconds | Peak GB |\n|---|---|---|---|")
    for copies in options.copies:
        with tempfile.TemporaryDirectory() as name:
            repeat(options.corpus, copies, Path(name, "in"))
            for label, step in STEPS.items():
                seconds, peak = measure([sys.executable, "-c", PROGRAM + step, name])
                print(f"| {copies} | {label} | {seconds:.0f} | {peak / 1e9:.1f} |", flush=True)


if __name__ == "__main__":
    main()
