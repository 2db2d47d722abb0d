"""Candidate hypernyms, and the numbers by which the ranker tells them apart."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from kb.acquisition import spelling
from kb.acquisition.evidence import SPACES, Evidence, Gatherer
from kb.acquisition.links import implied_edges
from kb.acquisition.scoring import Floats, best, decayed, values_at, without
from kb.acquisition.taxonomy import Rows, Taxonomy, row_of_each, with_values
from kb.similarity.shelf import NO_SHELF, Shelf
from kb.similarity.topk import pairwise
from kb.similarity.weights import distributions

CANDIDATES = 40
DECAY = 0.4
STEPS = 3  # where equation 7 is cut off: a fourth step would count for 0.06
_LINK_WEIGHT = 0.3  # of one kind of link, where the neighbours of one space weigh 1
_GROUP_CANDIDATES = 10  # of each group's hypernyms, how many are proposed
_MANY_TERMS = 4000  # more chunks will follow, so the sums over children are worth keeping
# True of nearly anything, so never suggested.
EMPTY_ANSWERS = (
    "もの",
    "モノ",
    "物",
    "こと",
    "事",
    "物事",
    "事物",
    "実体",
    "抽象的実体",
    "物理的実体",
    "全体",
)
_WORD_CLASSES = ("人名", "地域", "組織", "固有名詞", "サ変", "形容動詞", "接尾", "^動詞", r"\?")
# A tag that ends in ? is a guess at an unknown word, and a country also starts kinds: ドイツ語.
_PLACE_OR_PERSON = r"固有名詞-(地域-一般|人名)[^ ?]*( |$)"
_SCRIPTS = ("a", "0", "あ", "ア", "漢")

Columns = Iterator[tuple[str, NDArray[np.generic]]]


class Candidates(NamedTuple):
    """A line for each pair of term (its row) and hypernym, ordered by term."""

    rows: Rows
    hypernyms: Rows
    features: NDArray[np.float32]
    names: list[str]

    def column(self, name: str) -> NDArray[np.float32]:
        return self.features[:, self.names.index(name)]

    def only(self, lines: NDArray[np.bool_]) -> "Candidates":
        return Candidates(self.rows[lines], self.hypernyms[lines], self.features[lines], self.names)


def _scaled(matrix: csr_array, row_factors: NDArray[np.generic]) -> csr_array:
    return with_values(matrix, matrix.data * row_factors[row_of_each(matrix)])


def _row_max(matrix: csr_array) -> Floats:
    return reduce_rows(np.maximum, matrix.data, row_of_each(matrix), matrix.shape[0])


def reduce_rows(operation: np.ufunc, values: Floats, rows: Rows, size: int) -> Floats:
    """The maximum or sum of each row's values, starting from 0."""
    result = np.zeros(size)
    operation.at(result, rows, values.astype(np.float64))
    return result


def _row_sums(members: csr_array, vectors: csr_array) -> tuple[csr_array, Any]:
    """The sum of each row's members' vectors, and its length."""
    sums = members @ vectors
    sums.sort_indices()
    return sums, np.sqrt(sums.power(2).sum(axis=1))


def _by_rank(near: csr_array) -> csr_array:
    """Neighbours weighted to favour the first few, in rows that sum to 1."""
    rank = np.arange(near.nnz) - near.indptr[row_of_each(near)]
    return distributions(with_values(near, near.data**2 / (rank + 2)))


def voters(evidence: Evidence) -> csr_array:
    """Terms x taxonomy: the neighbours of all spaces and the linked terms, weighted alike."""
    links = (
        _scaled(link, _LINK_WEIGHT / np.maximum(link.sum(axis=1), 1))
        for link in evidence.linked.values()
    )
    first, *rest = *map(_by_rank, evidence.near.values()), *links
    return sum(rest, first)


