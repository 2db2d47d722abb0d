"""How the corpus uses terms, seen from a taxonomy: vectors, neighbours and targets."""

from collections.abc import Sequence
from functools import cached_property
from itertools import filterfalse, islice
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from kb.acquisition.spelling import is_bare_name
from kb.acquisition.taxonomy import Rows, Taxonomy
from kb.similarity.counts import Counts
from kb.similarity.spaces import Space, Vectors, build_vectors
from kb.similarity.topk import Neighbours


def pick_rows(matrix: csr_array, rows: Rows) -> csr_array:
    """matrix[rows], with an empty row for each -1."""
    found = matrix[rows[rows >= 0]]
    ends = found.indptr[np.concatenate([[0], np.cumsum(rows >= 0)])]
    return csr_array((found.data, found.indices, ends), shape=(len(rows), matrix.shape[1]))


def renumbered(found: Neighbours, numbers: Rows) -> Neighbours:
    """Neighbours whose indices are replaced by `numbers[index]`."""
    return Neighbours(np.append(numbers, -1).astype(np.int32)[found.indices], found.weights)


class Usage:
    """The counts and their vectors, joined to one list of taxonomy names."""

    def __init__(self, counts: Counts, names: list[str], folder: Path, classes: int | None) -> None:
        self.counts = counts
        self._names = names
        self._folder = folder
        self._classes = classes
        self._vectors: dict[str, Vectors] = {}

    def rows(self, terms: Sequence[str]) -> Rows:
        """The row of each term in the counts, or -1."""
        index = self.counts.index
        return np.array([index.get(term, -1) for term in terms], np.int32)

    @cached_property
    def name_rows(self) -> Rows:
        """The row in the counts of each taxonomy name, or -1."""
        return self.rows(self._names)

    def vectors(self, space: str) -> Vectors:
        if space not in self._vectors:
            self._vectors[space] = build_vectors(
                self.counts, Space.parse(space), self._folder, self._classes
            )
        return self._vectors[space]

    def sizes(self, space: str, rows: Rows) -> Rows:
        """How many coordinates each row has in a space; 0 for -1."""
        ends = self.vectors(space).matrix.indptr
        return np.where(rows >= 0, ends[rows + 1] - ends[rows], 0)

    def mentions(self, rows: Rows) -> Rows:
        """How often each row's noun occurs; 0 for -1."""
        return np.append(self.counts.frequency, 0)[rows]

    def nearest(self, terms: Sequence[str], among: Rows, space: str, k: int) -> Neighbours:
        """Each term's k nearest of the taxonomy names numbered `among`, never the term itself."""
        rows = self.rows(terms)
        among = among[self.sizes(space, self.name_rows[among]) > 0]
        result = Neighbours(np.full((len(rows), k), -1, np.int32), np.zeros((len(rows), k), "f4"))
        if len(among) and (seen := rows >= 0).any():
            found = self.vectors(space).neighbours(rows[seen], self.name_rows[among], k)
            result.indices[seen], result.weights[seen] = renumbered(found, among)
        return result

    def neighbours(
        self, terms: Sequence[str], taxonomy: Taxonomy, space: str, k: int, min_contexts: int = 1
    ) -> Neighbours:
        """Each term's k nearest of the taxonomy hyponyms with so many distinct verb contexts."""
        among = np.flatnonzero(taxonomy.parent_count)
        if min_contexts > 1:
            among = among[self.sizes("dds", self.name_rows[among]) >= min_contexts]
        return self.nearest(terms, among, space, k)

    def targets(self, taxonomy: Taxonomy, limit: int) -> list[str]:
        """The terms with the most distinct contexts that the taxonomy lacks (section 6.1)."""
        kinds = [kind for kind in ("verb", "noun", "coordination") if kind in self.counts.kinds]
        contexts = sum(np.diff(self.counts.matrix(kind).indptr) for kind in kinds)
        known = self.name_rows[taxonomy.present]
        wanted = np.asarray(self.counts.is_term) & (contexts > 0)
        wanted[known[known >= 0]] = False
        order = np.argsort(-contexts, kind="stable")
        nouns = (self.counts.nouns[row] for row in order[wanted[order]])
        return list(islice(filterfalse(is_bare_name, nouns), limit))
