"""Build the reference knowledge base in a folder, and run every benchmark: under three hours."""

import argparse
import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
DATA = Path("../shared/data")


def run(*words):
    words = list(map(str, words))
    print(f"\n## {shlex.join(words)}\n", flush=True)
    if words[0] == "kb":
        line = [sys.executable, HERE / "meter.py", Path(sys.executable).with_name("kb"), *words[1:]]
    else:
        line = [sys.executable, HERE / words[0], *words[1:]]
    subprocess.run(line, check=True)


def reference(options):
    for name in ("wikipedia", "wordnet"):
        home, attach = options.folder / name, DATA / "attach" / name
        inputs = "--pairs", attach / "taxonomy.tsv", "--corpus", DATA / "corpus"
        run("kb", "build", *inputs, "--home", home)
        run("kb", "eval", "attach", attach / "dev.tsv", "--home", home)
        run("kb", "stop", "--home", home)


def interfaces(options):
    home = options.folder / "wordnet"
    for script in ("queries.py", "interfaces.py", "readers.py", "validate_exports.py"):
        run(script, home)
    run("kb", "stop", "--home", home)


def similarity(options):
    home = options.folder / "wordnet"
    counts = home / "counts" / (home / "counts" / "current").read_text()
    run("kb", "eval", "similarity", DATA / "thesaurus.tsv", "--home", home)
    run("kb", "eval", "phrases", HERE / "labels" / "phrases.tsv", "--home", home)
    run("kb", "stop", "--home", home)
    run("topk.py", counts)
    run("em.py", counts)
    run("synthetic.py", counts, DATA / "attach" / "wikipedia" / "taxonomy.tsv")


def loaders(options):
    run("triples.py", *(("--peer-python", options.peer_python) if options.peer_python else ()))
    for script in ("wikipedia_precision.py", "wikipedia_speed.py", "loading.py"):
        run(script)


def counting(_options):
    run("counting.py")


def jawiki(_options):
    for copies in (10, 50):
        run("jawiki.py", "--copies", copies)


def scale(options):
    for share in ("0.1", "1"):
        for method in ("yamada", "ranker"):
            run("scale.py", options.folder, "--scale", share, "--method", method)
    home = options.folder / "home-1.0-yamada"
    for script in ("queries.py", "interfaces.py", "readers.py"):
        run(script, home)
    run("kb", "stop", "--home", home)


def neighbours(options):
    run("neighbours.py", options.folder / "home-1.0-ranker")


PARTS = (reference, interfaces, similarity, loaders, counting, jawiki, scale, neighbours)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder, with 40 GB free")
    parser.add_argument("--peer-python", help="a Python that has ginza and ja-ginza")
    parser.add_argument(
        "--only",
        nargs="+",
        choices=[part.__name__ for part in PARTS],
        help="interfaces and similarity use the homes of reference; neighbours those of scale",
    )
    options = parser.parse_args()
    for part in PARTS:
        if not options.only or part.__name__ in options.only:
            part(options)


if __name__ == "__main__":
    main()
