"""Everything that relates new terms to a taxonomy: neighbours, links and groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from kb.acquisition import links, spelling
from kb.acquisition.scoring import neighbour_matrix
from kb.acquisition.taxonomy import Rows, Taxonomy
from kb.acquisition.usage import Usage, pick_rows, renumbered
from kb.acquisition.word_vectors import WordVectors
from kb.similarity.shelf import NO_SHELF, Shelf
from kb.similarity.topk import Index, Neighbours, invert, top_k

K = 30  # neighbours in each space
ALL_CONTEXTS = "ppmi:verb+noun+coordination"
SPACES = {
    "all contexts": ALL_CONTEXTS,
    "latent classes": "cds",
    "verbs": "ppmi",
    "filtered verbs": "jaccard:verb:filter=2",
    "nouns": "ppmi:noun",
    "partners": "ppmi:coordination",
}
WORD_VECTORS = "word vectors"


class Sources:
    """What is known of a taxonomy's names, whichever of its edges are hidden."""

    def __init__(
        self,
        names: list[str],
        usage: Usage,
        folder: Path,
        word_vectors: WordVectors | None,
        shelf: Shelf = NO_SHELF,
    ) -> None:
        self.usage = usage
        self.word_vectors = word_vectors
        self._names, self._folder = names, folder
        kinds = spelling.BAGS | spelling.KEYS
        kept = shelf.get(
            "vocabularies",
            lambda: {kind: spelling.vocabulary_arrays(kind, self.names) for kind in kinds},
        )
        self.vocabularies = {kind: spelling.Vocabulary(kind, **kept[kind]) for kind in kinds}
        self.name_vectors = word_vectors.of(names) if word_vectors else None

    @cached_property
    def names(self) -> pa.Table:
        """The analysis of each name."""
        return spelling.analyse_stored(self._names, self._folder / "spelling.arrow")


@dataclass(frozen=True)
class Evidence:
    """A row for each term. `near` and `linked` have a column for each taxonomy name."""

    terms: Sequence[str]
    analysis: pa.Table
    corpus_rows: Rows
    near: dict[str, csr_array]  # the K nearest hyponyms in each space, best first
    linked: dict[str, csr_array]
    keys: dict[str, csr_array]  # the token of each kind, such as the last character
    vectors: dict[str, csr_array]  # at unit length, with the columns of `Gatherer.vectors`


class Gatherer:
    """Collects evidence against one state of the taxonomy."""

    def __init__(self, sources: Sources, taxonomy: Taxonomy, shelf: Shelf = NO_SHELF) -> None:
        self.sources = sources
        self.taxonomy = taxonomy
        self._hyponyms = np.flatnonzero(taxonomy.parent_count)
        bags = shelf.get("bags", lambda: {kind: self._bag(kind) for kind in spelling.BAGS})
        self._holders: dict[str, Rows] = {kind: bag["holders"] for kind, bag in bags.items()}
        self._indexes = {kind: Index(bag["index"], "cosine") for kind, bag in bags.items()}
        # Of every name, so that a term can be compared with a candidate and with its children.
        self.vectors: dict[str, csr_array] = {kind: bag["vectors"] for kind, bag in bags.items()}
        self.vectors["all contexts"] = shelf.get(
            "name-contexts", lambda: self._contexts(sources.usage.name_rows)
        )

    def _bag(self, kind: str) -> dict[str, Any]:
        known = self.sources.vocabularies[kind].known
        holders = np.bincount(known[self._hyponyms].indices, minlength=known.shape[1])
        vectors = spelling.tf_idf(known, 0, holders, len(self._hyponyms))
        index = invert(vectors[self._hyponyms], "cosine")
        return {"holders": holders, "vectors": vectors, "index": index}

    def gather(self, terms: Sequence[str]) -> Evidence:
        """The evidence on distinct terms."""
        usage, taxonomy = self.sources.usage, self.taxonomy
        analysis = spelling.analyse(terms)
        encoded = {kind: v.encode(analysis) for kind, v in self.sources.vocabularies.items()}
        vectors = {
            kind: spelling.tf_idf(*encoded[kind], holders, len(self._hyponyms))
            for kind, holders in self._holders.items()
        }
        itself = self._positions[taxonomy.rows(terms)]
        found: dict[str, Neighbours] = {
            name: usage.neighbours(terms, taxonomy, space, K) for name, space in SPACES.items()
        }
        for kind, index in self._indexes.items():
            found[kind] = renumbered(index.search(vectors[kind], K, itself), self._hyponyms)
        if self.sources.word_vectors and self.sources.name_vectors is not None:
            queries, known = self.sources.word_vectors.of(terms), self.sources.name_vectors
            nearest = top_k(queries, known[self._hyponyms], K, "cosine", itself)
            found[WORD_VECTORS] = renumbered(nearest, self._hyponyms)
        rows = usage.rows(terms)
        phrases = pick_rows(usage.vectors(SPACES["nouns"]).matrix, rows)
        return Evidence(
            terms,
            analysis,
            rows,
            near={name: neighbour_matrix(*found[name], len(taxonomy)) for name in found},
            linked=links.spelling_links(terms, analysis["morphemes"].to_pylist(), taxonomy)
            | links.text_links(terms, usage.counts, taxonomy)
            | links.phrase_links(phrases, usage.context_names(SPACES["nouns"]), taxonomy),
            keys={kind: encoded[kind][0] for kind in spelling.KEYS},
            vectors=vectors | {"all contexts": self._contexts(rows)},
        )

    @cached_property
    def _positions(self) -> Rows:
        """Where each name stands among the hyponyms, or -1; and -1 at -1."""
        positions = np.full(len(self.taxonomy) + 1, -1)
        positions[self._hyponyms] = np.arange(len(self._hyponyms))
        return positions

    def _contexts(self, rows: Rows) -> csr_array:
        return pick_rows(self.sources.usage.vectors(ALL_CONTEXTS).matrix, rows)
