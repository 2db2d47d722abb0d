"""Reading terms for a plan, and writing the plan to a running server."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import chain
from typing import Any, TypeVar

from kb import progress
from kb.cluster import map_ahead
from kb.graph import saved
from kb.graph.batches import Batch
from kb.graph.connection import Graph
from kb.graph.derive import Edge, PairKey
from kb.graph.plan import Found, Plan
from kb.loaders.memory import collector_paused

ROWS_PER_TRANSACTION = 20_000
_WRITERS = 2  # transactions under way at once, while a plan only adds

Item = TypeVar("Item")
Statement = tuple[str, dict[str, Any]]  # the name of an internal query, and its parameters
# A number of rows and their transaction, after which a new plan would miss nothing.
Step = tuple[int, list[Statement]]


def internal(name: str) -> str:
    return saved.text(f"internal/{name}")


def chunks(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def transact(graph: Graph, statements: Sequence[Statement]) -> None:
    """Run these statements as one transaction."""
    graph.transact([(internal(name), params) for name, params in statements])


def folded(name: str) -> str | None:
    """The key for look-ups that forgive case, where the name itself is not that key."""
    lower = name.lower()
    return None if lower == name else lower


def batch_properties(batch: Batch) -> dict[str, Any]:
    return {key: value for key, value in asdict(batch).items() if value not in ("", [])} | {
        "kb": True
    }


def read_terms(graph: Graph, names: Collection[str]) -> Found:
    found = Found()
    for chunk in chunks(list(names), ROWS_PER_TRANSACTION):
        ((terms,),) = graph.read(internal("read_terms"), names=chunk).rows
        for name, ids, not_a_term, ours, edges in terms:
            marks = (("ids", ids), ("not_a_term", not_a_term)) if ours else ()
            found.nodes[name] = {key: value for key, value in marks if value}
            for other, edge_type, properties in edges:
                if properties.get("kb") is True:
                    found.edges[name, other] = Edge(edge_type, properties)
                elif edge_type == "IS_A":
                    found.own_edges.add((name, other))
                elif edge_type == "REJECTED":
                    found.own_rejections.add((name, other))
    return found


@collector_paused()
def write_plan(graph: Graph, plan: Plan, batches: Sequence[Batch]) -> None:
    """Commit the batches and apply their plan. With no batches, finish an interrupted plan.

    A small plan shares the transaction of its Batch nodes. A large one is marked as under way in
    that transaction, so that the next command finishes it after a crash.
    """
    commit: list[Statement] = [("add_batches", {"batches": list(map(batch_properties, batches))})]
    size = ROWS_PER_TRANSACTION
    if batches and plan.size <= size:
        steps = chain(_new_terms(plan, size), _new_edges(plan, size), _other_steps(plan, size))
        transact(graph, commit + [statement for _, step in steps for statement in step])
        return
    if batches:
        transact(graph, [*commit, ("set_state", {"state": {"applying": batches[0].id}})])

    def take(step: Step) -> int:
        transact(graph, step[1])
        return step[0]

    with (
        progress.task("Writing the graph", plan.size + len(plan.new_nodes)) as advance,
        ThreadPoolExecutor(_WRITERS) as pool,
    ):
        for additions in (_new_terms(plan, size // _WRITERS), _new_edges(plan, size // _WRITERS)):
            for done in map_ahead(pool, take, additions, _WRITERS):
                advance(done)
        for step in _other_steps(plan, size):
            advance(take(step))
    transact(graph, [("set_state", {"state": {"applying": None}})])


def _new_terms(plan: Plan, size: int) -> Iterator[Step]:
    for names in chunks(plan.new_nodes, size):
        yield len(names), [("add_terms", {"rows": [(name, folded(name)) for name in names]})]


def _new_edges(plan: Plan, size: int) -> Iterator[Step]:
    for pairs in chunks(list(plan.added), size):
        yield len(pairs), [_add_edges(pairs, plan.added)]


def _other_steps(plan: Plan, size: int) -> Iterator[Step]:
    for pairs in chunks(list(plan.changed), size):
        yield len(pairs), [("remove_edges", {"rows": pairs}), _add_edges(pairs, plan.changed)]
    for marks in chunks(list(plan.marked_nodes.items()), size):
        names = [name for name, _ in marks]
        yield len(marks), [("mark_terms", {"rows": marks}), ("drop_unused_terms", {"names": names})]
    for pairs in chunks(plan.removed, size):
        names = list({name for pair in pairs for name in pair})
        yield (
            len(pairs),
            [("remove_edges", {"rows": pairs}), ("drop_unused_terms", {"names": names})],
        )


def _add_edges(pairs: Sequence[PairKey], edges: Mapping[PairKey, Edge]) -> Statement:
    # The pairs of a pair file share one Edge object: send it once, and find each hypernym once.
    groups: dict[int, tuple[str, Mapping[str, Any], dict[str, list[str]]]] = {}
    for pair in pairs:
        edge = edges[pair]
        if id(edge) not in groups:
            groups[id(edge)] = *edge, defaultdict(list)
        groups[id(edge)][2][pair[1]].append(pair[0])
    rows = [(kind, values, list(below.items())) for kind, values, below in groups.values()]
    return "add_edges", {"rows": rows}
