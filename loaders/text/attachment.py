"""Which later phrase each phrase depends on.

Japanese dependencies point right and do not cross. So a sentence is read from its end, and the
candidates for a phrase are its neighbour, the neighbour's head, and so on (Sekine, Uchimoto and
Isahara 2000). A network with one hidden layer scores them: it sums one vector for each feature
of the two phrases, of those around them and of what lies between.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

import numpy as np
from numba import njit
from numpy.typing import NDArray

from kb.loaders.text.parts import CONTENT_FEATURES, TAIL_FEATURES

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]

# The columns of a phrase's row: its features as positions in `Model.features`, then these.
FEATURES = CONTENT_FEATURES + TAIL_FEATURES
OPENS, CLOSES, COMMA, TOPIC, PREDICATE, CASE, ENDING = range(FEATURES, FEATURES + 7)
_CLASS, _TAG, _TAIL, _FINAL, _MARKS = 0, 1, CONTENT_FEATURES, CONTENT_FEATURES + 1, FEATURES - 1

# A feature has one vector for each role: in the dependent, the head, and four phrases near them.
ROLES = 6
HIDDEN_UNITS = 96  # a constant, so that the compiler unrolls the sums
_PAIR_FEATURES = 11
_PAIR_VALUES = 16
PAIR_ROWS = _PAIR_FEATURES * _PAIR_VALUES
OWN = FEATURES + 6  # vectors that one side of a pair adds
SLOTS = 2 * OWN + _PAIR_FEATURES


@dataclass(frozen=True)
class Model:
    features: dict[str, int]  # 0 stands for all unknown ones
    vectors: NDArray[np.int8]  # eight bits cost no accuracy, and stay in the processor's cache
    output: Floats

    @classmethod
    def rounded(cls, features: dict[str, int], vectors: Floats, output: Floats) -> Self:
        scale = np.float32(np.abs(vectors).max() / 127 or 1)
        return cls(features, np.round(vectors / scale).astype(np.int8), output * scale)

    @classmethod
    def load(cls, file: Path) -> Self:
        with np.load(file) as stored:
            names = stored["features"].tobytes().decode().split("\n")
            features = {name: row for row, name in enumerate(names)}
            return cls(features, stored["vectors"], stored["output"])

    def save(self, file: Path) -> None:
        names = np.frombuffer("\n".join(self.features).encode(), np.uint8)
        np.savez_compressed(file, features=names, vectors=self.vectors, output=self.output)


MODEL_FILE = Path(str(files("kb.loaders.text") / "data" / "attachment.npz"))


@cache
def shipped_model() -> Model:
    """The model trained on Kyoto University's Wikipedia Annotated Corpus."""
    return Model.load(MODEL_FILE)


@njit(cache=True, inline="always")
def _nearby(rows: Ints, phrase: int, role: int, slots: Ints, at: int) -> None:
    for offset, column in enumerate((_CLASS, _FINAL, _MARKS)):
        feature = rows[phrase, column] if phrase >= 0 else 0
        slots[at + offset] = PAIR_ROWS + feature * ROLES + role


@njit(cache=True, inline="always")
def side_slots(rows: Ints, phrase: int, side: int, before: int, after: int, slots: Ints) -> None:
    """The vectors of a dependent (side 0) or a head (side 1), with two phrases near it, or -1."""
    for column in range(FEATURES):
        slots[column] = PAIR_ROWS + rows[phrase, column] * ROLES + side
    _nearby(rows, before, 2 + side, slots, FEATURES)
    _nearby(rows, after, 4 + side, slots, FEATURES + 3)


