"""Equation 7 of Yamada et al. 2011 for many terms at once, as one sparse product."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kb.acquisition.taxonomy import Rows, Taxonomy, row_of_each, with_values

Floats = NDArray[np.floating]


def neighbour_matrix(indices: Rows, weights: Floats, size: int, smin: float = 0.0) -> csr_array:
    """Neighbour lists, padded with -1, as a terms x taxonomy matrix without those below smin."""
    weights = weights.astype(np.float64)
    keep = (indices >= 0) & (weights >= smin)
    ends = np.concatenate([[0], np.cumsum(keep.sum(axis=1))])
    return csr_array((weights[keep], indices[keep], ends), shape=(len(indices), size))


def decayed(steps: csr_array, d: float) -> csr_array:
    """d^(r-1) for each walk of r steps, with 0^0 = 1."""
    return with_values(steps, d ** (steps.data - 1.0))


def bulk_sum(taxonomy: Taxonomy, neighbours: csr_array, d: float) -> csr_array:
    """Yamada et al. 2011, equation 7: score(h) = Σ d^(r-1) × similarity over neighbours below h.

    `neighbours` and the result are terms x taxonomy. r is the shortest walk, so a neighbour
    counts once for each hypernym.
    """
    used, columns = np.unique(neighbours.indices, return_inverse=True)
    shape = (neighbours.shape[0], len(used))
    narrow = csr_array((neighbours.data, columns, neighbours.indptr), shape=shape)
    return narrow @ decayed(taxonomy.steps(used), d)


def best(scores: csr_array, top: int) -> tuple[Rows, Rows, Floats]:
    """Row, column and value of the `top` highest positive values of each row, best first.

    Ties go to the lower column, which is the earlier name.
    """
    rows = row_of_each(scores)
    order = np.lexsort((scores.indices, -scores.data, rows))
    rank = np.arange(scores.nnz) - scores.indptr[rows]
    order = order[(rank < top) & (scores.data[order] > 0)]
    return rows[order], scores.indices[order], scores.data[order]


def without(scores: csr_array, barred: csr_array) -> csr_array:
    """The scores less the entries that `barred` holds."""
    return scores - scores.multiply(barred) if barred.nnz else scores


def values_at(matrix: csr_array, rows: Rows, columns: Rows) -> Floats:
    """matrix[row, column] for each pair."""
    if not len(rows):
        return np.zeros(0)
    matrix.sum_duplicates()  # sorts, which allows a binary search
    return np.asarray(matrix[rows, columns])


def supporters(
    taxonomy: Taxonomy,
    neighbours: csr_array | None,
    d: float,
    rows: Rows,
    hypernyms: Rows,
    top: int,
) -> list[list[str]]:
    """For each (row of `neighbours`, hypernym), the neighbours that add most to its sum."""
    names: list[list[str]] = [[] for _ in rows]
    if neighbours is not None:
        shares = neighbours[rows]
        used, local = np.unique(shares.indices, return_inverse=True)
        decay = values_at(decayed(taxonomy.steps(used), d), local, hypernyms[row_of_each(shares)])
        for pair, neighbour, _ in zip(
            *best(with_values(shares, shares.data * decay), top), strict=True
        ):
            names[pair].append(taxonomy.names[neighbour])
    return names
