"""Precision, yield and depth of the pairs from Wikipedia, and the comparison with NICT's tool.

The sample is drawn afresh on each run, from test articles only, and judged by the committed labels.
After a change to the extractor, `--unlabelled` prints the pairs that still need a label: shuffled,
and with neither score nor source.
"""

import argparse
import csv
import random
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from scipy.stats import binomtest

from kb.loaders import heads
from kb.loaders.names import normalise
from kb.loaders.rows import Pair
from kb.loaders.wikipedia.candidates import ORIGINS
from kb.loaders.wikipedia.dump import read_pages
from kb.loaders.wikipedia.nouns import is_list_title
from kb.loaders.wikipedia.split import is_test_article
from kb.pipeline.wikipedia import extract_pairs

SHARED = Path(__file__).resolve().parents[2] / "shared"
LABELS = Path(__file__).parent / "labels" / "wikipedia-test.tsv"
PER_SOURCE, PER_ARTICLE = 200, 10
SEED = 2  # change it with the extractor, so that no change is judged on the sample that led to it

Link = tuple[str, str]  # hyponym, hypernym


def links(pairs: Iterable[Pair]) -> set[Link]:
    return {(pair.hyponym, pair.hypernym) for pair in pairs}


def draw(pairs: list[Pair]) -> dict[str, list[Pair]]:
    """For each source, random pairs of test articles; and heads that only those articles need."""
    chance = random.Random(SEED)
    tested = [pair for pair in pairs if is_test_article(pair.article)]
    sample = {}
    for origin in ORIGINS:
        by_article = defaultdict(list)
        for pair in tested:
            if pair.origin == origin:
                by_article[pair.article].append(pair)
        pool = [
            pair
            for own in by_article.values()
            for pair in chance.sample(own, min(PER_ARTICLE, len(own)))
        ]
        sample[origin] = chance.sample(pool, min(PER_SOURCE, len(pool)))
    seen = links(heads.deepen([pair for pair in pairs if not is_test_article(pair.article)]))
    pool = [pair for pair in heads.deepen(tested) if (pair.hyponym, pair.hypernym) not in seen]
    return sample | {"deepening": chance.sample(pool, min(PER_SOURCE, len(pool)))}


def nict_links(folder: Path) -> set[Link]:
    """Its three sources' files; `_expand` only rewrites the pairs of one of them."""
    lines = [line for file in folder.glob("*_posWD") for line in file.read_text().splitlines()]
    rows = [[normalise(cell.replace("_", " ")) for cell in line.split("\t")] for line in lines]
    return {(row[1], row[0]) for row in rows}


def precision(judged: list[bool]) -> str:
    """Right, of how many, the share and its 95% Wilson interval, as table cells."""
    low, high = binomtest(sum(judged), len(judged)).proportion_ci(method="wilson")
    share = sum(judged) / len(judged)
    return f"{sum(judged)} | {len(judged)} | {share:.3f} | {low:.3f} to {high:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED / "data")
    parser.add_argument("--unlabelled", action="store_true")
    options = parser.parse_args()
    dumps = {
        name: options.data / "wikipedia" / f"{name}.xml.bz2"
        for name in ("jawiki-2022", "kyoto-leads", "cheese-wine")
    }
    found = {name: extract_pairs([dump], deepen=False).pairs for name, dump in dumps.items()}
    jawiki, kyoto, cheese = found.values()
    sample = draw(jawiki + kyoto)
    # Long lists give most pairs, and the limit for an article hides them.
    tested = [pair for pair in jawiki if is_test_article(pair.article)]
    sample["jawiki-2022, any number an article"] = random.Random(SEED).sample(tested, PER_SOURCE)
    rivals = {"kb": links(cheese), "NICT": nict_links(options.data / "pairs/nict-cheese-wine")}

    with LABELS.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        labels = {(row["hyponym"], row["hypernym"]): row["correct"] == "1" for row in rows}
    articles = {link: "" for both in rivals.values() for link in both}
    articles |= {(p.hyponym, p.hypernym): p.article for drawn in sample.values() for p in drawn}
    missing = sorted(articles.keys() - labels.keys())
    if options.unlabelled:
        random.Random(1).shuffle(missing)
        for link in missing:
            print(*link, articles[link], sep="\t")
        return
    if missing:
        raise SystemExit(f"{len(missing)} sampled pairs have no label: see --unlabelled.")

    print("| Source | Right | Labelled | Precision | 95% interval |\n|---|---|---|---|---|")
    judged = {name: [labels[pair[:2]] for pair in drawn] for name, drawn in sample.items()}
    judged["all five sources"] = [right for origin in ORIGINS for right in judged[origin]]
    for name, both in rivals.items():
        judged[f"cheese and wine: {name}"] = [labels[link] for link in both]
    for name, verdicts in judged.items():
        print(f"| {name} | {precision(verdicts)} |")

    print("\n| Dump | Distinct pairs | Not from list pages | Articles with a hypernym ", end="")
    print("| Precision, sources weighted by yield | Mean depth | After deepening |")
    print("|---|---|---|---|---|---|---|")
    for name in ("jawiki-2022", "kyoto-leads"):
        pairs = found[name]
        unlisted = links(pair for pair in pairs if not is_list_title(pair.article))
        titles = {page.title for page in read_pages(dumps[name]) if not page.redirect}
        placed = {pair.article for pair in pairs if pair.origin != "layout"}
        weighted = sum(sum(judged[p.origin]) / len(judged[p.origin]) for p in pairs) / len(pairs)
        before, after = heads.mean_depth(pairs), heads.mean_depth(pairs + heads.deepen(pairs))
        print(
            f"| {name} | {len(links(pairs)):,} | {len(unlisted):,} "
            f"| {len(placed) / len(titles):.1%} | {weighted:.3f} | {before:.2f} | {after:.2f} |"
        )


if __name__ == "__main__":
    main()
