"""From assertions to edges: the one place that says what the graph should hold."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum
from functools import cache
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple, cast

from kb.graph.batches import DECISIONS, Assertion, History, Kind

PairKey = tuple[str, str]  # hyponym, hypernym

# Any other property on one of our edges is the user's.
OUR_PROPERTIES = frozenset(
    {"kb", "batch", "sources", "origins", "articles", "senses", "qualified", "accepted"}
    | {"score", "probability", "method", "neighbours"}
)
MAX_ARTICLES = 20  # named on one edge; the batches keep them all


class Edge(NamedTuple):
    type: str
    properties: Mapping[str, Any]


class Reason(StrEnum):
    """Why an asserted pair has no edge."""

    REJECTED = "rejected before"
    REMOVED = "removed before"
    NOT_A_TERM = "marked as not a term"
    SAME = "both names are one term"
    CYCLE = "would close a cycle"
    SHORTCUT = "implied by a longer path"


class Derived(NamedTuple):
    edges: dict[PairKey, Edge]
    left_out: dict[PairKey, Reason]


def derive(
    claims: Mapping[PairKey, list[Assertion]],
    not_terms: Mapping[str, int],
    own_edges: Collection[PairKey],
    history: History,
) -> Derived:
    """The edges that these active assertions give.

    `claims` holds all assertions on some terms and on everything above them, `not_terms` the
    batch that struck out a name, and `own_edges` the IS_A edges that users made in Cypher.
    """
    edges: dict[PairKey, Edge] = {}
    left_out: dict[PairKey, Reason] = {}

    @cache
    def unscored(batch: int, origin: str, sense: str, article: str) -> Edge:
        row = Assertion("", "", None, origin, sense, article, batch=batch)
        return cast(Edge, _edge([row], history))

    for pair, rows in claims.items():
        hyponym, hypernym = pair
        row = rows[0]
        if hyponym == hypernym:
            left_out[pair] = Reason.SAME
        elif not_terms and _struck_out(pair, rows, not_terms):
            left_out[pair] = Reason.NOT_A_TERM
        elif len(rows) == 1 and row.kind == Kind.PAIR:
            # Nearly all rows of a large load. Those of one file or article share their properties.
            edge = unscored(row.batch, row.origin, row.sense, row.article)
            if row.score is not None:
                edge = Edge(edge.type, {**edge.properties, "score": row.score})
            edges[pair] = edge
        elif decided := _edge(_not_removed_as_variants(pair, rows), history):
            edges[pair] = decided
            if decided.type == "REJECTED":
                left_out[pair] = Reason.REJECTED
        else:
            left_out[pair] = Reason.REMOVED
    for pair in _cycle_closers(edges, claims, own_edges):
        del edges[pair]
        left_out[pair] = Reason.CYCLE
    if any(batch.extracted for batch in history.active):
        for pair in _shortcuts(edges, claims):
            del edges[pair]
            left_out[pair] = Reason.SHORTCUT
    return Derived(edges, left_out)


def _struck_out(pair: PairKey, rows: list[Assertion], not_terms: Mapping[str, int]) -> bool:
    since = max(not_terms.get(name, 0) for name in pair)
    return since > 0 and not any(row.kind in DECISIONS and row.batch > since for row in rows)


def _not_removed_as_variants(pair: PairKey, rows: list[Assertion]) -> list[Assertion]:
    """Removing a pair under a name that later became a variant takes only that spelling's rows."""
    removed = {
        row[:2]: row.batch
        for row in sorted(rows, key=lambda row: row.batch)
        if row.kind == Kind.REMOVE and row[:2] != pair
    }
    return [
        row
        for row in rows
        if row[:2] not in removed or (row.kind in DECISIONS and row.batch > removed[row[:2]])
    ]


def _edge(rows: list[Assertion], history: History) -> Edge | None:
    """People's latest decision stands above every source, and a source above an acquisition."""
    rows = sorted(rows, key=lambda row: (row.batch, row.line))
    decision = next((row for row in reversed(rows) if row.kind in DECISIONS), None)
    if not rows or (decision and decision.kind == Kind.REMOVE):
        return None
    if decision and decision.kind == Kind.REJECT:
        return Edge("REJECTED", {"kb": True, "batch": decision.batch})
    given = [row for row in rows if row.kind in (Kind.PAIR, Kind.ACCEPT)]
    support = given or rows
    properties: dict[str, Any] = {"kb": True, "batch": support[0].batch}
    lists = {
        "sources": _distinct(history.batches[row.batch].source for row in support),
        "origins": _distinct(row.origin for row in support),
        "articles": _distinct(row.article for row in support)[:MAX_ARTICLES],
        "senses": _distinct(row.sense for row in support),
    }
    properties.update((key, values) for key, values in lists.items() if values)
    if scores := [row.score for row in support if row.score is not None]:
        properties["score"] = max(scores)
    if all(row.sense for row in support):
        properties["qualified"] = True
    if decision:
        properties["accepted"] = True
    if evidence := next((row.evidence for row in reversed(support) if row.evidence), None):
        recorded = json.loads(evidence)
        recorded["sources"] = _distinct([*lists["sources"], *recorded.get("sources", ())])
        properties.update(recorded)
    return Edge("IS_A" if given else "ACQUIRED", properties)


