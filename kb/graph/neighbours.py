"""SIMILAR_TO edges: derived from the vectors, so outside history and undo."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from kb import progress
from kb.graph.connection import Graph
from kb.graph.writes import ROWS_PER_TRANSACTION, Statement, chunks, folded, internal, transact

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

EDGES_PER_TRANSACTION = 100_000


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


def write_neighbours(graph: Graph, edges: NeighbourEdges) -> None:
    """Replace one measure's edges. A term's old and new neighbours swap in one transaction."""
    measure = edges.measure
    ((before,),) = graph.read(internal("with_neighbours"), measure=measure).rows
    terms_per_transaction = max(1, EDGES_PER_TRANSACTION // max(1, edges.indices.shape[1]))
    with progress.task("Storing neighbours", len(edges.terms)) as advance:
        for positions in chunks(range(len(edges.terms)), terms_per_transaction):
            rows = []
            for position in positions:
                kept = edges.indices[position] >= 0
                names = [edges.names[index] for index in edges.indices[position, kept].tolist()]
                rows.append(
                    (edges.terms[position], names, edges.stored_weights(position)[kept].tolist())
                )
            transact(
                graph,
                [
                    *_clear(measure, [row[0] for row in rows]),
                    ("merge_terms", {"rows": [(row[0], folded(row[0])) for row in rows if row[1]]}),
                    ("add_neighbours", {"rows": rows, "measure": measure}),
                ],
            )
            advance(len(positions))
    for gone in chunks(list(set(before).difference(edges.terms)), terms_per_transaction):
        transact(graph, _clear(measure, list(gone)))
    ((unused,),) = graph.read(internal("unused_terms")).rows
    for chunk in chunks(unused, ROWS_PER_TRANSACTION):
        transact(graph, [("drop_unused_terms", {"names": chunk})])


def _clear(measure: str, names: list[str]) -> list[Statement]:
    params = {"names": names, "measure": measure}
    return [("clear_neighbours", params), ("retire_neighbours", params)]
