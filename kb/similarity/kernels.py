"""The compiled loops of the top-k engine.

Every measure is a sum over the coordinates that two vectors share, so one walk over an inverted
index scores a query against all candidates. Indices are unsigned where that spares numba its
check for negative ones.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]

DOT, JENSEN_SHANNON, JACCARD, SIMPSON = range(4)

# Scores are laid out as this many rows, whose column maxima tell where the best ones can be.
FOLDS = 16
LOW_BITS = 0xFFFFFFFF

compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})


@compiled
def _x_log2_x(x: np.float32) -> np.float32:
    """x log₂ x to single precision. Unlike a call of log2, this compiles to vector instructions."""
    bits = np.float32(x).view(np.int32)
    exponent = np.int32(bits - np.int32(0x3F3504F3)) >> np.int32(23)
    mantissa = np.int32(bits - (exponent << np.int32(23))).view(np.float32)  # from √½ to √2
    z = (mantissa - np.float32(1)) / (mantissa + np.float32(1))
    z2 = z * z
    # log₂ m = 2 artanh(z) / ln 2, by its power series.
    series = np.float32(0.5770780164) + z2 * np.float32(0.4121985831)
    series = np.float32(2.8853900818) + z2 * (np.float32(0.9617966939) + z2 * series)
    return np.float32(x * (np.float32(np.int32(exponent)) + z * series))


@compiled
def x_log2_x(values: Array) -> Array:
    """x log₂ x of each value."""
    result = np.empty_like(values)
    for i in range(len(values)):
        result[i] = _x_log2_x(values[i])
    return result


@compiled
def _cutoff(values: Array, fewest: int, most: int) -> int:
    """A positive bound that at least `fewest` values reach, and at most `most` if ties allow."""
    low, high = 1, 0
    for i in range(len(values)):
        high = max(high, values[i])
    while low < high:
        middle = values.dtype.type(high - (high - low) // 2)
        reached = np.int32(0)
        for i in range(len(values)):
            reached = np.int32(reached + np.int32(values[i] >= middle))
        if reached < fewest:
            high = middle - 1
        else:
            low = middle
            if reached <= most:
                break
    return low


@compiled
def _select(scores: Array, maxima: Array, found: Array, best: Array) -> None:
    """Put the highest positive scores in `best`, unordered, as keys: score, then lower index.

    Positive floats order as their bits do. The k-th highest column maximum is a lower bound of
    the k-th highest score, so only about k columns need a second look.
    """
    k, width = len(best), len(maxima)
    bits = scores.view(np.int32)
    for column in range(width):
        maxima[column] = 0
    for fold in range(FOLDS):
        row = bits[fold * width : (fold + 1) * width]
        for column in range(width):
            maxima[column] = max(maxima[column], row[column])
    bound = _cutoff(maxima, k, k + k // 4)
    count = 0
    for column in range(width):
        if maxima[column] >= bound:
            for fold in range(FOLDS):
                index = fold * width + column
                score = bits[np.uint64(index)]
                found[np.uint64(count)] = (np.int64(score) << 32) | (LOW_BITS - index)
                count += score >= bound
    bound = _cutoff(found[:count], k, k) if count > k else 1
    kept = 0
    for key in found[:count]:
        if key >= bound:
            best[kept] = key
            kept += 1


@compiled
def _add_jensen_shannon(
    p: np.float32, members: Array, values: Array, entropies: Array, terms: Array, scores: Array
) -> None:
    """Add ½[(p+q)log₂(p+q) − p log₂ p − q log₂ q], a shared coordinate's part of 1 − JS."""
    own = _x_log2_x(p)
    for i in range(len(values)):
        terms[i] = np.float32(0.5) * (_x_log2_x(p + values[i]) - (own + entropies[i]))
    for i in range(len(members)):
        scores[members[i]] += terms[i]


@compiled
def search(
    queries: tuple[Array, Array, Array],
    postings: tuple[Array, Array, Array],
    entropies: Array,
    sizes: Array,
    formula: int,
    exclude: Array,
    best: Array,
) -> None:
    """Fill each row of `best` with the keys of one query's nearest candidates."""
    query_starts, coordinates, weights = queries
    starts, members, values = postings
    width = len(sizes) // FOLDS + 1
    scores = np.zeros(width * FOLDS, np.float32)
    terms = np.empty(len(sizes), np.float32)
    maxima = np.empty(width, np.int32)
    found = np.empty(len(scores) + 1, np.int64)
    for query in range(len(best)):
        first, last = query_starts[query], query_starts[query + 1]
        if first == last:
            continue
        for entry in range(first, last):
            start, stop = starts[coordinates[entry]], starts[coordinates[entry] + 1]
            weight, holders, held = weights[entry], members[start:stop], values[start:stop]
            if formula == JENSEN_SHANNON:
                _add_jensen_shannon(weight, holders, held, entropies[start:stop], terms, scores)
            else:
                for i in range(len(holders)):
                    scores[holders[i]] += weight * held[i]
        size = np.float32(last - first)
        if formula == JACCARD:
            for i in range(len(sizes)):
                scores[i] /= size + sizes[i] - scores[i]
        elif formula == SIMPSON:
            for i in range(len(sizes)):
                scores[i] /= max(min(size, sizes[i]), np.float32(1))
        if exclude[query] >= 0:
            scores[exclude[query]] = 0
        _select(scores, maxima, found, best[query])
        for i in range(len(scores)):
            scores[i] = 0


@compiled
def select_rows(products: Array, exclude: Array, best: Array) -> None:
    """Fill each row of `best` with the keys of the highest scores in that row of `products`."""
    width = products.shape[1] // FOLDS + 1
    scores = np.zeros(width * FOLDS, np.float32)
    maxima = np.empty(width, np.int32)
    found = np.empty(len(scores) + 1, np.int64)
    for query in range(len(best)):
        row = products[query]
        for i in range(len(row)):
            scores[i] = row[i]
        if exclude[query] >= 0:
            scores[exclude[query]] = 0
        _select(scores, maxima, found, best[query])


@compiled
def compare(
    vectors: tuple[Array, Array, Array], left: Array, right: Array, formula: int, result: Array
) -> None:
    """Fill `result` with the similarity of each pair of rows, whose coordinates are sorted."""
    starts, coordinates, values = vectors
    for pair in range(len(result)):
        short, long = left[pair], right[pair]
        if starts[short + 1] - starts[short] > starts[long + 1] - starts[long]:
            short, long = long, short
        position, end = starts[long], starts[long + 1]
        fewer, more = starts[short + 1] - starts[short], end - position
        total = 0.0
        for entry in range(starts[short], starts[short + 1]):
            wanted, step = coordinates[entry], 1
            # Gallop: a rare noun is often compared with one that has thousands of contexts.
            while position < end and coordinates[position] < wanted:
                if position + step < end and coordinates[position + step] <= wanted:
                    position += step
                    step *= 2
                elif step > 1:
                    step //= 2
                else:
                    position += 1
            if position < end and coordinates[position] == wanted:
                p, q = np.float64(values[entry]), np.float64(values[position])
                if formula == JENSEN_SHANNON:
                    total += 0.5 * (p * np.log2(1 + q / p) + q * np.log2(1 + p / q))
                else:
                    total += p * q
        if total and formula == JACCARD:
            total /= fewer + more - total
        elif total and formula == SIMPSON:
            total /= fewer
        result[pair] = total
