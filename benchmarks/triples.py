"""Triple extraction against GiNZA and bare MeCab: accuracy, and characters a second on one core.

GiNZA needs an environment of its own:

    python -m venv /tmp/ginza && /tmp/ginza/bin/pip install ginza ja-ginza
    python benchmarks/triples.py --peer-python /tmp/ginza/bin/python
"""

import argparse
import csv
import gzip
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

COLUMNS = ("line", "noun", "particle", "verb")


def ginza_triples(document):
    """Read off GiNZA's tree what the treebank lists: whole nouns with one particle, on verbs."""
    for noun in document:
        cases = [child for child in noun.rights if child.pos_ == "ADP" and child.dep_ == "case"]
        if noun.pos_ not in ("NOUN", "PROPN") or len(cases) != 1 or noun.head.pos_ != "VERB":
            continue
        if noun.head.i <= noun.i or any(child.dep_ == "fixed" for child in cases[0].children):
            continue
        start = noun.i
        while start and document[start - 1].dep_ in ("compound", "nummod"):
            start -= 1
        parts = document[start : noun.i + 1]
        vague = noun.lemma_ in ("こと", "もの", "ため", "とき", "ところ") or "副詞可能" in noun.tag_
        if vague or any(part.pos_ == "NUM" for part in parts):
            continue
        verb = noun.head.lemma_
        if noun.head.tag_.startswith("名詞") and noun.head.i + 1 < len(document):
            verb += noun.head.nbor().lemma_
        yield parts.text, cases[0].text, verb


def run_peer(folder):
    """Runs in GiNZA's environment. Named entities are off, and the better batch size counts."""
    import spacy

    nlp = spacy.load("ja_ginza", exclude=["ner", "compound_splitter", "bunsetu_recognizer"])
    lines = (folder / "gold.txt").read_text().splitlines()
    with (folder / "peer.tsv").open("w", newline="") as file:
        writer = csv.writer(file, delimiter="\t")
        writer.writerow(COLUMNS)
        for line, document in enumerate(nlp.pipe(lines, batch_size=64), 1):
            writer.writerows((line, *triple) for triple in ginza_triples(document))
    lines = (folder / "peer.txt").read_text().splitlines()
    rates = []
    for batch_size in (32, 256):
        start = time.process_time()
        for document in nlp.pipe(lines, batch_size=batch_size):
            list(ginza_triples(document))
        rates.append(sum(map(len, lines)) / (time.process_time() - start))
    print(max(rates))


def sample_lines(corpus, characters):
    """Paragraphs from the start of every corpus file in equal shares."""
    files = sorted(corpus.glob("*.jsonl.gz"))
    lines = []
    for path in files:
        size = 0
        with gzip.open(path, "rt", encoding="utf-8") as records:
            texts = (json.loads(record)["text"] for record in records)
            for line in (line.strip() for text in texts for line in text.splitlines()):
                if line and len(line) < 10_000:  # GiNZA's tokeniser refuses longer ones
                    lines.append(line)
                    size += len(line)
                if size >= characters / len(files):
                    break
    return lines


def rate(work, lines):
    start = time.process_time()
    work()
    return sum(map(len, lines)) / (time.process_time() - start)


def score(options, output):
    command = [sys.executable, options.scorer, "triples", options.treebank / "dev.tsv", output]
    figures = json.loads(subprocess.check_output(command))
    return f"{figures['f1']:.3f} | {figures['exact_f1']:.3f}"


def compare(options, folder):
    import fugashi
    import ipadic

    from kb.pipeline.corpus import extract_triples

    with (folder / "ours.tsv").open("w", newline="") as file:
        rows = (row[:4] for row in extract_triples([options.treebank / "dev.txt"]))
        csv.writer(file, delimiter="\t").writerows([COLUMNS, *rows])

    # One pass from file to rows, over text whose words the parser has not met yet.
    lines = sample_lines(options.corpus, options.characters)
    (folder / "text.txt").write_text("\n".join(lines))
    ours = rate(lambda: list(extract_triples([folder / "text.txt"], workers=1)), lines)
    table = [("kb", score(options, folder / "ours.tsv"), ours)]
    for name, flags in (("MeCab, with tags", ""), ("MeCab, words only", " -Owakati")):
        parse = fugashi.GenericTagger(ipadic.MECAB_ARGS + flags).parse
        table.append((name, " | ", rate(lambda p=parse: sum(len(p(x)) for x in lines), lines)))

    if options.peer_python:
        (folder / "gold.txt").write_text((options.treebank / "dev.txt").read_text())
        (folder / "peer.txt").write_text(
            "\n".join(random.Random(0).sample(lines, len(lines) // 200))
        )
        one_core = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
        command = [options.peer_python, __file__, "--as-peer", folder]
        peer = float(subprocess.check_output(command, env=os.environ | one_core))
        table.append(("GiNZA", score(options, folder / "peer.tsv"), peer))
    else:
        print("GiNZA was left out: give --peer-python.", file=sys.stderr)

    print("| Tool | f1 | exact_f1 | Characters a CPU second | kb ÷ tool |\n|---|---|---|---|---|")
    for name, figures, speed in table:
        print(f"| {name} | {figures} | {speed:,.0f} | {ours / speed:.2f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--treebank", type=Path, default="../shared/data/treebank")
    parser.add_argument("--corpus", type=Path, default="../shared/data/corpus")
    parser.add_argument("--scorer", type=Path, default="../shared/tools/score")
    parser.add_argument("--characters", type=int, default=10_000_000, help="of text to time")
    parser.add_argument("--peer-python", help="a Python that has ginza and ja-ginza")
    parser.add_argument("--as-peer", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.as_peer:
        run_peer(options.as_peer)
    else:
        with TemporaryDirectory() as folder:
            compare(options, Path(folder))


if __name__ == "__main__":
    main()
