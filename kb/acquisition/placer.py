"""Places terms in a taxonomy by any method. No database: what it learns is kept in a folder."""

import hashlib
import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from kb import cluster
from kb.acquisition import examples, explanation, paper
from kb.acquisition.chunks import in_chunks
from kb.acquisition.evidence import SPACES, Evidence, Gatherer, Sources
from kb.acquisition.features import CANDIDATES, DECAY, Candidates, Describer, voters
from kb.acquisition.hidden import Fold
from kb.acquisition.methods import (
    DEFAULT_THRESHOLD,
    PAPER_METHODS,
    RANKER,
    UNTUNED,
    Parameters,
    require_method,
)
from kb.acquisition.scoring import best, supporters, without
from kb.acquisition.taxonomy import Rows, Taxonomy
from kb.acquisition.usage import DERIVED, Usage, pick_rows
from kb.acquisition.word_vectors import WordVectors
from kb.errors import InputError, KBError
from kb.home import replacing
from kb.progress import task
from kb.resources import require_room
from kb.similarity.counts import Counts
from kb.similarity.shelf import Shelf
from kb.similarity.topk import Neighbours
from kb.similarity.vectors import counts_stamp
from kb.table import Table

if TYPE_CHECKING:
    from kb.acquisition.ranker import Ranker

__all__ = ["DEFAULT_TARGETS", "DEFAULT_THRESHOLD", "SUPPORTERS", "Placer"]

DEFAULT_TARGETS = 120_000
SUPPORTERS = 5  # neighbours kept with each suggestion
_CHUNK = 4000  # terms scored together
_CHUNKS_AT_ONCE = 2  # much of a chunk's work is sparse algebra on one core
_SEARCH_CHUNK = 1 << 15  # terms whose neighbours are found together
_CLUSTER_CHUNK = 1 << 18  # enough shards to keep a cluster's workers busy
_COMMON_TERMS = 1000
_RECIPE = 6  # raise it when the methods change, so that all is learnt again
_TRAINING_MEMORY = 2e9  # bytes
# Bytes that a large run takes for each name of the taxonomy, beyond the taxonomy and the counts.
_RANKING_MEMORY = 6500
_SEARCH_MEMORY = 1500
_SUGGESTION_BYTES = 200
_EDGE_BYTES = 8

SUGGESTIONS = pa.schema(
    {
        "term": pa.string(),
        "hypernym": pa.string(),
        "score": pa.float64(),
        "probability": pa.float64(),
        "neighbours": pa.list_(pa.string()),
        "reason": pa.string(),
    }
)


