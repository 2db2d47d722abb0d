"""Task I (Aizawa 2008, section 3.2): related and unrelated pairs, chosen with no judge."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kb.errors import InputError
from kb.evaluation.headed import read_columns
from kb.evaluation.similarity import Items, occurrences
from kb.loaders.files import label
from kb.similarity.counts import Counts

PAIR_SOURCES = ("auto", "phrases", "reversible", "all")
# With fewer pairs from 「AやBなどのC」 than this, `auto` adds the reversible 「AやB」.
ENOUGH_PAIRS = 1000
# 「AやB」 is no set phrase if its rarer order has at least this share of the other's count.
REVERSE_SHARE = 0.1

Thesaurus = Mapping[str, set[str]]

_NUMBERED = re.compile(r"\d\.\d{4}")


def read_thesaurus(path: Path | str, encoding: str | None = None) -> Thesaurus:
    """Each word's classes: numbers of 分類語彙表 (1.3721) or paths (生産物/食料/飲料)."""
    classes: dict[str, set[str]] = {}
    for line, (word, name) in read_columns(path, ("word", "class"), encoding):
        if not _NUMBERED.match(name) and "/" not in name.strip("/"):
            message = (
                f"the class {name!r} shows no broad class above it. "
                "Write a number such as 1.3721, or a path such as 食料/飲料."
            )
            raise InputError.at(label(path), line, message)
        # Digits after the fourth level number a paragraph within the class.
        numbered = _NUMBERED.match(name)
        classes.setdefault(word, set()).add(numbered[0] if numbered else name.strip("/"))
    return classes


def broad_class(name: str) -> str:
    """The second level of a number (1.3), or the first step of a path."""
    return name[:3] if _NUMBERED.fullmatch(name) else name.partition("/")[0]


def task_one(counts: Counts, thesaurus: Thesaurus, source: str, min_count: int) -> Items:
    """Each coordinated (A, B) of one class, and (A, D) with D as frequent as B but far from A."""
    if source not in PAIR_SOURCES:
        raise InputError(f"There are no {source!r} pairs. Choose from {', '.join(PAIR_SOURCES)}.")
    frequency = occurrences(counts)
    known = {
        row: thesaurus[counts.nouns[row]]
        for row in np.flatnonzero(frequency >= min_count).tolist()
        if counts.nouns[row] in thesaurus
    }
    pairs, origin = _related_pairs(counts, known, source)
    random = np.random.default_rng(0)
    triples = _with_unrelated(pairs, known, frequency, random)
    if not triples:
        raise InputError(
            f"The corpus has no {origin} of two words that share a class in the thesaurus and "
            f"depend on a verb {min_count} times, with a third word of another broad class. "
            "Load more text, lower --min-count, or give --pairs all."
        )
    a, b, d = np.array(triples, np.int64).T
    half = random.permutation(len(a)) % 2 == 0
    return Items(
        left=np.tile(a, 2)[:, None],
        right=np.concatenate([b, d])[:, None],
        related=np.repeat([True, False], len(a)),
        half=np.tile(half, 2),
        description=f"Task I: {len(a):,} related pairs from {origin}, and as many unrelated",
    )


def _related_pairs(
    counts: Counts, known: Mapping[int, set[str]], source: str
) -> tuple[list[tuple[int, int]], str]:
    """Each pair once, in its more frequent order; and where they come from."""
    seen: Counter[tuple[int, int]] = Counter()
    in_phrases = set()
    table = counts.coordinations()
    columns = (table[name].to_pylist() for name in ("a", "b", "c", "count"))
    for first, second, hypernym, count in zip(*columns, strict=True):
        a, b = counts.index.get(first, -1), counts.index.get(second, -1)
        if a != b and a in known and b in known and known[a] & known[b]:
            seen[a, b] += count
            if hypernym is not None:
                in_phrases |= {(a, b), (b, a)}
    pairs = sorted((a, b) for a, b in seen if (seen[a, b], b) > (seen[b, a], a))
    phrases = [pair for pair in pairs if pair in in_phrases]
    reversible = [(a, b) for a, b in pairs if seen[b, a] >= REVERSE_SHARE * seen[a, b]]
    if source == "all":
        return pairs, "「AやB」"
    if source == "reversible":
        return reversible, "reversible 「AやB」"
    if source == "phrases" or len(phrases) >= ENOUGH_PAIRS:
        return phrases, "「AやBなどのC」"
    return sorted({*phrases, *reversible}), "「AやBなどのC」 or reversible 「AやB」"


def _with_unrelated(
    pairs: list[tuple[int, int]],
    known: Mapping[int, set[str]],
    frequency: NDArray[np.int64],
    random: np.random.Generator,
) -> list[tuple[int, int, int]]:
    """Add D: of the words that share no broad class with A, one nearest to B in frequency."""
    broad = {row: frozenset(map(broad_class, classes)) for row, classes in known.items()}
    by_frequency = sorted(known, key=lambda row: frequency[row])
    far: dict[frozenset[str], tuple[list[int], NDArray[np.int64]]] = {}
    triples = []
    for a, b in pairs:
        if broad[a] not in far:
            rows = [row for row in by_frequency if broad[a].isdisjoint(broad[row])]
            far[broad[a]] = rows, frequency[rows]
        rows, levels = far[broad[a]]
        if rows:
            above = int(np.searchsorted(levels, frequency[b]))
            gap = np.abs(levels[max(above - 1, 0) : above + 1] - frequency[b]).min()
            first, last = np.searchsorted(levels, [frequency[b] - gap, frequency[b] + gap + 1])
            triples.append((a, b, rows[random.integers(first, last)]))
    return triples
