"""A seeded taxonomy and counts at the paper's scale. They measure speed, never accuracy.

Run it on a counts folder and a pair file to print their shape beside that of the synthetic data;
the constants below were set so that the two agree.
"""

import argparse
import itertools
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from kb.loaders.pairs.reader import read_pairs
from kb.similarity import weights
from kb.similarity.counts import Counts, CountsWriter
from kb.similarity.topk import pairwise

# Yamada et al. 2011, section 6.1.
PAIRS, TERMS, HYPERNYMS, CLASSES = 2_400_000, 1_200_000, 95_000, 2_000
TARGETS, KNOWN_HYPONYMS, KNOWN_HYPERNYMS = 670_000, 175_000, 28_000
# Distinct noun-context pairs. The paper's methods read the verbs; the ranker reads all three.
CELLS = {"verb": 30_000_000, "noun": 10_000_000, "coordination": 4_000_000}

HUB_SKEW = 1.13  # Zipf exponent of children per hypernym
NOUN_SKEW = 1.05  # of contexts per noun
CONTEXT_SKEW = 0.97  # of nouns per context
CELLS_PER_CONTEXT = 30
OF_CLASS, OF_HYPERNYM = 0.25, 0.08  # the shares of a noun's contexts that are not everyone's
WITH_HEAD = 0.3  # the share of names that end in their hypernym's

KANJI = [chr(code) for code in range(0x4E00, 0x9FA0) if chr(code).encode("cp932", "ignore")][::3]
KANA = [chr(code) for code in range(0x30A2, 0x30F4)]


@dataclass
class World:
    names: list[str]  # hypernyms, then the other taxonomy terms, then the targets
    pairs: np.ndarray  # rows of (hyponym, hypernym)
    parent: np.ndarray  # of each name; a target's is hidden
    family: np.ndarray  # of each name: its latent class
    nouns: np.ndarray  # the names in the text, most frequent first
    scale: float


def zipf(rng, size, count, exponent, flat=0):
    """`count` ranks below `size`, by a power law whose first `flat` ranks are levelled."""
    low, high = (flat + 1) ** (1 - exponent), (size + flat + 1) ** (1 - exponent)
    ranks = (low + (high - low) * rng.random(count)) ** (1 / (1 - exponent)) - flat - 1
    return np.minimum(ranks.astype(np.int64), size - 1)


def make_names(rng, parent):
    names, used = [], set()
    letters = zipf(rng, len(KANJI), len(parent) * 8, 0.7).reshape(-1, 8).tolist()
    forms = rng.random((len(parent), 2)).tolist()
    for number, (above, picks, (script, head)) in enumerate(
        zip(parent.tolist(), letters, forms, strict=True)
    ):
        alphabet, length = (KANA, 4 + number % 4) if script < 0.35 else (KANJI, 2 + number % 3)
        name = "".join(alphabet[pick % len(alphabet)] for pick in picks[:length])
        if 0 <= above < number and head < WITH_HEAD:
            name += names[above][-3:]
        while name in used:
            name = KANJI[int(rng.integers(len(KANJI)))] + name
        used.add(name)
        names.append(name)
    return names


def make_world(scale, seed=0):
    rng = np.random.default_rng(seed)
    pairs, terms, hypernyms, targets, hyponyms_seen, hypernyms_seen = (
        round(size * scale)
        for size in (PAIRS, TERMS, HYPERNYMS, TARGETS, KNOWN_HYPONYMS, KNOWN_HYPERNYMS)
    )
    roots = round(CLASSES * scale**0.5)
    parent = zipf(rng, hypernyms, terms + targets, HUB_SKEW)
    parent[:roots] = -1
    parent[roots:hypernyms] %= np.arange(roots, hypernyms)
    parent[hypernyms : 2 * hypernyms] = np.arange(hypernyms)  # each hypernym has a child
    family = np.arange(len(parent))
    while (parent[family] >= 0).any():
        family = np.where(parent[family] >= 0, parent[family], family)

    # Further parents are those of other terms of the same class.
    leaves = np.arange(hypernyms, terms)
    kin = leaves[np.argsort(family[leaves], kind="stable")]
    at = rng.integers(len(kin), size=4 * pairs)
    other = kin[np.clip(at + rng.integers(-200, 200, len(at)), 0, len(kin) - 1)]
    first = np.arange(roots, terms) * hypernyms + parent[roots:terms]
    more = np.setdiff1d(kin[at] * hypernyms + parent[other], first)
    keys = np.sort(np.concatenate([first, rng.permutation(more)[: pairs - len(first)]]))

    known = np.concatenate([np.arange(hypernyms_seen), rng.choice(leaves, hyponyms_seen, False)])
    nouns = np.concatenate([known, np.arange(terms, terms + targets)])
    # Known terms are the more frequent ones, as in real text.
    rarity = rng.random(len(nouns)) * np.where(np.arange(len(nouns)) < len(known), 0.4, 1)
    edges = np.column_stack(np.divmod(keys, hypernyms))
    return World(make_names(rng, parent), edges, parent, family, nouns[np.argsort(rarity)], scale)


