"""Build the reference knowledge base in a folder, and run every benchmark: over an hour."""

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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder, with 40 GB free")
    parser.add_argument("--peer-python", help="a Python that has ginza and ja-ginza")
    options = parser.parse_args()
    for name in ("wikipedia", "wordnet"):
        home, attach = options.folder / name, DATA / "attach" / name
        inputs = "--pairs", attach / "taxonomy.tsv", "--corpus", DATA / "corpus"
        run("kb", "build", *inputs, "--home", home)
        run("kb", "eval", "attach", attach / "dev.tsv", "--home", home)
        run("kb", "stop", "--home", home)
    counts = home / "counts" / (home / "counts" / "current").read_text()
    run("kb", "eval", "similarity", DATA / "thesaurus.tsv", "--home", home)
    run("kb", "eval", "phrases", HERE / "labels" / "phrases.tsv", "--home", home)
    for script in ("queries.py", "interfaces.py", "readers.py", "validate_exports.py"):
        run(script, home)
    run("kb", "stop", "--home", home)
    run("topk.py", counts)
    run("em.py", counts)
    run("triples.py", *(("--peer-python", options.peer_python) if options.peer_python else ()))
    for script in ("wikipedia_precision.py", "wikipedia_speed.py", "loading.py"):
        run(script)
    run("counting.py")
    run("synthetic.py", counts, DATA / "attach" / "wikipedia" / "taxonomy.tsv")
    for scale in ("0.1", "1"):
        for method in ("yamada", "ranker"):
            run("scale.py", options.folder, "--scale", scale, "--method", method)


if __name__ == "__main__":
    main()