class Placer:
    """Suggests hypernyms from a taxonomy and the counts of a corpus.

    `tune` and `train` redo their work only when the taxonomy or the counts have changed. All
    else uses what they stored, whatever it was learnt from, on the taxonomy given here.
    """

    def __init__(
        self,
        taxonomy: Taxonomy,
        counts: Counts,
        folder: Path,
        *,
        classes: int | None = None,
        word_vectors: Path | None = None,
        rejected: Mapping[str, Collection[str]] | None = None,
    ) -> None:
        self.taxonomy = taxonomy
        self.folder = Path(folder)
        self.usage = Usage(counts, taxonomy, self.folder, classes)
        self._word_vectors = WordVectors(self.folder / "word-vectors")
        self._word_vector_file = word_vectors
        self._rejected = rejected or {}

    @property
    def default_method(self) -> str:
        """The ranker once it is trained. Until then equation 7, by CDS if that tuned better."""
        if self._trained:
            return RANKER
        cds, dds = self._stored("yamada"), self._stored("yamada-dds")
        can_tell = cds and dds and cds["terms"] >= paper.ENOUGH_TO_TUNE
        return "yamada" if can_tell and cds["p_at_1"] > dds["p_at_1"] else "yamada-dds"

    def without(self, terms: Collection[str], folder: Path) -> "Placer":
        """A placer that has never seen these terms' edges, and learns afresh in `folder`."""
        other = Placer(
            self.taxonomy.hide(terms), self.usage.counts, folder, rejected=self._rejected
        )
        other.usage, other._word_vectors = self.usage, self._word_vectors
        return other

    def model_digest(self, method: str) -> str:
        """Changes whenever what the method has learnt does."""
        learnt: object = self._stored(RANKER)
        if method != RANKER:
            tuned = self.parameters(method)
            # For CDS the vectors' width is the number of latent classes.
            width = self.usage.vectors(tuned.space).matrix.shape[1]
            learnt = tuned, self._min_contexts(tuned.space), int(width)
        return hashlib.sha256(json.dumps(learnt).encode()).hexdigest()[:16]

    def targets(self, limit: int | None = None) -> list[str]:
        """The corpus terms that the taxonomy lacks, those with the most contexts first."""
        return self.usage.targets(self.taxonomy, DEFAULT_TARGETS if limit is None else limit)

    def coverage(self) -> float:
        """The share of the corpus's most frequent terms that the taxonomy knows."""
        counts = self.usage.counts
        common = np.flatnonzero(counts.is_term)[:_COMMON_TERMS]
        known = self.taxonomy.rows(counts.nouns[row] for row in common) >= 0
        return float(known.sum() / max(1, len(known)))

    def neighbours(
        self, terms: Sequence[str], space_name: str, k: int, checkpoints: Path | None = None
    ) -> Neighbours:
        """Each term's k nearest taxonomy hyponyms, as indices into `taxonomy.names`.

        Finished chunks are saved in `checkpoints`, for a later call with the same inputs.
        """
        title, least = f"Finding {k} neighbours by {space_name}", self._min_contexts(space_name)
        self._require_room(title, terms, _EDGE_BYTES * k, _SEARCH_MEMORY, checkpoints)

        def search(chunk: Sequence[str]) -> pa.Table:
            found = self.usage.neighbours(chunk, self.taxonomy, space_name, k, least)
            return pa.table([array.ravel() for array in found], names=Neighbours._fields)

        size = _CLUSTER_CHUNK if cluster.in_use() else _SEARCH_CHUNK
        result = Neighbours.unfilled(len(terms), k)
        for part, table in in_chunks(title, search, terms, size, checkpoints):
            for array, column in zip(result, table.columns, strict=True):
                array[part] = column.to_numpy().reshape(-1, k)
        return result

    def _require_room(
        self, title: str, terms: Sequence[str], per_term: int, per_name: int, folder: Path | None
    ) -> None:
        """Refuse a large run that cannot finish. What `folder` holds needs no more disk."""
        if len(terms) > _CHUNK:
            results = per_term * len(terms)
            disk = results - sum(f.stat().st_size for f in folder.glob("*")) if folder else 0
            memory = results + per_name * len(self.taxonomy)
            require_room(title, folder or self.folder, disk=disk, memory=memory)

    def _min_contexts(self, space: str) -> int:
        """One for all methods of a space, so that they share its stored neighbours."""
        return (
            int(self._stored(f"{space}-neighbours").get("min_contexts", 1))
            if space in ("dds", "cds")
            else 1
        )

    def tune(self, methods: Sequence[str] = PAPER_METHODS) -> Table:
        """Choose and store each method's parameters on terms hidden from the taxonomy."""
        folds = cache(lambda: paper.tuning_folds(self.usage, self.taxonomy))
        rows = []
        with task("Tuning", len(methods)) as advance:
            for method in methods:
                space = UNTUNED[require_method(method, PAPER_METHODS)].space
                record = self._tuned(method, space, folds)
                figures = self._min_contexts(space), record["p_at_1"], record["terms"]
                rows.append((method, *record["parameters"], *figures))
                advance(1)
        return Table(
            ("method", *Parameters._fields, "min_contexts", "p_at_1", "hidden_terms"), rows
        )

    def _tuned(self, method: str, space: str, folds: Callable[[], list[Fold]]) -> dict[str, Any]:
        inputs = [_RECIPE, self._inputs(space)]
        record = self._stored(method)
        if record.get("inputs") != inputs:
            if self._stored(f"{space}-neighbours").get("inputs") != inputs:
                least = paper.tune_min_contexts(space, self.usage, folds())
                self._store(f"{space}-neighbours", {"inputs": inputs, "min_contexts": least})
            parameters, p_at_1 = paper.tune(method, self.usage, folds(), self._min_contexts(space))
            record = {"inputs": inputs, "parameters": parameters, "p_at_1": p_at_1}
            record["terms"] = sum(len(fold.terms) for fold in folds())
            self._store(method, record)
        return record

    def parameters(self, method: str) -> Parameters:
        """The stored parameters; a method that was never tuned is tuned now.

        The ranker has none of its own, and gives those of `yamada`.
        """
        method = "yamada" if require_method(method) == RANKER else method
        if not self._stored(method):
            self.tune([method])
        return Parameters(*self._stored(method)["parameters"])

    def train(self) -> Table | None:
        """Train and store the ranker. None if the taxonomy has too few terms to hide."""
        if self._word_vector_file:
            self._word_vectors.load(self._word_vector_file)
        for stale in ("_trained", "_ranker", "_gatherer", "_describer"):
            self.__dict__.pop(stale, None)
        rows = examples.choose(self.usage, self.taxonomy)
        record: dict[str, Any] = {}
        if len(rows) >= examples.MIN_EXAMPLES:
            inputs = [_RECIPE, self._inputs(*SPACES.values()), self._word_vectors.stamp]
            record = self._stored(RANKER)
            if record.get("inputs") != inputs:
                record = {"inputs": inputs} | self._learn(rows)
        self._store(RANKER, record)
        figures = record.get("figures")
        return Table(list(figures), [list(figures.values())]) if figures else None

    def _learn(self, rows: Rows) -> dict[str, Any]:
        from kb.acquisition import ranker

        share = len(rows) / examples.MAX_EXAMPLES
        require_room("Training the ranker", self.folder, memory=_TRAINING_MEMORY * share)
        found = examples.make_examples(
            self._sources(bool(self._word_vectors.stamp)), self.taxonomy, rows
        )
        if found is None:
            return {}
        model, figures = ranker.train(found)
        return {"figures": figures} | model.to_record()

    @cached_property
    def _trained(self) -> dict[str, Any]:
        record = self._stored(RANKER)
        return record if "trees" in record and record["inputs"][0] == _RECIPE else {}

    @cached_property
    def _ranker(self) -> "Ranker":
        from kb.acquisition.ranker import Ranker

        if not self._trained:
            raise KBError(
                f"There is no trained ranker. `kb tune` trains it if the taxonomy has at least "
                f"{examples.MIN_EXAMPLES} leaves. Until then, use --method yamada-dds."
            )
        return Ranker.from_record(self._trained)

    @cached_property
    def _shelf(self) -> Shelf:
        key = f"{_RECIPE}-{self.taxonomy.digest}-{counts_stamp(self.usage.counts)[:16]}"
        return Shelf(self.folder / DERIVED, key)

    def _sources(self, with_vectors: bool) -> Sources:
        self.folder.mkdir(parents=True, exist_ok=True)
        vectors = self._word_vectors if with_vectors else None
        return Sources(self.taxonomy.names, self.usage, self.folder, vectors, self._shelf)

    @cached_property
    def _gatherer(self) -> Gatherer:
        sources = self._sources(bool(self._trained["inputs"][-1]))
        return Gatherer(sources, self.taxonomy, self._shelf)

    @cached_property
    def _describer(self) -> Describer:
        return Describer(self._gatherer, self._shelf)

    def _rank(
        self, terms: Sequence[str], barred: csr_array
    ) -> tuple[csr_array, Evidence, Candidates]:
        """Terms x taxonomy probabilities, and what they were made from."""
        model = self._ranker
        evidence = self._gatherer.gather(terms)
        candidates = self._describer.describe(evidence, barred)
        scores = model.probabilities(candidates, barred.shape)
        scores.data[self._describer.individuals[scores.indices]] = 0
        scores.eliminate_zeros()
        return scores, evidence, candidates

    def suggest(
        self,
        terms: Sequence[str],
        method: str | None = None,
        top: int = 1,
        checkpoints: Path | None = None,
    ) -> pa.Table:
        """The `top` best hypernyms of each term, or one row with the reason why there is none.

        A term never gets itself, a term below it or a hypernym that was rejected for it.
        Finished chunks are saved in `checkpoints`, for a later call with the same inputs.
        """
        method = require_method(method or self.default_method)
        terms, title = list(dict.fromkeys(terms)), f"Scoring by {method}"
        per_name = _RANKING_MEMORY if method == RANKER else _SEARCH_MEMORY
        per_term = _SUGGESTION_BYTES * min(top, CANDIDATES)
        self._require_room(title, terms, per_term, per_name, checkpoints)

        def score(chunk: Sequence[str]) -> pa.Table:
            rows = self._suggestions(chunk, method, top)
            return pa.Table.from_arrays(list(zip(*rows, strict=True)), schema=SUGGESTIONS)

        # A chunk has costs that grow with the taxonomy, so a larger one gets larger chunks.
        size = int(np.clip(len(self.taxonomy) // 75, _CHUNK, 4 * _CHUNK))
        parts = in_chunks(title, score, terms, size, checkpoints, _CHUNKS_AT_ONCE)
        batches = [batch for _, table in parts for batch in table.to_batches()]
        return pa.Table.from_batches(batches, SUGGESTIONS)

    def explain(self, term: str, hypernym: str, method: str | None = None) -> Table:
        """The evidence for one pair: kind, evidence, weight, detail."""
        method = require_method(method or self.default_method)
        if hypernym not in self.taxonomy.index:
            raise InputError(f"{hypernym} is not in the taxonomy.")
        column = self.taxonomy.index[hypernym]
        explainer = explanation.Explainer(self.taxonomy, self.usage, term, column)
        barred = self._barred([term])
        lines: list[explanation.Line] = []
        if barred[0, column]:
            lines.append(("barred", hypernym, None, "it was rejected, or is the term or below it"))
        if method == RANKER:
            scores, evidence, candidates = self._rank([term], barred)
            if score := float(scores[0, column]):
                place = f"number {(scores.data > score).sum() + 1} of {scores.nnz} candidates"
                lines.append(("probability", hypernym, score, place))
            lines += explainer.factors(self._ranker, candidates)
            lines += explainer.evidence(self._gatherer, evidence)
        else:
            scores, near = self._score([term], method, len(self.taxonomy))
            if near is not None:
                lines += explainer.equation_7(near, self.parameters(method).d)
            elif score := float(scores[0, column]):
                whom = "its children" if method == "nearest-children" else "the hypernym itself"
                lines.append(("similarity", hypernym, score, f"with {whom}, by CDS"))
        return Table(explanation.COLUMNS, lines)

    def _suggestions(
        self, terms: Sequence[str], method: str, top: int
    ) -> Iterator[tuple[Any, ...]]:
        barred = self._barred(terms)
        near: csr_array | None
        if method == RANKER:
            scores, evidence, _ = self._rank(terms, barred)
            near, d = voters(evidence), DECAY
        else:
            spare = min(top + int(np.diff(barred.indptr).max()), len(self.taxonomy))
            scores, near = self._score(terms, method, spare)
            d = self.parameters(method).d
        rows, columns, values = best(without(scores, barred), top)
        support = supporters(self.taxonomy, near, d, rows, columns, SUPPORTERS)
        ends = np.searchsorted(rows, np.arange(len(terms) + 1))
        had_scores = np.diff(scores.indptr) > 0
        for row, term in enumerate(terms):
            for at in range(ends[row], ends[row + 1]):
                name, score = self.taxonomy.names[columns[at]], float(values[at])
                yield term, name, score, score if method == RANKER else None, support[at], None
            if ends[row] == ends[row + 1]:
                yield term, None, None, None, [], self._reason(term, method, had_scores[row])

    def _score(
        self, terms: Sequence[str], method: str, top: int
    ) -> tuple[csr_array, csr_array | None]:
        tuned = self.parameters(method)
        least = self._min_contexts(tuned.space)
        return paper.score(method, tuned, self.usage, self.taxonomy, terms, top, least)

    def _reason(self, term: str, method: str, had_scores: bool) -> str:
        rows = self.usage.rows([term])
        if had_scores:
            return "every candidate was rejected, or lies below the term"
        if method == RANKER:
            return "neither its spelling nor the corpus links it to the taxonomy"
        if rows[0] < 0:
            return "not in the corpus"
        if not self.usage.sizes(self.parameters(method).space, rows)[0]:
            return "never depends on a verb in the corpus"
        return "no taxonomy term is used in a similar way"

    def _barred(self, terms: Sequence[str]) -> csr_array:
        """Terms x taxonomy: each term itself, what lies below it, and its rejected hypernyms."""
        index = self.taxonomy.index
        pairs = [
            (row, index[name])
            for row, term in enumerate(terms)
            for name in (term, *self._rejected.get(term, ()))
            if name in index
        ]
        places = tuple(np.array(pairs, np.int32).reshape(-1, 2).T)
        barred = csr_array((np.ones(len(pairs), bool), places), shape=(len(terms), len(index)))
        rows = self.taxonomy.rows(terms)
        known = rows >= 0
        if not known.any():
            return barred
        below = self.taxonomy.descendants(rows[known])
        return barred + pick_rows(below, np.where(known, np.cumsum(known) - 1, -1))

    def _inputs(self, *spaces: str) -> str:
        """A digest of the taxonomy and of the spaces' vectors."""
        digest = hashlib.sha256(self.taxonomy.digest.encode())
        for space in spaces:
            matrix = self.usage.vectors(space).matrix
            digest.update(matrix.data.tobytes())
            digest.update(matrix.indices.astype(np.int32).tobytes())
        digest.update(self.usage.name_rows.tobytes())
        return digest.hexdigest()[:16]

    def _stored(self, method: str) -> dict[str, Any]:
        file = self.folder / f"{method}.json"
        return dict(json.loads(file.read_bytes())) if file.exists() else {}

    def _store(self, method: str, record: Mapping[str, Any]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with replacing(self.folder / f"{method}.json") as draft:
            draft.write_text(json.dumps(record))
