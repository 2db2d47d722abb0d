"""Leaves as hypernyms: 厚底スニーカー goes under スニーカー, though nothing is there yet."""

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array

from kb.acquisition import spelling
from kb.acquisition.evidence import Evidence
from kb.acquisition.scoring import best, without
from kb.acquisition.taxonomy import Taxonomy, row_of_each

_SHORTEST_PART = 2  # characters, of the head and of what stands before it


def prefer_leaf_heads(
    scores: csr_array, evidence: Evidence, taxonomy: Taxonomy, barred: csr_array
) -> csr_array:
    """Put a compound's head, where it is a leaf, just above the likeliest of its parents.

    Hidden terms cannot teach this: had one been under its head, the head would be no leaf.
    A proper name is left alone, since フォン・ノイマン is no kind of ノイマン.
    """
    links = without(evidence.linked["whole head"], barred)
    rows, heads = row_of_each(links), links.indices
    lengths = np.asarray(pc.utf8_length(evidence.analysis["name"]))[rows]
    head_lengths = np.rint(links.data * lengths)
    proper = np.asarray(pc.match_substring(spelling.last(evidence.analysis, "tags"), "固有名詞"))
    dotted = np.asarray(pc.match_substring_regex(evidence.analysis["name"], "[・= ]"))
    chosen = (
        (taxonomy.child_count[heads] == 0)
        & (np.minimum(head_lengths, lengths - head_lengths) >= _SHORTEST_PART)
        & ~(proper | dotted)[rows]
    )
    rows, heads = rows[chosen], heads[chosen]
    at, _, likeliest = best(scores[rows].multiply(taxonomy.inherited[heads]).tocsr(), 1)
    raised = csr_array((np.nextafter(likeliest, 1), (rows[at], heads[at])), shape=scores.shape)
    return scores.maximum(raised)