def _distinct(values: Iterable[str]) -> list[str]:
    return sorted(set(values) - {""})


def _weakness(row: Assertion) -> tuple[int, float, int, int]:
    """Decisions, then pair files in the order of loading, then extracted and acquired by score."""
    if row.kind == Kind.ACCEPT:
        return 0, 0, row.batch, row.line
    if row.kind == Kind.PAIR and not row.origin:
        return 1, 0, row.batch, row.line
    return 2 if row.kind == Kind.PAIR else 3, -(row.score or 0), row.batch, row.line


def _cycle_closers(
    edges: Mapping[PairKey, Edge],
    claims: Mapping[PairKey, list[Assertion]],
    own_edges: Collection[PairKey],
) -> list[PairKey]:
    """Lay the edges of each tangle from strong to weak; return those that would close a cycle."""
    upward = [pair for pair, edge in edges.items() if edge.type != "REJECTED"] + list(own_edges)
    hypernyms = {hypernym for _, hypernym in upward}
    inner = [pair for pair in upward if pair[0] in hypernyms]
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for hyponym, hypernym in inner:
        sorter.add(hyponym, hypernym)
    try:
        sorter.prepare()
    except CycleError:
        pass
    else:
        return []

    import networkx as nx  # slow to import, and few changes get this far

    tangles = nx.strongly_connected_components(nx.DiGraph(inner))
    tangle_of = {name: number for number, names in enumerate(tangles) for name in names}
    tangled = {pair for pair in inner if tangle_of[pair[0]] == tangle_of[pair[1]]}
    laid = nx.DiGraph([pair for pair in tangled if pair in own_edges])
    laid.add_nodes_from(name for pair in tangled for name in pair)
    closers = []
    ours = tangled.difference(own_edges)
    for pair in sorted(ours, key=lambda pair: (min(map(_weakness, claims[pair])), pair)):
        if nx.has_path(laid, pair[1], pair[0]):
            closers.append(pair)
        else:
            laid.add_edge(*pair)
    return closers


def _shortcuts(
    edges: Mapping[PairKey, Edge], claims: Mapping[PairKey, list[Assertion]]
) -> list[PairKey]:
    """Extracted pairs that a longer path implies: their edges would cancel the depth decay."""
    parents: dict[str, list[str]] = defaultdict(list)
    inherited: dict[str, list[str]] = defaultdict(list)
    for (hyponym, hypernym), edge in edges.items():
        if edge.type == "IS_A":
            parents[hyponym].append(hypernym)
            if "qualified" not in edge.properties:
                inherited[hyponym].append(hypernym)

    # One walk for each middle term serves all the terms below it, and is then forgotten.
    below: dict[str, list[str]] = defaultdict(list)
    for hyponym, hypernyms in parents.items():
        if len(hypernyms) > 1:
            for middle in hypernyms:
                below[middle].append(hyponym)
    found = set()
    for middle, hyponyms in below.items():
        above, stack = set(), [middle]
        while stack:
            for name in inherited.get(stack.pop(), ()):
                if name not in above:
                    above.add(name)
                    stack.append(name)
        for hyponym in hyponyms:
            for hypernym in above.intersection(parents[hyponym]):
                pair = hyponym, hypernym
                given = any(
                    row.kind == Kind.ACCEPT or (row.kind == Kind.PAIR and not row.origin)
                    for row in claims[pair]
                )
                if not given and _covers(edges[hyponym, middle], edges[pair]):
                    found.add(pair)
    return list(found)


def _covers(step: Edge, shortcut: Edge) -> bool:
    """Whether the first step of the longer path holds in every sense that the shortcut does."""
    if "qualified" not in step.properties:
        return True
    return "qualified" in shortcut.properties and set(shortcut.properties["senses"]) <= set(
        step.properties["senses"]
    )
