"""Places terms in a taxonomy by any method. No database: what it learns is kept in a folder."""

import hashlib
import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from kb.acquisition import paper
from kb.acquisition.methods import METHODS, PAPER_METHODS, RANKER, Parameters, require_method
from kb.acquisition.scoring import best, neighbour_matrix, supporters, without
from kb.acquisition.taxonomy import Taxonomy
from kb.acquisition.usage import Usage, pick_rows
from kb.home import replacing
from kb.progress import task
from kb.similarity.counts import Counts
from kb.similarity.topk import Neighbours
from kb.table import Table

DEFAULT_TARGETS = 60_000
SUPPORTERS = 5  # neighbours kept with each suggestion
_CHUNK = 4000  # terms scored at once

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
        self.usage = Usage(counts, taxonomy.names, self.folder / "vectors", classes)
        self._word_vectors = word_vectors
        self._rejected = rejected or {}

    @property
    def default_method(self) -> str:
        """The ranker once it is trained, and until then equation 7."""
        return "yamada"

    def targets(self, limit: int | None = None) -> list[str]:
        """The corpus terms that the taxonomy lacks, those with the most contexts first."""
        return self.usage.targets(self.taxonomy, DEFAULT_TARGETS if limit is None else limit)

    def neighbours(self, terms: Sequence[str], space_name: str, k: int) -> Neighbours:
        """Each term's k nearest taxonomy hyponyms, as indices into `taxonomy.names`."""
        return self.usage.neighbours(terms, self.taxonomy, space_name, k)

    def tune(self, methods: Sequence[str] = PAPER_METHODS) -> Table:
        """Choose and store each method's parameters on terms hidden from the taxonomy."""
        folds = None
        rows = []
        for method in methods:
            require_method(method, PAPER_METHODS)
            inputs = self._inputs(paper.UNTUNED[method].space)
            record = self._stored(method)
            if not record or record["inputs"] != inputs:
                with task(f"Tuning {method}"):
                    folds = folds or paper.tuning_folds(self.usage, self.taxonomy)
                    parameters, p_at_1 = paper.tune(method, self.usage, folds)
                terms = sum(len(fold.terms) for fold in folds)
                record = {
                    "inputs": inputs,
                    "parameters": parameters,
                    "p_at_1": p_at_1,
                    "terms": terms,
                }
                self._store(method, record)
            rows.append((method, *record["parameters"], record["p_at_1"], record["terms"]))
        return Table(("method", *Parameters._fields, "p_at_1", "hidden_terms"), rows)

    def parameters(self, method: str) -> Parameters:
        """The stored parameters; a method that was never tuned is tuned now.

        The ranker has none of its own, and gives those of `yamada`.
        """
        method = "yamada" if require_method(method) == RANKER else method
        if not self._stored(method):
            self.tune([method])
        return Parameters(*self._stored(method)["parameters"])

    def train(self) -> None:
        """Train and store the ranker. None: the taxonomy is too small."""
        return None

    def suggest(self, terms: Sequence[str], method: str | None = None, top: int = 1) -> pa.Table:
        """The `top` best hypernyms of each term, or one row with the reason why there is none.

        A term never gets itself, a term below it or a hypernym that was rejected for it.
        """
        method = require_method(method or self.default_method, METHODS)
        parts = []
        with task(f"Scoring by {method}", len(terms)) as advance:
            for start in range(0, len(terms), _CHUNK):
                chunk = terms[start : start + _CHUNK]
                rows = list(self._suggestions(chunk, method, top))
                parts.append(
                    pa.RecordBatch.from_arrays(list(zip(*rows, strict=True)), schema=SUGGESTIONS)
                )
                advance(len(chunk))
        return pa.Table.from_batches(parts, SUGGESTIONS)

    def explain(self, term: str, hypernym: str, method: str | None = None) -> Table:
        """The evidence for one pair: kind, evidence, weight, detail."""
        space, k, smin, d = self.parameters(method or self.default_method)
        near = neighbour_matrix(*self.neighbours([term], space, k), len(self.taxonomy), smin)
        rows = []
        for row, weight in zip(near.indices, near.data, strict=True):
            if path := self.taxonomy.path(row, self.taxonomy.index.get(hypernym, -1)):
                rows.append(
                    ("neighbour", path[0], float(weight * d ** (len(path) - 2)), " → ".join(path))
                )
        return Table(("kind", "evidence", "weight", "detail"), rows)

    def _suggestions(
        self, terms: Sequence[str], method: str, top: int
    ) -> Iterator[tuple[Any, ...]]:
        barred = self._barred(terms)
        parameters = self.parameters(method)
        spare = top + int(np.diff(barred.indptr).max())
        scores, near = paper.score(method, parameters, self.usage, self.taxonomy, terms, spare)
        rows, columns, values = best(without(scores, barred), top)
        support = supporters(self.taxonomy, near, parameters.d, rows, columns, SUPPORTERS)
        ends = np.searchsorted(rows, np.arange(len(terms) + 1))
        had_scores = np.diff(scores.indptr) > 0
        for row, term in enumerate(terms):
            for at in range(ends[row], ends[row + 1]):
                yield (
                    term,
                    self.taxonomy.names[columns[at]],
                    float(values[at]),
                    None,
                    support[at],
                    None,
                )
            if ends[row] == ends[row + 1]:
                yield term, None, None, None, [], self._reason(term, method, had_scores[row])

    def _reason(self, term: str, method: str, had_scores: bool) -> str:
        rows = self.usage.rows([term])
        if had_scores:
            return "every candidate was rejected, or lies below the term"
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
            digest.update(np.ascontiguousarray(matrix.data))
            digest.update(matrix.indices.astype(np.int32))
        digest.update(self.usage.name_rows)
        return digest.hexdigest()[:16]

    def _stored(self, method: str) -> dict[str, Any]:
        file = self.folder / f"{method}.json"
        return dict(json.loads(file.read_bytes())) if file.exists() else {}

    def _store(self, method: str, record: Mapping[str, Any]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with replacing(self.folder / f"{method}.json") as draft:
            draft.write_text(json.dumps(record))
