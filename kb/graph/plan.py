"""What has to be written to take the graph from one point of history to another."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from kb.graph.batches import ABOUT_PAIRS, ALIASES, Assertion, Kind
from kb.graph.derive import OUR_PROPERTIES, Edge, PairKey, Reason, derive
from kb.graph.ledger import Ledger
from kb.graph.view import View
from kb.loaders.memory import collector_paused

_ONE_NAME = frozenset({Kind.ID, Kind.NOT_A_TERM})


@dataclass
class Found:
    """What the graph now holds on some terms."""

    nodes: dict[str, dict[str, Any]] = field(default_factory=dict)  # our ids and not_a_term
    edges: dict[PairKey, Edge] = field(default_factory=dict)
    own_edges: set[PairKey] = field(default_factory=set)
    own_rejections: set[PairKey] = field(default_factory=set)


ReadTerms = Callable[[Collection[str]], Found]


@dataclass
class Plan:
    """Writing it twice, or planning again after a part was written, ends in the same graph."""

    found: Found
    wanted: dict[PairKey, Edge]
    marks: dict[str, dict[str, Any]]
    left_out: dict[PairKey, Reason]
    new_nodes: list[str]
    marked_nodes: dict[str, dict[str, Any]]
    added: dict[PairKey, Edge]
    changed: dict[PairKey, Edge]
    removed: list[PairKey]

    @property
    def size(self) -> int:
        return len(self.marked_nodes) + len(self.added) + len(self.changed) + len(self.removed)


@collector_paused()
def make_plan(
    ledger: Ledger,
    before: View,
    after: View,
    read: ReadTerms,
    also: Collection[str] = (),
    earlier: Plan | None = None,
) -> Plan:
    """Derive the edges of the terms that the change can reach, and compare them with the graph.

    `earlier` is an unwritten plan that leads to `before`; the result then includes it.
    """
    seeds = _reached(ledger, before, after).union(also, after.aliases(also).values())
    found = earlier.found if earlier else Found()
    claims: dict[PairKey, list[Assertion]] = defaultdict(list)
    marks: dict[str, dict[str, Any]] = defaultdict(dict)
    not_terms: dict[str, int] = {}
    alias_edges: dict[PairKey, Edge] = {}

    # Cycles and shortcuts depend on everything above a term, so climb to the roots.
    seen, frontier = set(seeds), seeds
    while frontier:
        here = read(frontier)
        found.nodes |= here.nodes
        found.edges |= here.edges
        found.own_edges |= here.own_edges
        found.own_rejections |= here.own_rejections
        above = {hypernym for _, hypernym in here.own_edges}
        for variant, term in after.aliases(frontier).items():
            properties = {"kb": True, "batch": after.alias_batch(variant)}
            alias_edges[variant, term] = Edge("ALIAS_OF", properties)
            above.add(term)
        kinds = ABOUT_PAIRS | {Kind.ID, Kind.NOT_A_TERM}
        rows = after.rows("hyponym", after.spellings(frontier), kinds)
        term_of = after.aliases(name for row in rows for name in row[:2]).get
        for row in rows:
            hyponym = term_of(row.hyponym, row.hyponym)
            if hyponym not in frontier:
                continue
            if row.kind in ABOUT_PAIRS:
                hypernym = term_of(row.hypernym, row.hypernym)
                claims[hyponym, hypernym].append(row)
                above.add(hypernym)
            elif row.kind == Kind.ID:
                marks[hyponym]["ids"] = sorted({*marks[hyponym].get("ids", ()), row.hypernym})
            elif row.hyponym == hyponym:  # striking out a variant says nothing of its term
                marks[hyponym]["not_a_term"] = True
                not_terms[hyponym] = max(row.batch, not_terms.get(hyponym, 0))
        frontier = above - seen
        seen |= frontier

    refused = [pair for pair in found.own_rejections if claims.pop(pair, None)]
    wanted, left_out = derive(claims, not_terms, found.own_edges, after.history)
    left_out |= dict.fromkeys(refused, Reason.REJECTED)
    wanted |= alias_edges
    if earlier:
        wanted |= {pair: edge for pair, edge in earlier.wanted.items() if pair[0] not in seen}
        left_out |= {pair: why for pair, why in earlier.left_out.items() if pair[0] not in seen}
        marks |= {name: mark for name, mark in earlier.marks.items() if name not in seen}
    return _difference(found, wanted, marks, left_out)


def _reached(ledger: Ledger, before: View, after: View) -> set[str]:
    """The terms whose own edges may differ between the two views."""
    old, new = before.history, after.history
    changed = [key for key, standing in new.standing.items() if old.standing.get(key) != standing]
    lower: set[str] = set()
    upper: set[str] = set()
    struck: set[str] = set()
    for batch_id in changed:
        rows = ledger.rows_of(batch_id)
        lower.update(row.hyponym for row in rows)
        upper.update(row.hypernym for row in rows if row.kind not in _ONE_NAME)
        if Kind.NOT_A_TERM in new.batches[batch_id].kinds:
            struck.update(row.hyponym for row in rows if row.kind == Kind.NOT_A_TERM)

    # A name that now resolves differently, or is struck out, takes its children's edges along.
    named = lower | upper
    if (old.kinds | new.kinds) & ALIASES:
        named = before.spellings(named) | after.spellings(named)
    was, now = before.aliases(named), after.aliases(named)
    moved = struck | {name for name in was.keys() | now.keys() if was.get(name) != now.get(name)}
    moved |= {names[name] for names in (was, now) for name in moved if name in names}
    lower |= moved
    for view in (before, after):
        lower |= {row.hyponym for row in view.rows("hypernym", view.spellings(moved), ABOUT_PAIRS)}
    for view in (before, after):
        lower |= set(view.aliases(lower).values())
        upper |= set(view.aliases(upper).values())

    # A new or lost path above a term decides which of its extracted pairs are shortcuts.
    only_acquired = all(set(new.batches[key].kinds) <= {Kind.ACQUIRED} for key in changed)
    if any(batch.extracted for batch in new.active) and not only_acquired:
        frontier = lower
        while frontier:
            rows = after.rows("hypernym", after.spellings(frontier), (Kind.PAIR, Kind.ACCEPT))
            children = {row.hyponym for row in rows}
            frontier = children.union(after.aliases(children).values()) - lower
            lower = lower | frontier
    return lower | upper


def _difference(
    found: Found,
    wanted: dict[PairKey, Edge],
    marks: dict[str, dict[str, Any]],
    left_out: dict[PairKey, Reason],
) -> Plan:
    added, changed, removed = wanted.copy(), {}, []
    for pair in found.own_edges & added.keys():
        if pair not in found.edges and added[pair].type != "REJECTED":
            del added[pair]  # one edge a pair
    for pair, present in found.edges.items():
        edge = added.pop(pair, None)
        # What users wrote on an edge follows it, and outlives it on a RETIRED edge.
        if notes := {k: v for k, v in present.properties.items() if k not in OUR_PROPERTIES}:
            edge = edge or Edge("RETIRED", {"kb": True})
            edge = Edge(edge.type, {**notes, **edge.properties})
        if edge is None:
            removed.append(pair)
        elif edge != present:
            changed[pair] = edge
    needed = dict.fromkeys(chain(chain.from_iterable(added), marks))
    marked = {
        name: marks.get(name, {})
        for name in (*marks, *found.nodes)
        if marks.get(name, {}) != found.nodes.get(name, {})
    }
    new_nodes = [name for name in needed if name not in found.nodes]
    return Plan(found, wanted, marks, left_out, new_nodes, marked, added, changed, removed)
