"""The part of the graph that an export holds, and a count of all that it does not."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kb.errors import InputError
from kb.export.options import Status
from kb.graph import saved
from kb.graph.connection import Graph
from kb.loaders.names import checked_name
from kb.loaders.pairs.collector import flaw


class Edge(NamedTuple):
    hypernym: str
    hyponym: str
    status: str = Status.taxonomy
    probability: float | None = None
    score: float | None = None
    method: str | None = None
    sources: Sequence[str] = ()
    senses: Sequence[str] = ()  # the pair holds for the hyponym only in these senses

    @property
    def inherits(self) -> bool:
        """Whether what lies below the hyponym lies below the hypernym too."""
        return not self.senses and self.status in (Status.taxonomy, Status.accepted)


@dataclass
class Selection:
    edges: list[Edge]  # by hypernym, then hyponym
    aliases: dict[str, list[str]] = field(default_factory=dict)
    ids: dict[str, list[str]] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)

    def terms(self) -> list[str]:
        return sorted({name for edge in self.edges for name in edge[:2]})

    def leave_out_names(self, *, aliases: bool) -> None:
        """Count the IDs, and perhaps the aliases, for which a format has no place."""
        self.left_out["IDs, which this format cannot hold"] += sum(map(len, self.ids.values()))
        if aliases:
            count = sum(map(len, self.aliases.values()))
            self.left_out["aliases, which this format cannot hold"] += count


class Hierarchy:
    """Walks down the edges."""

    def __init__(self, edges: Sequence[Edge]) -> None:
        self.children: dict[str, list[str]] = defaultdict(list)
        self.heirs: dict[str, list[str]] = defaultdict(list)  # the children that a walk may pass
        for edge in edges:
            self.children[edge.hypernym].append(edge.hyponym)
        for edge in edges:
            if edge.inherits and edge.hyponym in self.children:
                self.heirs[edge.hypernym].append(edge.hyponym)

    def levels(self, tops: Collection[str]) -> Iterator[set[str]]:
        """The tops, then at each depth the terms whose children lie below the tops."""
        level, seen = set(tops), set(tops)
        while level:
            yield level
            level = {name for parent in level for name in self.heirs.get(parent, ())} - seen
            seen |= level


def read_graph(graph: Graph) -> Selection:
    """Every pair once, with every alias and ID."""
    edges: dict[tuple[str, str], Edge] = {}
    for hypernym, *about, hyponyms in graph.read(saved.text("internal/export_edges")).rows:
        for hyponym in hyponyms:
            edge = Edge(hypernym, hyponym, *about)
            # An edge made in Cypher may stand beside ours.
            if (known := edges.setdefault((hypernym, hyponym), edge)) is not edge:
                edges[hypernym, hyponym] = min(known, edge, key=_precedence)
    whole = Selection([edges[pair] for pair in sorted(edges)])
    for term, aliases, ids in graph.read(saved.text("internal/export_names")).rows:
        if aliases:
            whole.aliases[term] = sorted(aliases)
        if ids:
            whole.ids[term] = sorted(ids)
    return whole


def _precedence(edge: Edge) -> tuple[bool, bool, bool, str]:
    unreviewed = edge.status in (Status.acquired, Status.rejected)
    return unreviewed, not edge.inherits, not edge.sources, str(edge)


_LEFT_OUT: dict[str, str] = {
    Status.taxonomy: "pairs of the taxonomy",
    Status.accepted: "accepted pairs",
    Status.acquired: "unreviewed acquisitions",
    Status.rejected: "rejected pairs",
}


def select(
    whole: Selection, under: Sequence[str], statuses: Collection[str], min_probability: float | None
) -> Selection:
    """Apply the filters. The probability is asked only of unreviewed acquisitions."""
    inside = _subtree(whole, under) if under else None
    chosen = Selection([])
    for edge in whole.edges:
        if inside is not None and edge.hypernym not in inside:
            reason = "pairs outside the subtree"
        elif edge.status not in statuses:
            reason = _LEFT_OUT[edge.status]
        elif not _is_writable(edge.hypernym) or not _is_writable(edge.hyponym):
            reason = "pairs with a blank name or a control character"
        elif min_probability is None or edge.status != Status.acquired:
            reason = ""
        elif edge.probability is None:
            reason = "acquisitions without a probability"
        else:
            reason = "acquisitions below the probability" * (edge.probability < min_probability)
        if reason:
            chosen.left_out[reason] += 1
        else:
            chosen.edges.append(edge)
    terms = {name for edge in chosen.edges for name in edge[:2]}
    for term, aliases in whole.aliases.items():
        kept = list(filter(_is_writable, aliases)) if term in terms else []
        chosen.left_out["aliases of terms that are not exported"] += len(aliases) - len(kept)
        if kept:
            chosen.aliases[term] = kept
    chosen.ids = {term: ids for term, ids in whole.ids.items() if term in terms}
    return chosen


def _is_writable(name: str) -> bool:
    """Only Cypher can make a name that is not."""
    return bool(name.strip()) and not flaw(name)


def _subtree(whole: Selection, under: Sequence[str]) -> set[str]:
    term_of = {alias: term for term, aliases in whole.aliases.items() for alias in aliases}
    tops = {term_of.get(name, name) for name in map(checked_name, under)}
    if unknown := tops.difference(name for edge in whole.edges for name in edge[:2]):
        raise InputError(f"{min(unknown)} is not in the taxonomy. `kb search` finds near names.")
    return set().union(*Hierarchy(whole.edges).levels(tops))
