"""SIMILAR_TO edges: derived from the vectors, so outside history and undo."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from kb import progress
from kb.cluster import map_ahead
from kb.graph.batches import NEIGHBOURS_OF
from kb.graph.connection import Graph
from kb.graph.writes import ROWS_PER_TRANSACTION, chunks, folded, internal, transact

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_READING_SECONDS = 0.5  # for those who began on a term's edges before it was held
_AHEAD = 4  # groups that are held before their turn, so that no swap waits for readers

Row = tuple[str, dict[str, float]]  # a term, and the weight of each neighbour


class Swap(NamedTuple):
    term: str
    wanted: dict[str, float]
    missing: list[tuple[str, float]]  # those that have no edge yet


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
        weights = self.stored_weights(position)[kept].tolist()
        return self.terms[position], dict(zip(names, weights, strict=True))


def write_neighbours(graph: Graph, edges: NeighbourEdges) -> None:
    """Replace one measure's edges; they count as stale until the caller sets their fingerprint.

    Terms whose neighbours are already right are passed over, which is also how a run resumes.
    Neo4j shows a commit to its readers record by record. So a term first holds a copy of its old
    neighbours in one property, which the saved queries read until the swap is over.
    """
    measure = edges.measure
    graph.write(internal("set_state"), state={NEIGHBOURS_OF + measure: "unfinished"})
    ((stored, left_held),) = graph.read(internal("with_neighbours"), measure=measure).rows
    size = max(1, ROWS_PER_TRANSACTION // max(1, edges.indices.shape[1]))
    for names in chunks(left_held, size):
        graph.write(internal("release_neighbours"), names=names, measure=measure)
    gone: list[Row] = [(term, {}) for term in sorted(set(stored).difference(edges.terms))]
    groups = chain(
        ([*map(edges.row, positions)] for positions in chunks(range(len(edges.terms)), size)),
        chunks(gone, size),
    )
    with (
        progress.task("Storing neighbours", len(edges.terms) + len(gone)) as advance,
        ThreadPoolExecutor(1) as pool,
    ):
        for done, swaps, when in map_ahead(pool, partial(_hold, graph, measure), groups, _AHEAD):
            if swaps:
                time.sleep(max(0, when + _READING_SECONDS - time.monotonic()))
                _swap(graph, measure, swaps)
            advance(done)
    ((unused,),) = graph.read(internal("unused_terms")).rows
    for chunk in chunks(unused, ROWS_PER_TRANSACTION):
        transact(graph, [("drop_unused_terms", {"names": chunk})])


def _hold(graph: Graph, measure: str, rows: Sequence[Row]) -> tuple[int, list[Swap], float]:
    """Hold the terms that change. Return how many rows were looked at, the changes, and when."""
    names = [term for term, _ in rows]
    read = graph.read(internal("read_neighbours"), names=names, measure=measure)
    found = {term: dict(neighbours) for term, neighbours in read.rows}
    swaps = [
        Swap(term, wanted, [item for item in wanted.items() if item[0] not in found[term]])
        for term, wanted in rows
        if found[term] != wanted
    ]
    if names := [swap.term for swap in swaps]:
        graph.write(internal("hold_neighbours"), names=names, measure=measure)
    return len(rows), swaps, time.monotonic()


def _swap(graph: Graph, measure: str, swaps: Sequence[Swap]) -> None:
    new = [(term, missing) for term, _, missing in swaps if missing]
    transact(
        graph,
        [
            ("revise_neighbours", {"rows": [swap[:2] for swap in swaps], "measure": measure}),
            ("merge_terms", {"rows": [(term, folded(term)) for term, _ in new]}),
            ("add_neighbours", {"rows": new, "measure": measure}),
        ],
    )
    graph.write(internal("release_neighbours"), names=[s.term for s in swaps], measure=measure)
