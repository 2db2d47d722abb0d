"""A compound's head as its hypernym: 厚底スニーカー goes under スニーカー rather than 靴."""

import numpy as np
from scipy.special import expit, logit

from kb.acquisition.features import Candidates, reduce_rows
from kb.acquisition.scoring import Floats

# Characters, of the head and of what stands before it. One is often a mere suffix, as in 必然性.
_SHORTEST_PART = 2
# Log-odds for a head that comes first. It is nearly always true even where the taxonomy's authors
# chose another line. More would spoil the calibration on hidden terms.
_WINNING_HEAD = 0.5
# A head beats mere guesses, even in a taxonomy that holds no compound like this one.
_LEAST_CHANCE = 0.3
_NEARLY_ONE = 1 - 1e-9


def credit_heads(log_odds: Floats, candidates: Candidates) -> Floats:
    """Give each compound's head the chance that it, a parent or a grandparent of it is right.

    The head is the more specific answer, and holds whichever of its senses is meant. Hidden
    terms cannot teach this for a leaf: had one been under it, it would be no leaf. Proper names
    are left alone, since フォン・ノイマン is no kind of ノイマン.
    """
    rows, column = candidates.rows, candidates.column
    length = column("term: length")
    head_length = np.rint(column("whole head: itself") * length)
    proper = column("term: 固有名詞") + column("term: dotted") > 0
    is_head = (np.minimum(head_length, length - head_length) >= _SHORTEST_PART) & ~proper
    in_line = is_head | (column("whole head: two up") > 0)
    chances = np.minimum(expit(log_odds), _NEARLY_ONE) * in_line
    none_right = np.exp(reduce_rows(np.add, np.log1p(-chances), rows, rows[-1] + 1))
    credited = np.where(is_head, logit(np.minimum(1 - none_right[rows], _NEARLY_ONE)), log_odds)
    highest = np.full(len(none_right), -np.inf)
    np.maximum.at(highest, rows, credited)
    credited += _WINNING_HEAD * (is_head & (credited == highest[rows]))
    return np.where(is_head, np.maximum(credited, logit(_LEAST_CHANCE)), credited)
