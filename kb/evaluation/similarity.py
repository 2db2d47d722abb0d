"""Aizawa's (2008) experiments: how well each space tells related nouns from others.

Tasks I (`thesaurus.py`) and II (`phrases.py`) differ only in their items.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kb.errors import InputError
from kb.progress import task
from kb.resources import require_room
from kb.similarity.counts import Counts
from kb.similarity.noise import reduce_noise
from kb.similarity.spaces import Space, Vectors
from kb.similarity.threads import map_threads
from kb.similarity.vectors import build_vectors, context_counts, weigh
from kb.table import Table

# "Near precision = recall" (section 4.3) is taken as at most this far apart.
BALANCE = 0.05
SWEPT_MEASURES = ("jaccard", "simpson", "tfidf", "ppmi", "dds")
NOISE_LEVELS = {
    "rare": (2, 3, 4, 5, 10),
    "filter": (-4, -2, -1, 0, 1, 2, 3, 4, 5, 6, 8),
    "sample": (20, 50, 100, 200, 500, 1000, 2000, 5000, 20000),
}
COLUMNS = ("measure", "noise", "context", "f", "precision", "recall", "threshold", "held_out_f")

_BYTES_PER_COUNT = 40  # while one thread reduces the noise
_SHARED_MEMORY = 2 << 30  # for the further threads


@dataclass(frozen=True)
class Items:
    """What is to be judged. An item's score is the mean similarity of its pairs."""

    left: NDArray[np.int64]  # items × pairs, as rows of the counts
    right: NDArray[np.int64]
    related: NDArray[np.bool_]
    half: NDArray[np.bool_]  # splits the items in two, for held-out figures
    description: str

    def scores(self, vectors: Vectors) -> NDArray[np.float32]:
        pairs = vectors.similarity(self.left.ravel(), self.right.ravel())
        return np.asarray(pairs.reshape(self.left.shape).mean(axis=1), np.float32)


class Point(NamedTuple):
    """What comes of calling every item related whose score reaches the threshold."""

    f: float
    precision: float
    recall: float
    threshold: float | None


class Trial(NamedTuple):
    space: Space
    scores: NDArray[np.float32]
    best: Point

    @property
    def method(self) -> str:
        """The noise reduction without its level."""
        return self.space.noise.partition("=")[0]


def best_point(scores: NDArray[Any], related: NDArray[np.bool_]) -> Point:
    """The highest F near precision = recall (section 4.3).

    Tied scores are never parted, and calling everything related is no answer. Where ties leave no
    threshold within `BALANCE`, the most balanced one is taken.
    """
    order = np.argsort(-scores, kind="stable")
    ranked = scores[order]
    ends = np.flatnonzero(ranked[:-1] != ranked[1:])
    if not len(ends) or not related.any():
        return Point(0.0, 0.0, 0.0, None)
    right = np.cumsum(related[order])[ends]
    precision, recall = right / (ends + 1), right / related.sum()
    f = 2 * right / (ends + 1 + related.sum())
    gap = np.where(right > 0, np.abs(precision - recall), np.inf)
    best = np.argmax(np.where(gap <= max(BALANCE, gap.min()), f, -1))
    return Point(*(float(values[best]) for values in (f, precision, recall, ranked[ends])))


def held_out_f(trials: Sequence[Trial], items: Items) -> float:
    """F when each half of the items is judged with the setting and threshold best on the other."""
    called = np.zeros(len(items.related), bool)
    for seen in (items.half, ~items.half):
        points = [best_point(trial.scores[seen], items.related[seen]) for trial in trials]
        chosen = int(np.argmax([point.f for point in points]))
        if (threshold := points[chosen].threshold) is not None:
            called[~seen] = trials[chosen].scores[~seen] >= threshold
    return float(2 * (called & items.related).sum() / max(called.sum() + items.related.sum(), 1))


def occurrences(counts: Counts) -> NDArray[np.int64]:
    """freq(w) of section 2.3: how often each noun depends on a verb."""
    return np.asarray(counts.matrix("verb").sum(axis=1), np.int64)


