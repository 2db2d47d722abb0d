"""Everything that relates new terms to a taxonomy: neighbours, links and groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from kb.acquisition import links, spelling
from kb.acquisition.scoring import neighbour_matrix
from kb.acquisition.taxonomy import Rows, Taxonomy
from kb.acquisition.usage import Usage, pick_rows, renumbered
from kb.acquisition.word_vectors import WordVectors
from kb.similarity.topk import Index, Neighbours, top_k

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
        self, names: list[str], usage: Usage, folder: Path, word_vectors: WordVectors | None
    ) -> None:
        self.usage = usage
        self.word_vectors = word_vectors
        self.names = spelling.analyse_stored(names, folder / "spelling.arrow")
        self.vocabularies = {
            kind: spelling.Vocabulary(kind, self.names) for kind in spelling.BAGS | spelling.KEYS
        }
        self.noun_contexts = usage.counts.contexts("noun")
        self.name_vectors = word_vectors.of(names) if word_vectors else None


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

    def __init__(self, sources: Sources, taxonomy: Taxonomy) -> None:
        self.sources = sources
        self.taxonomy = taxonomy
        self._hyponyms = np.flatnonzero(taxonomy.parent_count)
        self._holders: dict[str, Rows] = {}
        self._indexes: dict[str, Index] = {}
        # Of every name, so that a term can be compared with a candidate and with its children.
        self.vectors: dict[str, csr_array] = {}
        for kind in spelling.BAGS:
            known = sources.vocabularies[kind].known
            self._holders[kind] = np.bincount(
                known[self._hyponyms].indices, minlength=known.shape[1]
            )
            self.vectors[kind] = self._weighed(kind, known, 0)
            self._indexes[kind] = Index(self.vectors[kind][self._hyponyms], "cosine")
        self.vectors["all contexts"] = self._contexts(sources.usage.name_rows)

    def gather(self, terms: Sequence[str]) -> Evidence:
        """The evidence on distinct terms."""
        usage, taxonomy = self.sources.usage, self.taxonomy
        analysis = spelling.analyse(terms)
        encoded = {kind: v.encode(analysis) for kind, v in self.sources.vocabularies.items()}
        vectors = {kind: self._weighed(kind, *encoded[kind]) for kind in spelling.BAGS}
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
            | links.phrase_links(phrases, self.sources.noun_contexts, taxonomy),
            keys={kind: encoded[kind][0] for kind in spelling.KEYS},
            vectors=vectors | {"all contexts": self._contexts(rows)},
        )

    @cached_property
    def _positions(self) -> Rows:
        """Where each name stands among the hyponyms, or -1; and -1 at -1."""
        positions = np.full(len(self.taxonomy) + 1, -1)
        positions[self._hyponyms] = np.arange(len(self._hyponyms))
        return positions

    def _weighed(self, kind: str, tokens: csr_array, unseen: Rows | int) -> csr_array:
        return spelling.tf_idf(tokens, unseen, self._holders[kind], len(self._hyponyms))

    def _contexts(self, rows: Rows) -> csr_array:
        return pick_rows(self.sources.usage.vectors(ALL_CONTEXTS).matrix, rows)
