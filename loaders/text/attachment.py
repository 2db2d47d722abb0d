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
from typing import Self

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
_PAIR_FEATURES = 11
_PAIR_VALUES = 16
PAIR_ROWS = _PAIR_FEATURES * _PAIR_VALUES
OWN = FEATURES + 6  # vectors that one side of a pair adds
SLOTS = 2 * OWN + _PAIR_FEATURES


@dataclass(frozen=True)
class Model:
    features: dict[str, int]  # 0 stands for all unknown ones
    vectors: Floats
    output: Floats

    @classmethod
    def load(cls, file: Path) -> Self:
        with np.load(file) as stored:
            names = stored["features"].tobytes().decode().split("\n")
            vectors = stored["vectors"].astype(np.float32) * stored["scale"]
            return cls({name: row for row, name in enumerate(names)}, vectors, stored["output"])

    def save(self, file: Path) -> None:
        """Store the vectors in eight bits, which costs no accuracy."""
        scale = np.float32(np.abs(self.vectors).max() / 127)
        np.savez_compressed(
            file,
            features=np.frombuffer("\n".join(self.features).encode(), np.uint8),
            vectors=np.round(self.vectors / scale).astype(np.int8),
            scale=scale,
            output=self.output,
        )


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


@njit(cache=True)
def side_slots(rows: Ints, phrase: int, side: int, before: int, after: int, slots: Ints) -> None:
    """The vectors of a dependent (side 0) or a head (side 1), with two phrases near it, or -1."""
    for column in range(FEATURES):
        slots[column] = PAIR_ROWS + rows[phrase, column] * ROLES + side
    _nearby(rows, before, 2 + side, slots, FEATURES)
    _nearby(rows, after, 4 + side, slots, FEATURES + 3)


@njit(cache=True)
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
def add_vectors(vectors: Floats, slots: Ints, total: Floats) -> None:
    """Add the vectors that the slots name to `total`."""
    for slot in slots:
        for unit in range(len(total)):
            total[unit] += vectors[slot, unit]


@njit(cache=True, fastmath=True)
def attach(rows: Ints, ends: Ints, vectors: Floats, output: Floats) -> tuple[Ints, Floats]:
    """Each phrase's head (-1 at the end of a sentence) and the probability that it is right."""
    heads = np.full(len(rows), -1, np.int32)
    certainty = np.ones(len(rows), np.float32)
    own, pair = np.empty(OWN, np.int32), np.empty(_PAIR_FEATURES, np.int32)
    longest = np.diff(ends).max() if len(ends) > 1 else 0
    as_head = np.empty((max(longest, ends[0]), len(output)), np.float32)
    as_child, hidden = np.empty_like(output), np.empty_like(output)
    scores = np.empty(len(as_head), np.float32)
    start = 0
    for end in ends:
        for child in range(end - 2, start - 1, -1):
            head = heads[child] = child + 1
            as_head[head - start] = 0
            side_slots(rows, head, 1, child, heads[head], own)
            add_vectors(vectors, own, as_head[head - start])
            if head == end - 1:
                continue
            as_child[:] = 0
            side_slots(rows, child, 0, child - 1 if child > start else -1, head, own)
            add_vectors(vectors, own, as_child)
            tried, best = 0, np.float32(-1e30)
            while head >= 0:
                pair_slots(rows, heads, child, head, end, pair)
                for unit in range(len(hidden)):
                    hidden[unit] = as_child[unit] + as_head[head - start, unit]
                add_vectors(vectors, pair, hidden)
                score = np.float32(0)
                for unit in range(len(hidden)):
                    score += max(hidden[unit], np.float32(0)) * output[unit]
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
