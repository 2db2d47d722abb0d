"""Exact nearest neighbours under every measure."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, issparse

from kb.similarity import kernels, weights
from kb.similarity.threads import map_threads, slices

Formula = Literal["cosine", "dot", "jensen-shannon", "jaccard", "simpson"]

# For each formula: its code in the kernels, and how it wants its rows scaled.
_FORMULAS: dict[Formula, tuple[int, Callable[[csr_array], csr_array]]] = {
    "cosine": (kernels.DOT, weights.unit_rows),
    "dot": (kernels.DOT, lambda rows: rows),
    "jensen-shannon": (kernels.JENSEN_SHANNON, weights.distributions),
    "jaccard": (kernels.JACCARD, weights.sets),
    "simpson": (kernels.SIMPSON, weights.sets),
}
_QUERIES_PER_TASK = 256
_PAIRS_PER_TASK = 20_000
_DENSE_SCORES = 1 << 25  # held at once: 128 MB


class Neighbours(NamedTuple):
    """A row for each query, best first. Only positive similarities count; -1 and 0 pad the rest."""

    indices: NDArray[np.int32]
    weights: NDArray[np.float32]

    @classmethod
    def unfilled(cls, queries: int, k: int) -> "Neighbours":
        if k < 1:
            raise ValueError("k must be at least 1.")
        return cls(np.empty((queries, k), np.int32), np.empty((queries, k), np.float32))


def invert(candidates: csr_array, formula: Formula) -> dict[str, NDArray[Any]]:
    """What an `Index` holds. Rows must be scaled as the formula wants."""
    starts, members, values = kernel_arrays(candidates.tocsc())
    sizes = np.diff(candidates.indptr).astype(np.float32)
    arrays = {"starts": starts, "members": members, "values": values, "sizes": sizes}
    if formula == "jensen-shannon":
        arrays["entropies"] = kernels.x_log2_x(values)
    return arrays


class Index:
    """Candidates, inverted once for many searches."""

    def __init__(self, inverted: dict[str, NDArray[Any]], formula: Formula) -> None:
        self._formula = formula
        self._sizes = inverted["sizes"]
        self._postings = inverted["starts"], inverted["members"], inverted["values"]
        self._entropies = inverted.get("entropies", inverted["values"])
        self._shape = len(self._sizes), len(inverted["starts"]) - 1

    @classmethod
    def of(cls, candidates: csr_array, formula: Formula) -> "Index":
        return cls(invert(candidates, formula), formula)

    def search(self, queries: csr_array, k: int, exclude: ArrayLike | None = None) -> Neighbours:
        """The k nearest candidates of each query, ties by lower index."""
        if queries.shape[1] != self._shape[1]:
            raise ValueError("Queries and candidates must have the same columns.")
        starts, coordinates, values = kernel_arrays(queries)
        barred = _barred(exclude, queries.shape[0], self._shape[0])
        result = Neighbours.unfilled(queries.shape[0], k)
        code = _FORMULAS[self._formula][0]

        def run(part: slice) -> None:
            keys = np.zeros(result.indices[part].shape, np.int64)
            rows = starts[part.start : part.stop + 1], coordinates, values
            kernels.search(
                rows, self._postings, self._entropies, self._sizes, code, barred[part], keys
            )
            _unpack(keys, result, part)

        list(map_threads(run, slices(queries.shape[0], _QUERIES_PER_TASK)))
        if self._formula != "dot":
            np.minimum(result.weights, 1, out=result.weights)  # rounding can pass 1
        return result


def top_k(
    queries: csr_array | NDArray[Any],
    candidates: csr_array | NDArray[Any],
    k: int,
    measure: Formula = "cosine",
    exclude: ArrayLike | None = None,
) -> Neighbours:
    """The k most similar candidates of each query: exact, on all cores, ties by lower index.

    Rows are sparse or dense and need no scaling. `exclude[i]` is a candidate that query i must
    not get, or -1. "jensen-shannon" is 1 − the divergence in bits (Yamada et al. 2011, equation 1).
    """
    if measure == "cosine" and not issparse(queries) and not issparse(candidates):
        return _dense_cosine(queries, candidates, k, exclude)
    scale = _FORMULAS[measure][1]
    index = Index.of(scale(_tidy(candidates)), measure)
    return index.search(scale(_tidy(queries)), k, exclude)


def pairwise(
    vectors: csr_array, left: ArrayLike, right: ArrayLike, formula: Formula
) -> NDArray[np.float32]:
    """The similarity of rows left[i] and right[i]: scaled rows with sorted columns, as stored."""
    pairs = np.array([left, right], np.int64)
    if pairs.size and not 0 <= pairs.min() <= pairs.max() < vectors.shape[0]:
        raise IndexError("A row number is out of range.")
    arrays, code = kernel_arrays(vectors), _FORMULAS[formula][0]
    result = np.empty(pairs.shape[1], np.float32)

    def run(part: slice) -> None:
        kernels.compare(arrays, pairs[0, part], pairs[1, part], code, result[part])

    list(map_threads(run, slices(len(result), _PAIRS_PER_TASK)))
    return result if formula == "dot" else np.minimum(result, 1, out=result)


def _dense_cosine(
    queries: NDArray[Any], candidates: NDArray[Any], k: int, exclude: ArrayLike | None
) -> Neighbours:
    columns = _unit(candidates).T
    barred = _barred(exclude, len(queries), len(candidates))
    result = Neighbours.unfilled(len(queries), k)
    # One part after another: the matrix product uses all cores by itself.
    for part in slices(len(queries), _DENSE_SCORES // (len(candidates) + 1) + 1):
        keys = np.zeros(result.indices[part].shape, np.int64)
        kernels.select_rows(_unit(queries[part]) @ columns, barred[part], keys)
        _unpack(keys, result, part)
    np.minimum(result.weights, 1, out=result.weights)
    return result


def _unit(rows: NDArray[Any]) -> NDArray[np.float32]:
    rows = np.asarray(rows, np.float32)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.where(lengths > 0, lengths, 1), np.float32)


def _tidy(rows: csr_array | NDArray[Any]) -> csr_array:
    """Sparse rows with no repeated or zero entry."""
    matrix = csr_array(rows)
    if not matrix.has_canonical_format or not matrix.data.all():
        matrix = matrix.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    return matrix


def kernel_arrays(matrix: csr_array) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """One set of array types, so that each kernel is compiled once."""
    return (
        np.require(matrix.indptr, np.int64, ("C", "W", "E")),
        np.require(matrix.indices, np.int32, ("C", "W", "E")).view(np.uint32),
        np.require(matrix.data, np.float32, ("C", "W", "E")),
    )


def _barred(exclude: ArrayLike | None, queries: int, candidates: int) -> NDArray[np.int64]:
    barred = np.full(queries, -1, np.int64) if exclude is None else np.array(exclude, np.int64)
    if barred.shape != (queries,) or (barred >= candidates).any():
        raise ValueError("`exclude` needs one candidate's index, or -1, for each query.")
    return barred


def _unpack(keys: NDArray[np.int64], result: Neighbours, part: slice) -> None:
    """Order the kernels' keys and split them. An unused key, 0, gives index -1 and weight 0."""
    keys.sort(axis=1)
    ranked = keys[:, ::-1]
    result.indices[part] = ~ranked.astype(np.int32)
    result.weights[part] = (ranked >> 32).astype(np.int32).view(np.float32)
