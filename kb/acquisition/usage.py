"""How the corpus uses terms, seen from a taxonomy: vectors, neighbours and targets."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import filterfalse, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from kb.acquisition.lookup import Lookup
from kb.acquisition.spelling import is_bare_name
from kb.acquisition.taxonomy import Rows, Taxonomy
from kb.similarity.counts import Counts
from kb.similarity.shelf import Shelf
from kb.similarity.spaces import Space, Vectors, build_vectors
from kb.similarity.topk import Neighbours
from kb.similarity.vectors import context_names, counts_stamp

DERIVED = "derived"  # the folder of all that is kept only to start sooner
_FEW_TERMS = 100


def pick_rows(matrix: csr_array, rows: Rows) -> csr_array:
    """matrix[rows], with an empty row for each -1."""
    found = matrix[rows[rows >= 0]]
    ends = found.indptr[np.concatenate([[0], np.cumsum(rows >= 0)])]
    return csr_array((found.data, found.indices, ends), shape=(len(rows), matrix.shape[1]))


def renumbered(found: Neighbours, numbers: Rows) -> Neighbours:
    """Neighbours whose indices are replaced by `numbers[index]`."""
    return Neighbours(np.append(numbers, -1).astype(np.int32)[found.indices], found.weights)


class Usage:
    """The counts and their vectors, joined to the names of one taxonomy.

    What it derives from the counts is kept in `folder`, and so are the vectors.
    """

    def __init__(
        self, counts: Counts, taxonomy: Taxonomy, folder: Path, classes: int | None
    ) -> None:
        self.counts = counts
        self._taxonomy = taxonomy
        self._folder = folder
        self._classes = classes
        self._vectors: dict[str, Vectors] = {}
        self._context_names: dict[str, pa.StringArray] = {}

    @cached_property
    def _shelf(self) -> Shelf:
        return Shelf(self._folder / DERIVED, counts_stamp(self.counts)[:16])

    def rows(self, terms: Sequence[str]) -> Rows:
        """The row of each term in the counts, or -1."""
        # A build has the dictionary anyway, and need not sort the nouns.
        bulk = len(terms) > _FEW_TERMS or "index" in vars(self.counts)
        index = self.counts.index if bulk else self._lookup
        return np.array([index.get(term, -1) for term in terms], np.int32)

    @cached_property
    def _lookup(self) -> Lookup:
        def arrays() -> dict[str, Any]:
            names = self.counts.names().cast(pa.string()).combine_chunks()
            return {"names": names, "order": np.asarray(pc.sort_indices(names), np.int32)}

        kept = self._shelf.get("nouns", arrays)
        names, counts = kept["names"], self.counts
        return Lookup(kept["order"], lambda row: names[int(row)].as_py(), lambda: counts.index)

    @cached_property
    def name_rows(self) -> Rows:
        """The row in the counts of each taxonomy name, or -1."""
        shelf = replace(self._shelf, key=f"{self._shelf.key}-{self._taxonomy.digest}")
        return shelf.get("name-rows", lambda: self.rows(self._taxonomy.names))

    def context_names(self, space: str) -> pa.StringArray:
        """The names of a space's columns."""
        if space not in self._context_names:
            parsed = Space.parse(space)
            self._context_names[space] = self._shelf.get(
                f"{parsed.context}-contexts", lambda: context_names(self.counts, parsed)
            )
        return self._context_names[space]

    @cached_property
    def _frequency(self) -> Rows:
        return self._shelf.get("frequency", lambda: np.append(self.counts.frequency, 0))

    def vectors(self, space: str) -> Vectors:
        if space not in self._vectors:
            self._vectors[space] = build_vectors(
                self.counts, Space.parse(space), self._folder / "vectors", self._classes
            )
        return self._vectors[space]

    def sizes(self, space: str, rows: Rows) -> Rows:
        """How many coordinates each row has in a space; 0 for -1."""
        ends = self.vectors(space).matrix.indptr
        return np.where(rows >= 0, ends[rows + 1] - ends[rows], 0)

    def mentions(self, rows: Rows) -> Rows:
        """How often each row's noun occurs; 0 for -1."""
        return self._frequency[rows]

    def nearest(self, terms: Sequence[str], among: Rows, space: str, k: int) -> Neighbours:
        """Each term's k nearest of the taxonomy names numbered `among`, never the term itself."""
        rows = self.rows(terms)
        among = among[self.sizes(space, self.name_rows[among]) > 0]
        result = Neighbours(np.full((len(rows), k), -1, np.int32), np.zeros((len(rows), k), "f4"))
        if len(among) and (seen := rows >= 0).any():
            # For many terms, making the index is a small part of the work.
            keep = len(terms) <= _FEW_TERMS
            found = self.vectors(space).neighbours(rows[seen], self.name_rows[among], k, keep)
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
