"""Noise reduction (Aizawa 2008, sections 2.3 and 4.1): counts in, fewer counts out."""

import numpy as np
from scipy.sparse import csr_array

from kb.similarity.weights import pmi, reweighted


def drop_rare(counts: csr_array, least: float) -> csr_array:
    """Keep the pairs that were seen at least `least` times."""
    return reweighted(counts, counts.data * (counts.data >= least))


def filter_by_pmi(counts: csr_array, beta: float) -> csr_array:
    """Drop the pairs whose PMI, in natural logarithms, is below β (equation 5)."""
    return reweighted(counts, counts.data * (pmi(counts) >= beta))


def sample(counts: csr_array, most: float, seed: int = 0) -> csr_array:
    """Keep at most `most` occurrences of each noun, drawn at random without replacement."""
    random = np.random.default_rng(seed)
    values = counts.data.astype(np.int64)
    for noun in np.flatnonzero(counts.sum(axis=1) > most):
        row = values[counts.indptr[noun] : counts.indptr[noun + 1]]
        ends = np.cumsum(row)
        drawn = random.choice(ends[-1], int(most), replace=False, shuffle=False)
        row[:] = np.bincount(np.searchsorted(ends, drawn, side="right"), minlength=len(row))
    return reweighted(counts, values)


def reduce_noise(counts: csr_array, noise: str) -> csr_array:
    """Apply a setting as a `Space` spells it: none, rare=2, filter=2 or sample=1000."""
    if noise == "none":
        return counts
    method, _, level = noise.partition("=")
    if method == "sample":
        return sample(counts, float(level))
    return {"rare": drop_rare, "filter": filter_by_pmi}[method](counts, float(level))
