"""Task II (Aizawa 2008, section 3.3): is the C of 「AやBなどのC」 a hypernym of A and B?"""

import random
from collections.abc import Container
from pathlib import Path

import numpy as np

from kb.errors import InputError
from kb.evaluation.headed import VERDICTS, read_columns
from kb.evaluation.similarity import Items, occurrences
from kb.loaders.files import label
from kb.similarity.counts import Counts
from kb.table import Table

COLUMNS = ("a", "b", "c", "label")
UNSURE = "?"


def draw_phrases(counts: Counts, size: int, words: Container[str] | None, min_count: int) -> Table:
    """A seeded sample of phrases to label, with no score. `words` limits it to a thesaurus."""
    frequent = {counts.nouns[row] for row in np.flatnonzero(occurrences(counts) >= min_count)}
    table = counts.coordinations()
    phrases: dict[tuple[str, ...], tuple[str, ...]] = {}
    for phrase in sorted(
        phrase
        for phrase in zip(*(table[name].to_pylist() for name in "abc"), strict=True)
        if len(set(phrase)) == 3
        and all(word in frequent and (words is None or word in words) for word in phrase)
    ):
        phrases.setdefault((*sorted(phrase[:2]), phrase[2]), phrase)
    drawn = random.Random(0).sample(list(phrases.values()), min(size, len(phrases)))
    return Table(COLUMNS, [(*phrase, "") for phrase in drawn])


def task_two(
    counts: Counts, path: Path | str, min_count: int, encoding: str | None = None
) -> Items:
    """The labelled phrases of a file, scored by the mean of sim(A, C) and sim(B, C)."""
    frequency = occurrences(counts)
    rows, labels, unsure, rare = [], [], 0, 0
    for line, (*words, mark) in read_columns(path, COLUMNS, encoding):
        if mark == UNSURE:
            unsure += 1
        elif mark.lower() not in VERDICTS:
            message = f"the label is {mark!r}. Write 1 (c is a hypernym of both), 0, or ? to skip."
            raise InputError.at(label(path), line, message)
        elif all(w in counts.index and frequency[counts.index[w]] >= min_count for w in words):
            rows.append([counts.index[word] for word in words])
            labels.append(VERDICTS[mark.lower()])
        else:
            rare += 1
    if len(set(labels)) < 2:
        message = (
            f"it needs both a right and a wrong phrase whose words depend on a verb {min_count} "
            f"times in the corpus ({rare:,} have a rarer word). Label more, or lower --min-count."
        )
        raise InputError.at(label(path), None, message)
    nouns = np.array(rows, np.int64)
    return Items(
        left=nouns[:, :2],
        right=nouns[:, [2, 2]],
        related=np.array(labels),
        half=np.random.default_rng(0).permutation(len(rows)) % 2 == 0,
        description=(
            f"Task II: {sum(labels):,} right and {len(labels) - sum(labels):,} wrong phrases; "
            f"left out {unsure:,} unsure and {rare:,} with a rare word"
        ),
    )
