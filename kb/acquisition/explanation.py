"""The evidence for one pair, in a person's terms."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from kb.acquisition import links, spelling
from kb.acquisition.evidence import ALL_CONTEXTS, SPACES, Evidence, Gatherer
from kb.acquisition.features import DECAY, STEPS, Candidates
from kb.acquisition.taxonomy import MAX_DEPTH, Taxonomy
from kb.acquisition.usage import Usage

if TYPE_CHECKING:
    from kb.acquisition.ranker import Ranker

COLUMNS = ("kind", "evidence", "weight", "detail")
Line = tuple[str, str, float | None, str]

_SHOWN = 3  # of each kind of the ranker's evidence
_SHARED_CONTEXTS = 4
_LEAST_FACTOR = 0.1  # log-odds
_LEAST_GROUP_SHARE = 0.1
_FACTORS = {
    "how the text uses it": (*SPACES, "usage"),
    "how it is spelt": (*spelling.BAGS, *spelling.KEYS, "spelling"),
    "the known terms inside it": links.SPELLING_LINKS,
    "sentences that name it with known terms": (
        "pattern",
        "example",
        "coordination",
        *links.PHRASES,
    ),
    "word vectors": ("word vectors",),
    "the term's frequency and word class": ("term",),
    "all neighbours together": ("pooled", "pooled rank", "both"),
}
_LINKS = {
    "head": "the term ends with it",
    "beginning": "the term begins with it",
    "inside": "the term contains it",
    "beside": "the text has it right beside the term",
}


class Explainer:
    """Finds the evidence that one term is one hypernym."""

    def __init__(self, taxonomy: Taxonomy, usage: Usage, term: str, hypernym: int) -> None:
        self._taxonomy, self._usage = taxonomy, usage
        self._term, self._hypernym = term, hypernym

    def equation_7(self, near: csr_array, d: float) -> Iterator[Line]:
        """Each neighbour's share of the score, which they add up to."""
        for row, share, similarity, path in self._votes(near, d, MAX_DEPTH):
            detail = f"{path}; similarity {similarity:.3f}{self._shared(row, 'ppmi')}"
            yield "neighbour", self._taxonomy.names[row], share, detail

    def factors(self, ranker: "Ranker", candidates: Candidates) -> Iterator[Line]:
        """What each family of features adds to the log-odds (LightGBM's SHAP values)."""
        features = candidates.features[candidates.hypernyms == self._hypernym]
        if not len(features):
            return
        family = {source: name for name, sources in _FACTORS.items() for source in sources}
        totals: dict[str, float] = defaultdict(float)
        added = ranker.contributions(features)[0].tolist()
        for name, value in zip(candidates.names, added, strict=True):
            totals[family.get(name.split(":")[0], "the hypernym's size, depth and ambiguity")] += (
                value
            )
        for name, total in sorted(totals.items(), key=lambda item: -item[1]):
            if abs(total) >= _LEAST_FACTOR:
                yield "factor", name, total, f"multiplies the odds by {np.exp(total):.2g}"

    def evidence(self, gatherer: Gatherer, evidence: Evidence) -> Iterator[Line]:
        """Heads, sentences, neighbours in each space, and names that are built alike."""
        names = self._taxonomy.names
        for kind, meaning in _LINKS.items():
            for row, path in self._linked(evidence.linked[kind]):
                yield kind, names[row], None, f"{meaning}; {path}"
        yield from self._sentences(evidence)
        shown = set()
        for space, near in evidence.near.items():
            for row, share, similarity, path in self._votes(near, DECAY, STEPS)[:_SHOWN]:
                if row not in shown:
                    shown.add(row)
                    shared = self._shared(row, ALL_CONTEXTS) if space in SPACES else ""
                    detail = f"{path}; similarity {similarity:.3f} by {space}{shared}"
                    yield "neighbour", names[row], share, detail
        for kind, key in evidence.keys.items():
            if key.nnz:
                yield from self._group(kind, gatherer.sources.vocabularies[kind], key.indices[0])

    def _votes(self, near: csr_array, d: float, limit: int) -> list[tuple[int, float, float, str]]:
        """Number, share, similarity and path of each neighbour below the hypernym, best first."""
        steps = self._taxonomy.steps(near.indices, limit)[:, [self._hypernym]].toarray()[:, 0]
        votes = [
            (row, similarity * d ** (r - 1), similarity, self._path(row))
            for row, similarity, r in zip(
                near.indices.tolist(), near.data.tolist(), steps.tolist(), strict=True
            )
            if r and d ** (r - 1)
        ]
        return sorted(votes, key=lambda vote: -vote[1])

    def _path(self, row: int) -> str:
        if row == self._hypernym:
            return "it is the hypernym"
        return " → ".join(self._taxonomy.path(row, self._hypernym))

    def _linked(self, link: csr_array) -> list[tuple[int, str]]:
        """The linked names that are the hypernym or lie below it, with their paths."""
        itself = [(row, self._path(row)) for row in link.indices if row == self._hypernym]
        return (itself + [(row, path) for row, _, _, path in self._votes(link, DECAY, STEPS)])[
            :_SHOWN
        ]

    def _shared(self, neighbour: int, space: str) -> str:
        """The contexts that say most about both the term and its neighbour."""
        rows = self._usage.rows([self._term, self._taxonomy.names[neighbour]])
        matrix = self._usage.vectors(space).matrix
        both = matrix[rows[:1]].multiply(matrix[rows[1:]]).tocsr()
        strongest = both.indices[np.argsort(-both.data, kind="stable")[:_SHARED_CONTEXTS]]
        contexts = ", ".join(self._usage.context_names(space).take(strongest).to_pylist())
        return f"; both: {contexts}" if contexts else ""

    def _sentences(self, evidence: Evidence) -> Iterator[Line]:
        counts = self._usage.counts
        for kind, read, sides in (
            ("pattern", counts.patterns, [("hyponym", "hypernym")]),
            ("coordination", counts.coordinations, [("a", "b"), ("b", "a")]),
        ):
            if not (linked := self._linked(evidence.linked[kind])):
                continue
            table = read()
            found = [
                (links.known_name(line[other], self._taxonomy, kind == "pattern"), line)
                for own, other in sides
                for line in table.filter(pc.equal(table[own], pa.scalar(self._term))).to_pylist()
            ]
            for row, path in linked:
                lines = [line for other, line in found if other == row]
                times = sum(line["count"] for line in lines)
                example = max(lines, key=lambda line: line["count"])["example"]
                yield kind, self._taxonomy.names[row], None, f"{path}; {times}× as in 「{example}」"

    def _group(self, kind: str, vocabulary: spelling.Vocabulary, token: int) -> Iterator[Line]:
        members = vocabulary.known[:, [token]].nonzero()[0]
        members = members[self._taxonomy.parent_count[members] > 0]
        below = members[self._taxonomy.steps(members, 2)[:, [self._hypernym]].nonzero()[0]]
        if len(below) and (share := len(below) / len(members)) >= _LEAST_GROUP_SHARE:
            some = ", ".join(self._taxonomy.names[row] for row in below[:_SHOWN])
            detail = f"{len(below)} of {len(members)} known terms with it lie just below: {some}"
            yield kind, vocabulary.tokens[token].as_py(), share, detail
