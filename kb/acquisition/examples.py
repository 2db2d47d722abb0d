"""The ranker's examples: terms hidden from the taxonomy, described as if they were new."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kb.acquisition import hidden
from kb.acquisition.evidence import Gatherer, Sources
from kb.acquisition.features import Candidates, Describer
from kb.acquisition.scoring import Floats, values_at
from kb.acquisition.taxonomy import Rows, Taxonomy, with_values
from kb.acquisition.usage import Usage
from kb.progress import task

MAX_EXAMPLES = 20_000
MIN_EXAMPLES = 300
# Most targets are in the corpus, so most examples are. The rest teach what spelling alone can do.
_SHARE_IN_CORPUS = 0.85


class Examples(NamedTuple):
    terms: list[str]
    candidates: Candidates
    right: Floats  # for each candidate, the chance that it is a parent or a grandparent
    is_parent: NDArray[np.bool_]
    weights: Floats  # for each term, how much it counts in calibration


def choose(usage: Usage, taxonomy: Taxonomy) -> Rows:
    """The leaves to hide, in random order."""
    leaves = hidden.leaves(taxonomy)
    seen = usage.mentions(usage.name_rows[leaves]) > 0
    wanted = max(int(MAX_EXAMPLES * _SHARE_IN_CORPUS), MAX_EXAMPLES - int((~seen).sum()))
    return hidden.shuffled(np.concatenate([leaves[seen][:wanted], leaves[~seen]])[:MAX_EXAMPLES])


def make_examples(sources: Sources, taxonomy: Taxonomy, rows: Rows) -> Examples | None:
    """Describe each fold against the taxonomy without it: no feature can see a term's own edges.

    None if there are too few to learn from.
    """
    terms: list[str] = []
    parts, right, is_parent = [], [], []
    with task("Describing hidden terms", hidden.FOLDS) as advance:
        for fold in hidden.folds(taxonomy, rows):
            gatherer = Gatherer(sources, fold.taxonomy)
            nothing = csr_array(fold.right.shape)
            part = Describer(gatherer).describe(gatherer.gather(fold.terms), nothing)
            chances = _chances(taxonomy, taxonomy.rows(fold.terms))
            right.append(values_at(chances, part.rows, part.hypernyms))
            is_parent.append(values_at(fold.right, part.rows, part.hypernyms) == 1)
            parts.append(part._replace(rows=part.rows + len(terms)))
            terms += fold.terms
            advance(1)
    if (
        len(terms) < MIN_EXAMPLES
        or sum(np.count_nonzero(part) for part in right) < MIN_EXAMPLES / 3
    ):
        return None
    seen = sources.usage.rows(terms) >= 0
    # Where few leaves are in the corpus, the others must not outvote them.
    outvoting = (
        (~seen).sum() * _SHARE_IN_CORPUS / (max(seen.sum(), MIN_EXAMPLES) * (1 - _SHARE_IN_CORPUS))
    )
    weights = np.where(seen, 1, 1 / max(1, outvoting))
    row_parts, hypernyms, features, names = zip(*parts, strict=True)
    joined = Candidates(
        np.concatenate(row_parts), np.concatenate(hypernyms), np.concatenate(features), names[0]
    )
    return Examples(terms, joined, np.concatenate(right), np.concatenate(is_parent), weights)


def _chances(taxonomy: Taxonomy, rows: Rows) -> csr_array:
    """1 for a parent. The m parents of a parent may be m senses of it, so each gets 1 / m.

    0 for the edge of a qualified title, or the ranker would learn to call rivers books.
    """
    parents = taxonomy.inherited[rows].astype(np.float64)
    shared = with_values(parents, 1 / np.maximum(taxonomy.parent_count[parents.indices], 1))
    chances = parents + shared @ taxonomy.inherited
    return with_values(chances, np.minimum(chances.data, 1))