@njit(cache=True, inline="always")
def pair_slots(rows: Ints, heads: Ints, child: int, head: int, end: int, slots: Ints) -> None:
    """The vectors for what a dependent and a candidate share, and for what lies between them."""
    commas = topics = predicates = taken = passed = passed_predicates = 0
    depth = lowest = 0
    candidate = child + 1
    for between in range(child + 1, head):
        commas += rows[between, COMMA]
        topics += rows[between, TOPIC]
        predicates += rows[between, PREDICATE]
        depth += rows[between, OPENS] - rows[between, CLOSES]
        lowest = min(lowest, depth)
        if heads[between] == head and rows[between, CASE]:
            taken |= 1 if rows[between, CASE] == rows[child, CASE] else 2
        if between == candidate:
            passed += 1
            passed_predicates += rows[between, PREDICATE]
            candidate = heads[between]
    later_predicates = 0
    above = heads[head]
    while above >= 0:
        later_predicates += rows[above, PREDICATE]
        above = heads[above]
    distance = head - child
    alike = (
        (rows[child, ENDING] == rows[head, ENDING])
        + 2 * (rows[child, _TAG] == rows[head, _TAG])
        + 4 * (rows[child, _FINAL] == rows[head, _FINAL])
        + 8 * (rows[child, _CLASS] == rows[head, _CLASS])
    )
    values = (
        distance if distance < 6 else min(4 + distance // 3, 10),
        min(commas, 3) + 4 * min(topics, 2),
        min(predicates, 3),
        taken,
        min(passed, 5),
        min(passed_predicates, 3) + 4 * min(later_predicates, 3),
        (depth + rows[head, OPENS] > 0) + 2 * (lowest < 0) + 4 * (rows[head, CLOSES] > 0),
        alike,
        min(end - 1 - head, 5),
        0 if heads[head] < 0 else min(heads[head] - head, 4) + 5 * (heads[head] == end - 1),
        (rows[child, _TAIL] == rows[head, _TAIL]) + 2 * rows[child, COMMA] + 4 * rows[head, COMMA],
    )
    for position in range(_PAIR_FEATURES):
        slots[position] = position * _PAIR_VALUES + values[position]


@njit(cache=True, fastmath=True, inline="always")
def add_vectors(vectors: NDArray[Any], slots: Ints, total: NDArray[Any]) -> None:
    """Add the vectors that the slots name to `total`."""
    for slot in slots:
        for unit in range(HIDDEN_UNITS):
            total[unit] += vectors[np.uint32(slot), unit]


@njit(cache=True, fastmath=True)
def attach(
    rows: Ints, ends: Ints, vectors: NDArray[np.int8], output: Floats
) -> tuple[Ints, Floats]:
    """Each phrase's head (-1 at the end of a sentence) and the probability that it is right."""
    heads = np.full(len(rows), -1, np.int32)
    certainty = np.ones(len(rows), np.float32)
    own, pair = np.empty(OWN, np.int32), np.empty(_PAIR_FEATURES, np.int32)
    longest = np.diff(ends).max() if len(ends) > 1 else 0
    as_head = np.empty((max(longest, ends[0]), HIDDEN_UNITS), np.int16)
    as_child, hidden = np.empty(HIDDEN_UNITS, np.int16), np.empty(HIDDEN_UNITS, np.int16)
    scores = np.empty(len(as_head), np.float32)
    start = 0
    for end in ends:
        for child in range(end - 2, start - 1, -1):
            head = heads[child] = child + 1
            hidden[:] = 0
            side_slots(rows, head, 1, child, heads[head], own)
            add_vectors(vectors, own, hidden)
            for unit in range(HIDDEN_UNITS):
                as_head[head - start, unit] = hidden[unit]
            if head == end - 1:
                continue
            as_child[:] = 0
            side_slots(rows, child, 0, child - 1 if child > start else -1, head, own)
            add_vectors(vectors, own, as_child)
            tried, best = 0, np.float32(-1e30)
            while head >= 0:
                pair_slots(rows, heads, child, head, end, pair)
                for unit in range(HIDDEN_UNITS):
                    hidden[unit] = as_child[unit] + as_head[head - start, unit]
                add_vectors(vectors, pair, hidden)
                score = np.float32(0)
                for unit in range(HIDDEN_UNITS):
                    score += np.float32(max(hidden[unit], np.int16(0))) * output[unit]
                scores[tried] = score
                tried += 1
                if score > best:
                    best, heads[child] = score, head
                head = heads[head]
            total = 0.0
            for score in scores[:tried]:
                total += np.exp(score - best)
            certainty[child] = 1 / total
        start = end
    return heads, certainty
