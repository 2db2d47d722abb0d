"""The grid search of Yamada et al. 2011, section 6.3, in one pass over the neighbours."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kb.acquisition.methods import Parameters
from kb.acquisition.scoring import Floats, decayed
from kb.acquisition.taxonomy import Rows, Taxonomy

# The paper's grid, extended downwards: a smaller corpus has fewer and weaker good neighbours.
K_GRID = (1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 60, 80, *range(100, 1001, 100))
SMIN_GRID = tuple(step / 20 for step in range(21))
D_GRID = tuple(step / 20 for step in range(21))
MIN_CHILDREN_GRID = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200)


@njit(cache=True, nogil=True)
def _leaders(
    neighbours: Rows, weights: Floats, starts: Rows, above: Rows, decay: Floats, size: int
) -> Rows:
    """For each term and each j, the hypernym that its first j neighbours put first, or -1."""
    leaders = np.full((len(neighbours), neighbours.shape[1] + 1), -1, np.int32)
    score = np.zeros(size)
    for term in range(len(neighbours)):
        score[:] = 0.0
        leader, lead = -1, 0.0
        for j, neighbour in enumerate(neighbours[term]):
            if neighbour >= 0:
                for edge in range(starts[neighbour], starts[neighbour + 1]):
                    hypernym = above[edge]
                    total = score[hypernym] + decay[edge] * weights[term, j]
                    score[hypernym] = total
                    # Sums only grow, so the leader can lose only to the one that just grew.
                    if total > lead or (total == lead and hypernym < leader):
                        leader, lead = hypernym, total
            leaders[term, j + 1] = leader
    return leaders


def hit_grid(
    taxonomy: Taxonomy, indices: Rows, weights: Floats, right: csr_array, ds: Sequence[float]
) -> Floats:
    """How many terms get one of their `right` answers, at every d x K_GRID x SMIN_GRID."""
    used, local = np.unique(np.maximum(indices, 0), return_inverse=True)
    local = np.where(indices >= 0, local.reshape(indices.shape), -1)
    steps = taxonomy.steps(used)
    hypernyms, above = np.unique(steps.indices, return_inverse=True)
    # One more column, always false, for the leader -1.
    is_right: NDArray[np.bool_] = np.pad(right[:, hypernyms].toarray() > 0, ((0, 0), (0, 1)))
    weights = weights.astype(np.float64)
    passing = np.stack([((weights >= smin) & (indices >= 0)).sum(1) for smin in SMIN_GRID], 1)
    taken = np.minimum(np.array(K_GRID)[:, None], passing[:, None, :])
    terms = np.arange(len(indices))[:, None, None]
    grid = np.zeros((len(ds), len(K_GRID), len(SMIN_GRID)))
    for position, d in enumerate(ds):
        decay = decayed(steps, d).data
        leaders = _leaders(local, weights, steps.indptr, above, decay, len(hypernyms))
        grid[position] = is_right[terms, leaders[terms, taken]].sum(axis=0)
    return grid


def best_point(grid: Floats, ds: Sequence[float], near: Parameters) -> Parameters:
    """The grid's best point. Small taxonomies tie at many: take the one closest to `near`."""
    points = [
        Parameters(near.space, K_GRID[k], SMIN_GRID[smin], ds[d])
        for d, k, smin in np.argwhere(grid == grid.max())
    ]
    return min(points, key=lambda p: (p.smin, abs(p.d - near.d), abs(p.k - near.k)))