def choose_spaces(
    counts: Counts, measures: Sequence[str], contexts: Sequence[str], noises: Sequence[str]
) -> list[Space]:
    """The grid to try. An empty list means all; a noise reduction with no level, all its levels."""
    sentences = ["sentence"] if "sentence" in counts.kinds else []
    chosen = [Space.of(measure).measure for measure in measures]
    settings = [
        setting
        for noise in noises or ["none", *NOISE_LEVELS]
        for setting in [f"{noise}={level}" for level in NOISE_LEVELS.get(noise, ())] or [noise]
    ]
    spaces = [
        Space.of(measure, context, setting)
        for context in contexts or ["verb", "bare-verb", "noun", "verb+noun", *sentences]
        for setting in settings
        for measure in chosen or SWEPT_MEASURES
        if measure in SWEPT_MEASURES
    ]
    unasked = not (measures or contexts or noises)
    if unasked or "cds" in chosen:
        # Each CDS space is a run of EM, so it is tried only in the settings that are named.
        spaces += [
            Space.of("cds", context, noise)
            for context in contexts or ["verb"]
            for noise in noises or ["none"]
        ]
    if (unasked and sentences) or "hits" in chosen:
        spaces.append(Space.of("hits"))
    if any("coordination" in space.kinds for space in spaces):
        raise InputError(
            "The items come from 「AやB」, so coordination contexts would give the answers away. "
            "Choose verb, bare-verb, noun or sentence."
        )
    return list(dict.fromkeys(spaces))


@dataclass(frozen=True)
class Experiment:
    """The scores of one task's items in many spaces."""

    items: Items
    trials: Sequence[Trial]

    @classmethod
    def run(
        cls, counts: Counts, items: Items, spaces: Sequence[Space], folder: Path
    ) -> "Experiment":
        """Try each space. Those that are too dear to make and throw away are kept in `folder`."""
        trials = []
        with task("Comparing measures", len(spaces)) as advance:
            for space, scores in _scores(counts, items, spaces, folder):
                trials.append(Trial(space, scores, best_point(scores, items.related)))
                advance(1)
        return cls(items, trials)

    def cells(self) -> dict[tuple[str, str, str], list[Trial]]:
        """The levels tried for each cell of table 4: noise reduction, context and measure."""
        cells: dict[tuple[str, str, str], list[Trial]] = {}
        for trial in self.trials:
            key = trial.method, trial.space.context, trial.space.measure
            cells.setdefault(key, []).append(trial)
        methods = ["none", *NOISE_LEVELS]
        return dict(sorted(cells.items(), key=lambda cell: methods.index(cell[0][0])))

    def table(self) -> Table:
        """Table 4, a row for each cell, at the level that gives it the highest F."""
        rows = []
        for trials in self.cells().values():
            space, _, point = max(trials, key=lambda trial: trial.best.f)
            figures = (*point, held_out_f(trials, self.items))
            rounded = (None if figure is None else float(f"{figure:.4g}") for figure in figures)
            rows.append((space.measure, space.noise, space.context, *rounded))
        return Table(COLUMNS, rows)


def _scores(
    counts: Counts, items: Items, spaces: Sequence[Space], folder: Path
) -> Iterator[tuple[Space, NDArray[np.float32]]]:
    # Weighing only the items' nouns spares most of the work.
    nouns, (left, right) = np.unique([items.left, items.right], return_inverse=True)
    renumbered = replace(items, left=left, right=right)

    def score(raw: csr_array, alike: list[Space]) -> list[tuple[Space, NDArray[np.float32]]]:
        reduced = reduce_noise(raw, alike[0].noise)
        rows = reduced[nouns]
        return [(space, renumbered.scores(weigh(space, rows, reduced))) for space in alike]

    swept = [space for space in spaces if space.measure in SWEPT_MEASURES]
    for _, same_context in groupby(swept, lambda space: space.context):
        settings = [list(alike) for _, alike in groupby(same_context, lambda space: space.noise)]
        raw = context_counts(counts, settings[0][0])
        memory = _BYTES_PER_COUNT * raw.nnz
        require_room(f"Comparing {settings[0][0].context} contexts", folder, memory=memory)
        threads = _SHARED_MEMORY // (memory + 1) + 1
        for results in map_threads(partial(score, raw), settings, threads):
            yield from results
    for space in spaces:
        if space.measure not in SWEPT_MEASURES:
            yield space, items.scores(build_vectors(counts, space, folder))
