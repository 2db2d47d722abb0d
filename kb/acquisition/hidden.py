"""Taxonomy terms that stand in for new ones, so that tuning and training need no labels."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kb.acquisition.taxonomy import Rows, Taxonomy, with_values

FOLDS = 10


class Fold(NamedTuple):
    """Hidden terms, the taxonomy without them, and the steps (1 or 2) to their right answers."""

    terms: list[str]
    taxonomy: Taxonomy
    right: csr_array


def leaves(taxonomy: Taxonomy) -> Rows:
    """The terms to hide, in a random order that is the same on every run.

    Like a new term, each has nothing below it. A new term seldom has several senses either, and
    a term with several parents is easier to get right, so those are left out unless they are the
    majority. Edges of qualified titles do not count: the text seldom means that sense.
    """
    parents = np.diff(taxonomy.inherited.indptr) * (taxonomy.child_count == 0)
    chosen = parents == 1 if (parents == 1).sum() >= (parents > 1).sum() else parents > 0
    return shuffled(np.flatnonzero(chosen))


def shuffled(rows: Rows) -> Rows:
    return np.random.default_rng(0).permutation(rows)


def folds(taxonomy: Taxonomy, rows: Rows, count: int = FOLDS) -> Iterator[Fold]:
    """Hide the terms a part at a time. Parents and grandparents are right.

    A hypernym that hiding leaves without an edge is gone, and so is a term with no answer left.
    """
    for start in range(count):
        part = rows[start::count]
        rest = taxonomy.hide(taxonomy.names[row] for row in part)
        steps = taxonomy.steps(part, limit=2)
        right = with_values(steps, steps.data * rest.present[steps.indices])
        right.eliminate_zeros()
        answerable = np.flatnonzero(np.diff(right.indptr))
        if len(answerable):
            yield Fold([taxonomy.names[row] for row in part[answerable]], rest, right[answerable])
