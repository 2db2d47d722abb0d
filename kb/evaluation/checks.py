"""`kb check`: the rules of the graph model, and networkx as an independent judge of the scores."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from kb.acquisition.scoring import bulk_sum, neighbour_matrix
from kb.acquisition.taxonomy import MAX_DEPTH, Taxonomy
from kb.graph import saved
from kb.graph.connection import Graph
from kb.table import Table

_TOLERANCE = 1e-5  # relative; similarities are 32-bit floats
_MADE_UP_NEIGHBOURS = 20
_METHOD_OF = {"dds": "yamada-dds", "cds": "yamada"}

Neighbour = tuple[str, float]
Scores = dict[str, float]


class Finding(NamedTuple):
    check: str
    status: str  # ok, failed, or note: for information only
    found: int
    detail: str
    examples: list[str]


class Settings(NamedTuple):
    """The parameters of equation 7."""

    k: int
    smin: float
    d: float


class Oracle:
    """The taxonomy in networkx. It shares no code with the two walks that it judges.

    Leaves, which are most terms, lie on no cycle and in the middle of no walk, so they stay out
    of the networkx graphs.
    """

    def __init__(self, edges: Iterable[tuple[str, str, bool]]) -> None:
        self.parents: dict[str, list[str]] = defaultdict(list)
        edges = list(edges)
        hypernyms = {hypernym for _, hypernym, _ in edges}
        self.inner, self.inherited = nx.DiGraph(), nx.DiGraph()
        self.inner.add_nodes_from(hypernyms)
        self.inherited.add_nodes_from(hypernyms)
        for hyponym, hypernym, qualified in edges:
            self.parents[hyponym].append(hypernym)
            if hyponym in hypernyms:
                self.inner.add_edge(hyponym, hypernym)
                if not qualified:
                    self.inherited.add_edge(hyponym, hypernym)
        self._above = lru_cache(maxsize=100_000)(self._steps_above)

    def _steps_above(self, parent: str) -> dict[str, int]:
        return dict(nx.single_source_shortest_path_length(self.inherited, parent, MAX_DEPTH - 1))

    def scores(
        self, term: str, neighbours: Iterable[Neighbour], settings: Settings
    ) -> dict[str, float]:
        """Yamada et al. 2011, equation 7, for every hypernym."""
        scores: Scores = defaultdict(float)
        for name, weight in _nearest(term, neighbours, settings):
            further: dict[str, int] = {}
            for parent in self.parents.get(name, ()):
                for hypernym, steps in self._above(parent).items():
                    further[hypernym] = min(steps, further.get(hypernym, steps))
            for hypernym, steps in further.items():
                scores[hypernym] += settings.d**steps * weight
        return dict(scores)

    def is_at_or_below(self, name: str, term: str) -> bool:
        return name == term or (
            term in self.inner and name in self.inner and nx.has_path(self.inner, name, term)
        )

    def cycles(self) -> list[str]:
        """One cycle of each group of terms that all reach each other."""
        loops = set(nx.nodes_with_selfloops(self.inner))
        found = []
        for group in nx.strongly_connected_components(self.inner):
            if len(group) > 1 or group <= loops:
                cycle = nx.find_cycle(self.inner.subgraph(group), min(group))
                found.append(" → ".join([*(lower for lower, _ in cycle), cycle[0][0]]))
        return sorted(found)

    def duplicates(self) -> list[str]:
        return [
            f"{term} → {parent} (IS_A)"
            for term, parents in self.parents.items()
            if len(set(parents)) < len(parents)
            for parent in sorted(set(parents))
            if parents.count(parent) > 1
        ]

    def redundant(self) -> list[str]:
        """The edges that a longer path implies."""
        found = []
        for term, parents in self.parents.items():
            if len(distinct := set(parents)) > 1:
                implied: dict[str, str] = {}
                for middle in sorted(distinct):
                    above = distinct & self._above(middle).keys() - {middle}
                    implied.update(dict.fromkeys(above, middle))
                found += [f"{term} → {top} (also by {middle})" for top, middle in implied.items()]
        return sorted(found)


def run_checks(
    graph: Graph,
    taxonomy: Taxonomy,
    state: Mapping[str, Any],
    current_source: str | None,
    sample: int,
    examples: int,
) -> Table:
    """Every check, one row each.

    `state` holds the tuned parameters, if there are any. `current_source` names the acquisitions
    that were made on the taxonomy and neighbours of now, whose stored scores must therefore hold.
    """
    settings = Settings(state.get("k", 60), state.get("smin", 0.0), state.get("d", 0.6))
    measure = state.get("measure", "dds")
    oracle = Oracle(_edges(graph))
    rules = graph.read(saved.text("internal/check_rules"), examples=examples)
    broken = {rule: (count, names) for rule, count, names in rules.rows}

    def finding(check: str, status: str, fix: str, listed: Sequence[str] = ()) -> Finding:
        count, names = broken.get(check, (0, []))
        if total := count + len(listed):
            return Finding(check, status, total, fix, [*listed, *names][:examples])
        return Finding(check, "ok", 0, "", [])

    cycles = oracle.cycles()
    if cycles:
        scores = Finding("scores", "note", 0, "Not compared while there is a cycle.", [])
    else:
        compared = list(_three_ways(graph, taxonomy, oracle, settings, measure, sample))
        detail = f"{len(compared):,} compared between Cypher, the bulk sum and networkx."
        if current_source and measure in _METHOD_OF:
            stored = list(_stored_scores(graph, oracle, settings, measure, current_source, sample))
            detail += f" {len(stored):,} of acquisitions recomputed." * bool(stored)
            compared += stored
        faults = [fault for fault in compared if fault]
        status = "failed" if faults else "ok"
        scores = Finding("scores", status, len(faults), detail, faults[:examples])
    findings = [
        finding("cycles", "failed", "Delete one edge of each cycle.", cycles),
        scores,
        finding("duplicates", "failed", "Keep one edge a pair.", oracle.duplicates()),
        finding("aliases", "failed", "An alias has one target, one hop away, and no is-a edge."),
        finding("rejected", "failed", "Delete the edge, or undo the rejection."),
        finding("names", "failed", "A term needs a name in NFKC, or look-ups miss it."),
        finding("redundant", "note", "A longer path implies these edges.", oracle.redundant()),
        finding("orphans", "note", "These terms have no pair, alias or neighbours."),
    ]
    return Table(Finding._fields, findings)


def bulk_scores(
    taxonomy: Taxonomy, term: str, neighbours: Iterable[Neighbour], settings: Settings
) -> Scores:
    """Equation 7 for one term, by the sparse product that bulk runs use."""
    nearest = _nearest(term, neighbours, settings._replace(smin=-math.inf))
    indices = taxonomy.rows(name for name, _ in nearest)[np.newaxis]
    weights = np.array([[weight for _, weight in nearest]])
    matrix = neighbour_matrix(indices, weights, len(taxonomy), settings.smin)
    row = bulk_sum(taxonomy, matrix, settings.d)
    names = (taxonomy.names[column] for column in row.indices)
    return dict(zip(names, row.data.tolist(), strict=True))


def _edges(graph: Graph) -> Iterator[tuple[str, str, bool]]:
    for hypernym, plain, qualified in graph.read(saved.text("internal/check_edges")).rows:
        yield from ((hyponym, hypernym, False) for hyponym in plain)
        yield from ((hyponym, hypernym, True) for hyponym in qualified)


def _nearest(term: str, neighbours: Iterable[Neighbour], settings: Settings) -> list[Neighbour]:
    kept = ((name, w) for name, w in neighbours if name != term and w >= settings.smin)
    return sorted(kept, key=lambda neighbour: (-neighbour[1], neighbour[0]))[: settings.k]


def _three_ways(
    graph: Graph, taxonomy: Taxonomy, oracle: Oracle, settings: Settings, measure: str, size: int
) -> Iterator[str | None]:
    """For each score of a sample of terms, how the three ways disagree on it, or None."""
    stored = graph.read(saved.text("internal/check_sample"), size=size, measure=measure)
    cases: list[tuple[str, list[Neighbour], list[dict[str, Any]] | None]]
    cases = [(term, neighbours, None) for term, neighbours in stored.rows]
    # Made-up neighbours fill the sample, so that a base without text is checked too.
    chance, hyponyms = random.Random(0), sorted(oracle.parents)
    for term in chance.sample(hyponyms, min(len(hyponyms), size - len(cases))):
        names = chance.sample(hyponyms, min(len(hyponyms), _MADE_UP_NEIGHBOURS))
        made_up = [(name, chance.uniform(settings.smin, 1)) for name in names]
        cases.append((term, made_up, [{"name": name, "weight": w} for name, w in made_up]))

    rejected = {row[0]: row[1] for row in graph.read(saved.text("internal/rejected")).rows}
    for term, neighbours, given in cases:
        parameters = saved.get("score").bind({"term": term, "neighbours": given})
        cypher = {row[0]: row[1] for row in graph.read(saved.text("score"), **parameters).rows}
        judged = oracle.scores(term, neighbours, settings)
        bulk = bulk_scores(taxonomy, term, neighbours, settings)
        for hypernym in sorted({*cypher, *judged, *bulk}):
            by_cypher, by_bulk, right = (way.get(hypernym, 0.0) for way in (cypher, bulk, judged))
            barred = hypernym in rejected.get(term, ()) or oracle.is_at_or_below(hypernym, term)
            if _same(by_bulk, right) and _same(by_cypher, 0.0 if barred else right):
                yield None
            else:
                yield (
                    f"{term} → {hypernym}: Cypher {by_cypher:.6g}, bulk {by_bulk:.6g}, "
                    f"networkx {right:.6g}"
                )


def _stored_scores(
    graph: Graph, oracle: Oracle, settings: Settings, measure: str, source: str, size: int
) -> Iterator[str | None]:
    """For each of a sample of equation 7's acquisitions, how its score is wrong, or None."""
    query, method = saved.text("internal/check_acquired"), _METHOD_OF[measure]
    sample = graph.read(query, method=method, measure=measure, source=source, size=size)
    longest = max(map(len, sample.column("neighbours")), default=0)
    for term, hypernym, score, neighbours in sample.rows:
        # If fewer than k a term were stored, the longest lists may lack some that voted.
        if longest >= settings.k or len(neighbours) < longest:
            right = oracle.scores(term, neighbours, settings).get(hypernym, 0.0)
            fault = f"{term} → {hypernym}: stored {score:.6g}, networkx {right:.6g}"
            yield None if _same(score, right) else fault


def _same(score: float, other: float) -> bool:
    return math.isclose(score, other, rel_tol=_TOLERANCE, abs_tol=1e-12)