def write_pairs(world, path):
    names = world.names
    with path.open("w", encoding="utf-8") as file:
        file.write("hypernym\thyponym\n")
        file.writelines(f"{names[b]}\t{names[a]}\n" for a, b in world.pairs.tolist())


def make_cells(rng, world, total):
    """`total` distinct (noun, context) pairs and their counts."""
    nouns, width = len(world.nouns), total // CELLS_PER_CONTEXT
    topics = zipf(rng, width, 4_000_000, CONTEXT_SKEW, flat=100)

    def draw(rows):
        names = world.nouns[rows]
        kind = rng.random(len(rows))
        group = np.where(kind < OF_CLASS, world.family[names], world.parent[names] + CLASSES)
        special = topics[(group * 1009 + zipf(rng, 1000, len(rows), 1.1)) % len(topics)]
        common = zipf(rng, width, len(rows), CONTEXT_SKEW)
        return rows * width + np.where(kind < OF_CLASS + OF_HYPERNYM, special, common)

    drawn = np.concatenate([draw(np.arange(nouns)) for _ in range(2)])
    while (
        lacking := total - 1 - np.count_nonzero(np.diff(drawn := np.sort(drawn)))
    ) > total / 1000:
        drawn = np.concatenate(
            [drawn, draw(zipf(rng, nouns, lacking, NOUN_SKEW, flat=round(200 * world.scale)))]
        )
    keys, counts = np.unique(drawn, return_counts=True)
    return pa.table([*np.divmod(keys, width), counts], names=["row", "col", "count"]), width


def write_counts(world, folder, seed=0):
    rng = np.random.default_rng(seed + 1)
    names = [world.names[number] for number in world.nouns.tolist()]
    frequency = 2 + 5_000_000 * world.scale / (np.arange(len(names)) + 100) ** NOUN_SKEW
    writer = CountsWriter(folder)
    writer.nouns(
        pa.table(
            {"name": names, "frequency": frequency.astype(int), "is_term": [True] * len(names)}
        )
    )
    labels = {"verb": "を 動詞{}", "noun": "〜の名詞{}", "coordination": "〜や名詞{}"}
    for kind, total in CELLS.items():
        cells, width = make_cells(rng, world, round(total * world.scale))
        writer.matrix(kind, cells, pa.array([labels[kind].format(n) for n in range(width)]))

    some = zipf(rng, len(names), len(names) // 3, NOUN_SKEW)
    a = [names[row] for row in some.tolist()]
    b = [names[row] for row in rng.permutation(some).tolist()]
    c = [world.names[max(number, 0)] for number in world.parent[world.nouns[some]].tolist()]
    evidence = {"count": [1] * len(a), "example": [""] * len(a)}
    patterns = {"hyponym": a, "hypernym": c, "pattern": ["AなどのB"] * len(a), **evidence}
    lists = {"a": a, "b": b, "c": pa.nulls(len(a), pa.string()), **evidence}
    writer.finish(int(frequency.sum()) // 5, pa.table(patterns), pa.table(lists))


def shape(counts, pairs):
    """Skew, hubs and class structure, on the nouns that depend on a verb."""
    matrix = counts.matrix("verb")
    sizes, spread = np.diff(matrix.indptr), np.bincount(matrix.indices)
    children = {}
    for pair in pairs:
        children.setdefault(pair.hypernym, []).append(counts.index.get(pair.hyponym, -1))

    def top_share(values):
        ordered = np.sort(np.asarray(values))[::-1]
        return ordered[: np.count_nonzero(ordered) // 100].sum() / ordered.sum()

    rng = np.random.default_rng(0)
    seen = [[row for row in rows if row >= 0 and sizes[row] >= 10] for rows in children.values()]
    left, right = np.array([two for rows in seen for two in itertools.pairwise(rows)]).T
    vectors = weights.distributions(weights.damped(matrix))
    siblings, strangers = (
        pairwise(vectors, left, others, "jensen-shannon").mean()
        for others in (right, rng.permutation(right))
    )
    return {
        "Pairs under the largest 1% of hypernyms": top_share(list(map(len, children.values()))),
        "Pairs under the largest hypernym": max(map(len, children.values())) / len(pairs),
        "Counts in the richest 1% of nouns": top_share(sizes),
        "Counts in the widest 1% of contexts": top_share(spread),
        "Counts in the widest context": spread.max() / matrix.nnz,
        "Mean DDS of siblings": siblings,
        "Mean DDS of strangers": strangers,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Path, help="a folder in a home's counts/")
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--scale", type=float, default=0.1)
    options = parser.parse_args()
    real = shape(Counts(options.counts), read_pairs(options.pairs).pairs)
    with tempfile.TemporaryDirectory() as name:
        folder, world = Path(name), make_world(options.scale)
        write_pairs(world, folder / "pairs.tsv")
        write_counts(world, folder / "counts")
        made = shape(Counts(folder / "counts"), read_pairs(folder / "pairs.tsv").pairs)
    print("| | Real | Synthetic |\n|---|---|---|")
    for measure in real:
        print(f"| {measure} | {real[measure]:.3f} | {made[measure]:.3f} |")


if __name__ == "__main__":
    main()
