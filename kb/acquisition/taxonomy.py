"""The is-a graph as sparse matrices, for bulk scoring, tuning and training."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kb.acquisition.lookup import Lookup
from kb.similarity.shelf import Shelf

MAX_DEPTH = 32

Rows = NDArray[np.integer]


def row_of_each(matrix: csr_array) -> Rows:
    """The row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def with_values(matrix: csr_array, values: NDArray[np.generic]) -> csr_array:
    """A matrix of the same pattern with other values."""
    return csr_array((values, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)


def _numbered(names: list[str]) -> dict[str, int]:
    return {name: row for row, name in enumerate(names)}


class Taxonomy:
    """Terms, numbered in the order of their names, and the edges from hyponym to hypernym."""

    def __init__(
        self, names: list[str], index: Mapping[str, int], parents: csr_array, inherited: csr_array
    ) -> None:
        self.names = names
        self.index = index
        self.parents = parents
        # The edges that a walk may take after its first step: all but those of qualified titles.
        self.inherited = inherited

    @classmethod
    def from_edges(
        cls,
        hyponyms: Sequence[str],
        hypernyms: Sequence[str],
        qualified: Sequence[bool] | None = None,
    ) -> Self:
        """Build from parallel sequences. Repeated edges count once, and loops not at all."""
        names = sorted({*hyponyms, *hypernyms})
        index = _numbered(names)
        below = np.array([index[name] for name in hyponyms], np.int32)
        above = np.array([index[name] for name in hypernyms], np.int32)

        def edges(keep: NDArray[np.bool_]) -> csr_array:
            ones = np.ones(keep.sum(), bool)
            return csr_array((ones, (below[keep], above[keep])), shape=(len(names), len(names)))

        proper = below != above
        plain = proper if qualified is None else proper & ~np.array(qualified, bool)
        return cls(names, index, edges(proper), edges(plain))

    @classmethod
    def kept(cls, shelf: Shelf, load: Callable[[], "Taxonomy"]) -> Self:
        """The taxonomy on the shelf, which `load` supplies if it is not there."""

        def arrays() -> dict[str, Any]:
            made = load()
            names = pa.array(made.names, pa.string())
            return {"names": names, "parents": made.parents, "inherited": made.inherited}

        found = shelf.get("taxonomy", arrays)
        names = found["names"].to_pylist()
        index = Lookup(range(len(names)), names.__getitem__, lambda: _numbered(names))
        return cls(names, index, found["parents"], found["inherited"])

    def __len__(self) -> int:
        return len(self.names)

    def hide(self, terms: Iterable[str]) -> Self:
        """The taxonomy without any edge of these terms. Every name keeps its number."""
        hidden = np.zeros(len(self), bool)
        hidden[[self.index[term] for term in terms if term in self.index]] = True

        def without(edges: csr_array) -> csr_array:
            kept = with_values(edges, ~(hidden[row_of_each(edges)] | hidden[edges.indices]))
            kept.eliminate_zeros()
            return kept

        return type(self)(self.names, self.index, without(self.parents), without(self.inherited))

    def rows(self, terms: Iterable[str]) -> Rows:
        """The number of each term, or -1."""
        return np.array([self.index.get(term, -1) for term in terms], np.int32)

    @cached_property
    def parent_count(self) -> Rows:
        return np.asarray(np.diff(self.parents.indptr))

    @cached_property
    def child_count(self) -> Rows:
        return np.bincount(self.parents.indices, minlength=len(self))

    @cached_property
    def present(self) -> NDArray[np.bool_]:
        """Which names have an edge. Hiding leaves names that have none."""
        return np.asarray(self.parent_count + self.child_count > 0)

    @cached_property
    def digest(self) -> str:
        """Changes whenever a name or an edge does."""
        digest = hashlib.sha256("\n".join(self.names).encode())
        for edges in (self.parents, self.inherited):
            digest.update(edges.indptr.astype(np.int64).tobytes())
            digest.update(edges.indices.astype(np.int64).tobytes())
        return digest.hexdigest()[:16]

    def steps(self, rows: Rows, limit: int = MAX_DEPTH) -> csr_array:
        """For each given term, the length of the shortest walk up to each of its ancestors."""
        start = (np.ones(len(rows), bool), rows, np.arange(len(rows) + 1))
        seen = csr_array(start, shape=(len(rows), len(self)))
        steps = csr_array(seen.shape, dtype=np.int8)
        frontier = self.parents[rows]
        for step in range(1, limit + 1):
            frontier = frontier > seen
            if not frontier.nnz:
                break
            steps = steps + with_values(frontier, np.full(frontier.nnz, step, np.int8))
            seen = seen + frontier
            frontier = frontier @ self.inherited
        return steps

    def path(self, hyponym: int, hypernym: int) -> list[str]:
        """The names along one shortest walk up, both ends included; empty if there is none."""
        steps = self.steps(np.array([hyponym]))
        distance = dict(zip(steps.indices.tolist(), steps.data.tolist(), strict=True))
        if hypernym not in distance:
            return []
        walk = [hypernym]
        for step in range(distance[hypernym] - 1, 0, -1):
            level = (row for row in sorted(distance) if distance[row] == step)
            walk.append(next(row for row in level if self.inherited[row, walk[-1]]))
        return [self.names[row] for row in (hyponym, *reversed(walk))]

    def descendants(self, rows: Rows) -> csr_array:
        """All that lies below each given term, in any sense: what it may never be placed under."""
        children = self.parents.T.tocsr()
        found = frontier = children[rows]
        while frontier.nnz:
            frontier = (frontier @ children) > found
            found = found + frontier
        return found
