"""The six methods of Yamada et al. 2011 (sections 5 and 6.2), and the tuning of each."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from kb.acquisition import hidden
from kb.acquisition.methods import EQUATION_7, UNTUNED, Parameters
from kb.acquisition.scoring import Floats, best, bulk_sum, neighbour_matrix, values_at
from kb.acquisition.taxonomy import Taxonomy
from kb.acquisition.usage import Usage, pick_rows, renumbered
from kb.similarity.topk import top_k

TUNING_TERMS = 4000
_WELL_ATTESTED = 5  # distinct contexts
ENOUGH_TO_TUNE = 500
MIN_CONTEXTS_GRID = (1, 3, 6, 12, 25, 50, 100, 200)


def score(
    method: str,
    parameters: Parameters,
    usage: Usage,
    taxonomy: Taxonomy,
    terms: Sequence[str],
    top: int,
    min_contexts: int = 1,
) -> tuple[csr_array, csr_array | None]:
    """Terms x taxonomy: the scores (at least the `top` best), and the neighbours that gave them."""
    space, k, smin, d = parameters
    if method == "nearest-hypernym":
        found = usage.nearest(terms, np.flatnonzero(taxonomy.child_count), space, top)
        return neighbour_matrix(*found, len(taxonomy)), None
    if method == "nearest-children":
        return _nearest_children(usage, taxonomy, terms, k, top), None
    # nearest-hyponym is equation 7 with k = 1 and d = 0.
    found = usage.neighbours(terms, taxonomy, space, k, min_contexts)
    neighbours = neighbour_matrix(*found, len(taxonomy), smin)
    return bulk_sum(taxonomy, neighbours, d), neighbours


def _nearest_children(
    usage: Usage, taxonomy: Taxonomy, terms: Sequence[str], least: int, top: int
) -> csr_array:
    """Equation 8: compare with the mean P(class | child), each child weighted by its frequency."""
    classes = usage.vectors("cds").matrix
    members = pick_rows(classes, usage.name_rows)
    children = taxonomy.parents.T.tocsr()
    hypernyms = np.flatnonzero(children @ np.sign(np.diff(members.indptr)) >= least)
    if not len(hypernyms):
        return csr_array((len(terms), len(taxonomy)))
    # The search scales each row to sum to 1, which is the equation's denominator.
    sums = children[hypernyms].multiply(usage.mentions(usage.name_rows)).tocsr() @ members
    found = top_k(pick_rows(classes, usage.rows(terms)), sums, top, "jensen-shannon")
    return neighbour_matrix(*renumbered(found, hypernyms), len(taxonomy))


def tuning_folds(usage: Usage, taxonomy: Taxonomy) -> list[hidden.Fold]:
    """Hidden terms that, like targets, have several contexts; any with one if those are few."""
    leaves = hidden.leaves(taxonomy)
    contexts = usage.sizes("dds", usage.name_rows[leaves])
    least = _WELL_ATTESTED if (contexts >= _WELL_ATTESTED).sum() >= ENOUGH_TO_TUNE else 1
    return list(hidden.folds(taxonomy, leaves[contexts >= least][:TUNING_TERMS]))


def _hit_grid(
    usage: Usage,
    folds: Sequence[hidden.Fold],
    space: str,
    k: int,
    ds: Sequence[float],
    min_contexts: int,
) -> Floats:
    from kb.acquisition.tuning import hit_grid

    grids = [
        hit_grid(
            fold.taxonomy,
            *usage.neighbours(fold.terms, fold.taxonomy, space, k, min_contexts),
            fold.right,
            ds,
        )
        for fold in folds
    ]
    return np.asarray(np.sum(grids, axis=0))


def tune_min_contexts(space: str, usage: Usage, folds: Sequence[hidden.Fold]) -> int:
    """How many distinct contexts a hyponym needs to serve as a neighbour, by a coarse search.

    The paper too used only the hyponyms with the most contexts (section 6.1): a rare one is near
    any term that shares its one or two.
    """
    if sum(len(fold.terms) for fold in folds) < ENOUGH_TO_TUNE:
        return 1
    return max(
        MIN_CONTEXTS_GRID,
        key=lambda least: _hit_grid(usage, folds, space, 100, (0.2, 0.4, 0.7), least).max(),
    )


def tune(
    method: str, usage: Usage, folds: Sequence[hidden.Fold], min_contexts: int
) -> tuple[Parameters, float | None]:
    """The method's best parameters on the hidden terms, and its P@1 there."""
    from kb.acquisition import tuning

    start = UNTUNED[method]
    total = sum(len(fold.terms) for fold in folds)
    if not total:
        return start, None
    if method in EQUATION_7:
        ds = (0.0,) if method == "yamada-parents" else tuning.D_GRID
        grid = _hit_grid(usage, folds, start.space, max(tuning.K_GRID), ds, min_contexts)
        return tuning.best_point(grid, ds, start), float(grid.max() / total)

    def hits(k: int, fold: hidden.Fold) -> int:
        scores, _ = score(
            method, start._replace(k=k), usage, fold.taxonomy, fold.terms, 1, min_contexts
        )
        # nearest-hyponym gives all the neighbour's parents, and is right if any one is.
        rows, columns, _ = best(scores, len(fold.taxonomy) if method == "nearest-hyponym" else 1)
        return len(np.unique(rows[values_at(fold.right, rows, columns) > 0]))

    ks = tuning.MIN_CHILDREN_GRID if method == "nearest-children" else (start.k,)
    tried = {k: sum(hits(k, fold) for fold in folds) for k in ks}
    k = max(ks, key=tried.__getitem__)
    return start._replace(k=k), tried[k] / total
