"""SIMILAR_TO edges: derived from the vectors, so outside history and undo."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from kb import progress
from kb.graph.batches import NEIGHBOURS_OF, digest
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

    def row(self, position: int) -> tuple[str, list[str], list[float]]:
        """One term, its neighbours and their weights."""
        kept = self.indices[position] >= 0
        names = [self.names[index] for index in self.indices[position, kept].tolist()]
        return self.terms[position], names, self.stored_weights(position)[kept].tolist()

    def digest(self) -> str:
        arrays = (self.indices, self.weights)
        return digest(self.terms, self.names, [sha256(a.tobytes()).hexdigest() for a in arrays])


def write_neighbours(graph: Graph, edges: NeighbourEdges, state: Mapping[str, Any]) -> None:
    """Replace one measure's edges. A term's old and new neighbours swap in one transaction.

    Each transaction also records how far it got, in place of the measure's fingerprint in `state`.
    So the neighbours count as stale until the caller sets that, and a later run goes on from there.
    """
    measure, key, mark = edges.measure, NEIGHBOURS_OF + edges.measure, f"storing {edges.digest()} "
    reached = state.get(key, "")
    first = int(reached.removeprefix(mark)) if reached.startswith(mark) else 0
    if first:
        progress.log.info(f"Going on after the {first:,} terms whose neighbours are stored.")
    else:
        graph.write(internal("set_state"), state={key: f"{mark}0"})
    size = max(1, EDGES_PER_TRANSACTION // max(1, edges.indices.shape[1]))

    def swap(positions: Sequence[int]) -> list[Statement]:
        rows = [edges.row(position) for position in positions]
        return [
            ("set_state", {"state": {key: f"{mark}{positions[-1] + 1}"}}),
            *_clear(measure, [row[0] for row in rows]),
            ("merge_terms", {"rows": [(row[0], folded(row[0])) for row in rows if row[1]]}),
            ("add_neighbours", {"rows": rows, "measure": measure}),
        ]

    with progress.task("Storing neighbours", len(edges.terms) - first) as advance:
        for positions in chunks(range(first, len(edges.terms)), size):
            transact(graph, swap(positions))
            advance(len(positions))
    ((stored,),) = graph.read(internal("with_neighbours"), measure=measure).rows
    for gone in chunks(list(set(stored).difference(edges.terms)), size):
        transact(graph, _clear(measure, list(gone)))
    ((unused,),) = graph.read(internal("unused_terms")).rows
    for chunk in chunks(unused, ROWS_PER_TRANSACTION):
        transact(graph, [("drop_unused_terms", {"names": chunk})])


def _clear(measure: str, names: list[str]) -> list[Statement]:
    params = {"names": names, "measure": measure}
    return [("clear_neighbours", params), ("retire_neighbours", params)]