def _walks(taxonomy: Taxonomy) -> dict[str, csr_array]:
    """Names x names: the ways in which a vote travels through the taxonomy."""
    parents = taxonomy.parents.astype(np.float32)
    steps = taxonomy.steps(np.arange(len(taxonomy)), STEPS)
    two_up = with_values(steps, (steps.data <= 2).astype(np.float32))
    two_up.eliminate_zeros()
    return {
        "parents": parents,
        "children": parents.T.tocsr(),
        "decayed": decayed(steps, DECAY).astype(np.float32),
        "two up": two_up,
        # A name with several parents may have several senses, of which a neighbour shares one.
        # The sense of a qualified title is seldom the one that the text means.
        "sure": _scaled(
            taxonomy.inherited.astype(np.float32), 1 / np.maximum(taxonomy.parent_count, 1)
        ),
        "implied": parents @ implied_edges(taxonomy),
    }


class Describer:
    """Turns evidence into candidates with features, against one state of the taxonomy."""

    def __init__(self, gatherer: Gatherer, shelf: Shelf = NO_SHELF) -> None:
        self._gatherer = gatherer
        self._sources = gatherer.sources
        self._usage = gatherer.sources.usage
        self._shelf = shelf
        self.taxonomy = taxonomy = gatherer.taxonomy
        walks = shelf.get("walks", lambda: _walks(taxonomy))
        self._parents, self._children = walks["parents"], walks["children"]
        self._decayed, self._two_up = walks["decayed"], walks["two up"]
        self._sure_parents, self._implied = walks["sure"], walks["implied"]
        self._child_sums: dict[str, tuple[csr_array, Any]] = {}
        self._informative = np.ones(len(taxonomy) + 1, bool)  # the last stands for -1
        self._informative[taxonomy.rows(EMPTY_ANSWERS)] = False
        self._members = shelf.get("groups", self._group_members)
        self._hypernym_traits = shelf.get("traits", self._traits)

    def _group_members(self) -> dict[str, csr_array]:
        vocabularies, placed = self._sources.vocabularies, self.taxonomy.parent_count > 0
        return {kind: _scaled(vocabularies[kind].known, placed).T.tocsr() for kind in spelling.KEYS}

    def describe(self, evidence: Evidence, barred: csr_array) -> Candidates:
        """The candidates of each term, less those that `barred` (terms x taxonomy) holds."""
        ranked = {name: _by_rank(near) for name, near in evidence.near.items()}
        groups = {kind: self._group(kind, key) for kind, key in evidence.keys.items()}
        pooled = self._pooled(evidence, groups)
        pooled = with_values(pooled, pooled.data * self._informative[pooled.indices])
        rows, hypernyms, first = best(without(pooled, barred), CANDIDATES)
        columns = dict(
            [
                ("pooled", first),
                ("pooled rank", np.arange(len(rows)) - np.searchsorted(rows, rows)),
                *self._votes(evidence, ranked, rows, hypernyms),
                *self._links(evidence, rows, hypernyms),
                *self._groups(groups, rows, hypernyms),
                *self._likeness(evidence, rows, hypernyms),
                *((name, values[hypernyms]) for name, values in self._hypernym_traits.items()),
                *((name, values[rows]) for name, values in self._term_traits(evidence)),
            ]
        )
        features = np.array(list(columns.values()), np.float32).T.copy()
        return Candidates(rows, hypernyms, features, list(columns))

    def _group(self, kind: str, key: csr_array) -> "Group":
        tokens, local = np.unique(key.indices, return_inverse=True)
        members = self._members[kind][tokens]
        group = np.full(key.shape[0], len(tokens))  # the last, empty group is for "no token"
        group[row_of_each(key)] = local
        members.resize((len(tokens) + 1, members.shape[1]))
        size = members.sum(axis=1)
        shares = _scaled(members, 1 / (size + 1))
        return Group(group, size, shares @ self._parents, shares @ self._two_up)

    def _pooled(self, evidence: Evidence, groups: dict[str, "Group"]) -> csr_array:
        """A rough score from all the evidence, which only has to keep the right answer in."""
        votes = voters(evidence)
        pooled = votes @ self._parents + DECAY * (votes @ self._two_up)
        # A neighbour with children of its own is often the hypernym itself. So is a head, or
        # what a pattern names, even if it is a leaf.
        pooled += with_values(votes, votes.data * (self.taxonomy.child_count[votes.indices] > 0))
        for kind in ("head", "whole head", "ending", "pattern", "beside"):
            pooled += _LINK_WEIGHT * evidence.linked[kind].sign()
        for group in groups.values():
            rows, columns, shares = best(group.parents, _GROUP_CANDIDATES)
            pooled += csr_array((shares, (rows, columns)), shape=group.parents.shape)[group.of_term]
        return pooled

    def _votes(
        self, evidence: Evidence, ranked: dict[str, csr_array], rows: Rows, hypernyms: Rows
    ) -> Columns:
        """Equation 7 in each space, and over the spaces of usage and of spelling together."""
        for name, near in evidence.near.items():
            yield f"{name}: sum", values_at(near @ self._decayed, rows, hypernyms)
            yield f"{name}: parent", values_at(ranked[name] @ self._parents, rows, hypernyms)
            yield f"{name}: two up", values_at(ranked[name] @ self._two_up, rows, hypernyms)
            yield f"{name}: itself", values_at(near.copy(), rows, hypernyms)
            yield f"{name}: nearest", _row_max(near)[rows]
        empty = csr_array(next(iter(ranked.values())).shape)
        usage = sum((ranked[name] for name in ranked if name not in spelling.BAGS), empty)
        spelt = sum((ranked[name] for name in spelling.BAGS), empty)
        walks = {"sure": self._sure_parents, "two up": self._two_up, "implied": self._implied}
        both = usage.multiply(spelt).sqrt()
        for name, joint in ("usage", usage), ("spelling", spelt), ("both", both):
            for walk, edges in walks.items():
                votes = joint @ edges
                values = values_at(votes, rows, hypernyms)
                yield f"{name}: {walk}", values
                yield f"{name}: {walk} to best", values / (_row_max(votes)[rows] + 1e-9)

    def _links(self, evidence: Evidence, rows: Rows, hypernyms: Rows) -> Columns:
        for name, link in evidence.linked.items():
            yield f"{name}: itself", values_at(link, rows, hypernyms)
            yield f"{name}: parent", values_at(link @ self._parents, rows, hypernyms)
            yield f"{name}: two up", values_at(link @ self._two_up, rows, hypernyms)
            yield f"{name}: total", link.sum(axis=1)[rows]
        head = evidence.linked["head"].sign()
        yield "head: sure", values_at(head @ self._sure_parents, rows, hypernyms)
        yield "head: children", (head @ self.taxonomy.child_count)[rows]
        yield "head: parents", (head @ self.taxonomy.parent_count)[rows]

    def _groups(self, groups: dict[str, "Group"], rows: Rows, hypernyms: Rows) -> Columns:
        for kind, group in groups.items():
            at = group.of_term[rows]
            yield f"{kind}: parent", values_at(group.parents, at, hypernyms)
            yield f"{kind}: two up", values_at(group.two_up, at, hypernyms)
            yield f"{kind}: size", group.size[at]

    def _likeness(self, evidence: Evidence, rows: Rows, hypernyms: Rows) -> Columns:
        """The term's cosine with the candidate, and with the sum of the candidate's children."""
        used, local = np.unique(hypernyms, return_inverse=True)
        size = len(evidence.terms)
        for kind in ("all contexts", "characters", "kanji"):
            known = self._gatherer.vectors[kind]
            children = self._children[used]
            if size < _MANY_TERMS:
                sums, lengths = _row_sums(children, known)
            else:
                if kind not in self._child_sums:
                    self._child_sums[kind] = _row_sums(self._children, known)
                sums, lengths = (part[used] for part in self._child_sums[kind])
            stack = vstack([evidence.vectors[kind], known[used], sums], format="csr")
            itself = pairwise(stack, rows, size + local, "dot")
            below = pairwise(stack, rows, size + len(used) + local, "dot") / (lengths[local] + 1e-9)
            for name, values in ("candidate", itself), ("children", below):
                yield f"{kind}: like {name}", values
                top = reduce_rows(np.maximum, values, rows, size)
                yield f"{kind}: like {name} to best", values / (top[rows] + 1e-9)
            # The mean cosine between two children: low under 本, whose titles are about anything.
            n = children @ np.sign(np.diff(known.indptr))
            coherence = (lengths**2 - n) / np.maximum(n * (n - 1), 1)
            yield f"{kind}: coherence", np.where(n > 1, coherence.round(4), np.nan)[local]

    @cached_property
    def individuals(self) -> NDArray[np.bool_]:
        """The leaves that name one place or person: 香川県高松市 is no kind of 高松市."""

        def find() -> NDArray[np.bool_]:
            named = pc.match_substring_regex(self._sources.names["tags"], _PLACE_OR_PERSON)
            return np.asarray(np.asarray(named) & (self.taxonomy.child_count == 0))

        return self._shelf.get("individuals", find)

    def _traits(self) -> dict[str, NDArray[np.generic]]:
        taxonomy, names = self.taxonomy, self._sources.names
        mentions = self._usage.mentions(self._usage.name_rows)
        children = np.maximum(taxonomy.child_count, 1)
        edges = taxonomy.parents.tocoo()
        own_ending = [
            taxonomy.names[below].endswith(taxonomy.names[above])
            for below, above in zip(edges.row.tolist(), edges.col.tolist(), strict=True)
        ]
        used, depths = np.flatnonzero(taxonomy.child_count), np.zeros(len(taxonomy))
        depths[used] = _row_max(taxonomy.steps(used))
        depths += (taxonomy.child_count == 0) * (
            (self._parents @ (depths + 1)) / np.maximum(taxonomy.parent_count, 1)
        )
        return {
            "children": taxonomy.child_count,
            "two down": self._two_up.sum(axis=0),
            "parents": taxonomy.parent_count,
            "depth": depths,
            "mentions": mentions,
            "length": np.asarray(pc.utf8_length(names["name"])),
            "children in the corpus": self._children @ (mentions > 0),
            "share of children in the corpus": self._children @ (mentions > 0) / children,
            "mentions of children": self._children @ np.log1p(mentions) / children,
            "ambiguity of children": 1 - self._sure_parents.sum(axis=0) / children,
            "children that end with it": np.bincount(edges.col, own_ending, len(taxonomy))
            / children,
        }

    def _term_traits(self, evidence: Evidence) -> Columns:
        analysis = evidence.analysis
        yield "term: mentions", self._usage.mentions(evidence.corpus_rows)
        for name in ("verbs", "nouns"):
            yield f"term: {name}", self._usage.sizes(SPACES[name], evidence.corpus_rows)
        yield "term: length", np.asarray(pc.utf8_length(analysis["name"]))
        yield "term: morphemes", np.asarray(pc.count_substring(analysis["morphemes"], " "))
        yield "term: dotted", np.asarray(pc.match_substring_regex(analysis["name"], "[・= ]"))
        tag = spelling.last(analysis, "tags")
        for word_class in _WORD_CLASSES:
            yield f"term: {word_class}", np.asarray(pc.match_substring_regex(tag, word_class))
        for script in _SCRIPTS:
            yield f"term: ends in {script}", np.asarray(pc.ends_with(analysis["shape"], script))


class Group(NamedTuple):
    """The hyponyms that share a token with each term: how many, and what share lies where."""

    of_term: Rows
    size: Floats
    parents: csr_array
    two_up: csr_array
