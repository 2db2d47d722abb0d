"""SIMILAR_TO edges: derived from the vectors, so outside history and undo."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from kb import progress
from kb.cluster import map_ahead
from kb.graph.batches import NEIGHBOURS_OF
from kb.graph.connection import Graph
from kb.graph.writes import ROWS_PER_TRANSACTION, Statement, chunks, folded, internal, transact

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Row = tuple[str, list[str], list[float]]  # a term, its neighbours and their weights


@dataclass(frozen=True)
class NeighbourEdges:
    """Row i holds the neighbours of terms[i], as indices into `names`, padded with -1."""

    measure: str
    terms: list[str]
    names: list[str]
    indices: "NDArray[np.int32]"
    weights: "NDArray[np.float32]"

    def __len__(self) -> int:
        return int((self.indices >= 0).sum())

    def stored_weights(self, rows: int | slice) -> "NDArray[np.float64]":
        """Rounded to the digits that mean something, so that every way of writing agrees."""
        return self.weights[rows].astype("float64").round(7)

    def row(self, position: int) -> Row:
        kept = self.indices[position] >= 0
        names = [self.names[index] for index in self.indices[position, kept].tolist()]
        return self.terms[position], names, self.stored_weights(position)[kept].tolist()


def write_neighbours(graph: Graph, edges: NeighbourEdges) -> None:
    """Replace one measure's edges; they count as stale until the caller sets their fingerprint.

    Terms whose neighbours are already right are passed over, which is also how a run resumes.
    The others swap all their edges in one transaction. Changing weights in place would be quicker,
    but Neo4j shows a commit to readers record by record, and only a new chain appears in one step.
    """
    measure = edges.measure
    graph.write(internal("set_state"), state={NEIGHBOURS_OF + measure: "unfinished"})
    size = max(1, ROWS_PER_TRANSACTION // max(1, edges.indices.shape[1]))
    groups = list(chunks(range(len(edges.terms)), size))
    with (
        progress.task("Storing neighbours", len(edges.terms)) as advance,
        ThreadPoolExecutor(1) as reader,
    ):
        changes = map_ahead(reader, partial(_changed, graph, edges), groups, 1)
        for group, rows in zip(groups, changes, strict=True):
            if rows:
                transact(graph, _swap(measure, rows))
            advance(len(group))
    ((stored,),) = graph.read(internal("with_neighbours"), measure=measure).rows
    for gone in chunks(list(set(stored).difference(edges.terms)), size):
        transact(graph, _clear(measure, list(gone)))
    ((unused,),) = graph.read(internal("unused_terms")).rows
    for chunk in chunks(unused, ROWS_PER_TRANSACTION):
        transact(graph, [("drop_unused_terms", {"names": chunk})])


def _changed(graph: Graph, edges: NeighbourEdges, positions: Sequence[int]) -> list[Row]:
    rows = list(map(edges.row, positions))
    names = [term for term, _, _ in rows]
    stored = dict(graph.read(internal("read_neighbours"), names=names, measure=edges.measure).rows)
    return [
        (term, others, weights)
        for term, others, weights in rows
        if len(stored[term]) != len(others)
        or dict(stored[term]) != dict(zip(others, weights, strict=True))
    ]


def _swap(measure: str, rows: Sequence[Row]) -> list[Statement]:
    return [
        *_clear(measure, [term for term, _, _ in rows]),
        ("merge_terms", {"rows": [(term, folded(term)) for term, others, _ in rows if others]}),
        ("add_neighbours", {"rows": rows, "measure": measure}),
    ]


def _clear(measure: str, names: list[str]) -> list[Statement]:
    params = {"names": names, "measure": measure}
    return [("clear_neighbours", params), ("retire_neighbours", params)]
