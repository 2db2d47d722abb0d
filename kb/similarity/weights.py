"""From counts (nouns by contexts) to the vectors that the measures compare."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


def reweighted(matrix: csr_array, values: NDArray[Any]) -> csr_array:
    """The same entries with other values, less those that are now zero. Shares no memory."""
    result = csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape, copy=True)
    result.eliminate_zeros()
    return result


def by_row(matrix: csr_array, row_values: NDArray[Any]) -> NDArray[Any]:
    """For each entry, the value of its row."""
    return np.repeat(row_values, np.diff(matrix.indptr))


def distributions(matrix: csr_array) -> csr_array:
    """Rows that sum to 1."""
    totals = matrix.sum(axis=1, dtype=np.float64)
    return reweighted(matrix, (matrix.data / by_row(matrix, totals)).astype(np.float32))


def unit_rows(matrix: csr_array) -> csr_array:
    """Rows of length 1, whose dot product is their cosine."""
    squares = csr_array(
        (np.square(matrix.data, dtype=np.float64), matrix.indices, matrix.indptr), matrix.shape
    )
    lengths = np.sqrt(squares.sum(axis=1))
    lengths[lengths == 0] = 1
    return reweighted(matrix, (matrix.data / by_row(matrix, lengths)).astype(np.float32))


def sets(matrix: csr_array) -> csr_array:
    """1 for each context that a noun has."""
    return reweighted(matrix, (matrix.data != 0).astype(np.float32))


def damped(counts: csr_array) -> csr_array:
    """1 + ln f (Yamada et al. 2011, section 4)."""
    return reweighted(counts, 1 + np.log(counts.data, dtype=np.float32))


def pmi(counts: csr_array, whole: csr_array | None = None) -> NDArray[np.float64]:
    """ln(f(w, v) F / f(w) f(v)) of each entry (Aizawa 2008, equation 5).

    Here and below, `whole` is the full table if `counts` is only some of its rows.
    """
    whole = counts if whole is None else whole
    nouns = counts.sum(axis=1, dtype=np.float64)
    contexts = np.bincount(whole.indices, whole.data, whole.shape[1])
    ratio: NDArray[np.float64] = counts.data * float(contexts.sum())
    ratio /= by_row(counts, nouns) * contexts[counts.indices]
    return np.log(ratio, out=ratio)


def ppmi(counts: csr_array, whole: csr_array | None = None) -> csr_array:
    """PMI where it is positive."""
    return reweighted(counts, np.maximum(pmi(counts, whole), 0).astype(np.float32))


def tfidf(counts: csr_array, whole: csr_array | None = None) -> csr_array:
    """f × ln(nouns / distinct nouns of the context) (Aizawa 2008, equation 3 and section 4.4)."""
    whole = counts if whole is None else whole
    nouns = np.count_nonzero(np.diff(whole.indptr))
    spread = np.bincount(whole.indices, minlength=counts.shape[1])[counts.indices]
    return reweighted(counts, (counts.data * np.log(nouns / spread)).astype(np.float32))


def hit_pmi(together: csr_array, sentences: int) -> csr_array:
    """ln(hit(a, b) N / hit(a) hit(b)) of nouns that share a sentence (Aizawa 2008, equation 4).

    The diagonal of `together` holds each noun's own hits. A PMI of 0 stays an entry.
    """
    hits = together.diagonal().astype(np.float64)
    ratio = together.data * float(sentences) / (by_row(together, hits) * hits[together.indices])
    values = np.log(ratio).astype(np.float32)
    return csr_array((values, together.indices, together.indptr), shape=together.shape)
