"""The vectors of all nouns in one space: made from counts, stored, and searched."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from filelock import FileLock
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, eye_array, hstack

from kb import cluster
from kb.home import replacing
from kb.resources import require_room
from kb.similarity import weights
from kb.similarity.noise import reduce_noise
from kb.similarity.shelf import Shelf
from kb.similarity.threads import slices

if TYPE_CHECKING:
    from kb.similarity.counts import Counts
    from kb.similarity.spaces import Space
    from kb.similarity.topk import Formula, Index, Neighbours

# Raise this when a change here makes stored vectors out of date.
_RECIPE = 1
_QUERIES_PER_SHARD = 4096
_ARRAYS = ("data", "indices", "indptr")
_FORMULAS: dict[str, Formula] = {
    "dds": "jensen-shannon",
    "cds": "jensen-shannon",
    "jaccard": "jaccard",
    "simpson": "simpson",
    "tfidf": "cosine",
    "ppmi": "cosine",
    "hits": "dot",
}
_WEIGHTINGS: dict[str, Callable[[csr_array, csr_array], csr_array]] = {
    "dds": lambda rows, _: weights.distributions(weights.damped(rows)),
    "jaccard": lambda rows, _: weights.sets(rows),
    "simpson": lambda rows, _: weights.sets(rows),
    "tfidf": lambda rows, whole: weights.unit_rows(weights.tfidf(rows, whole)),
    "ppmi": lambda rows, whole: weights.unit_rows(weights.ppmi(rows, whole)),
}


class Vectors:
    """A row for each noun of the counts, in their order; empty where a noun has no evidence.

    The columns are those of `context_names`, except for CDS (latent classes) and hits (nouns).
    """

    def __init__(
        self, space: Space, matrix: csr_array, place: Path | None = None, version: str = ""
    ) -> None:
        self.space = space
        self._place = place
        self._version = f"{version} {matrix.shape}"  # the shape tells the number of classes
        self.matrix = matrix
        self._formula = _FORMULAS[space.measure]
        self._last_index: tuple[NDArray[np.int64], Index] | None = None

    @property
    def sizes(self) -> NDArray[np.int64]:
        """How many coordinates each noun has."""
        return np.asarray(np.diff(self.matrix.indptr), np.int64)

    def neighbours(
        self, query_rows: ArrayLike, candidate_rows: ArrayLike, k: int, keep_index: bool = False
    ) -> Neighbours:
        """The k nearest of the distinct `candidate_rows` for each query, never the query itself.

        The indices point into `candidate_rows`. Calls with the same candidates share one index,
        and `keep_index` stores it beside the vectors for other processes.
        """
        queries = np.asarray(query_rows, np.int64)
        candidates = np.array(candidate_rows, np.int64)
        if self._place and cluster.in_use() and len(queries):
            from kb.similarity.topk import Neighbours

            search = partial(_search_stored, self._place.resolve(), self.space, candidates, k)
            shards = (queries[part] for part in slices(len(queries), _QUERIES_PER_SHARD))
            indices, similarities = zip(*cluster.map_remotely(search, shards), strict=True)
            return Neighbours(np.concatenate(indices), np.concatenate(similarities))
        positions = np.full(self.matrix.shape[0], -1)
        positions[candidates] = np.arange(len(candidates))
        index = self._index(candidates, keep_index)
        return index.search(self.matrix[queries], k, positions[queries])

    def similarity(self, rows_a: ArrayLike, rows_b: ArrayLike) -> NDArray[np.float32]:
        """The similarity of each pair: 0 to 1, but for hits a PMI, −∞ with no shared sentence."""
        from kb.similarity.topk import pairwise

        if self.space.measure != "hits":
            return pairwise(self.matrix, rows_a, rows_b, self._formula)
        pairs = np.asarray(rows_a, np.int64), np.asarray(rows_b, np.int64)
        if not len(pairs[0]):
            return np.empty(0, np.float32)
        entries = np.ones(self.matrix.nnz, bool), self.matrix.indices, self.matrix.indptr
        met = csr_array(entries, shape=self.matrix.shape)[pairs]
        return np.where(met, self.matrix[pairs], -np.inf).astype(np.float32)

    def _index(self, candidates: NDArray[np.int64], keep: bool) -> Index:
        from kb.similarity.topk import Index, invert

        def inverted() -> dict[str, NDArray[Any]]:
            rows = self.matrix
            if self.space.measure == "hits":  # a query's row already holds its similarities
                rows = eye_array(rows.shape[0], dtype=np.float32, format="csr")
            return invert(rows[candidates], self._formula)

        last = self._last_index
        if last is None or not np.array_equal(last[0], candidates):
            key = hashlib.sha256(self._version.encode() + candidates.tobytes()).hexdigest()[:16]
            shelf = Shelf(self._place if keep else None, key)
            last = self._last_index = candidates, Index(shelf.get("index", inverted), self._formula)
        return last[1]


def context_counts(counts: Counts, space: Space) -> csr_array:
    """Nouns by the space's contexts, side by side, before noise reduction."""
    parts = []
    for kind in space.kinds:
        part = counts.matrix(kind)
        if kind == "sentence" and space.measure != "hits":  # a noun is not its own context
            rows = weights.by_row(part, np.arange(part.shape[0], dtype=np.int32))
            part = weights.reweighted(part, part.data * (part.indices != rows))
        parts.append(part)
    joined = parts[0] if len(parts) == 1 else hstack(parts, format="csr")
    return joined if joined.has_sorted_indices else joined.sorted_indices()


def context_names(counts: Counts, space: Space) -> pa.StringArray:
    """The names of the columns of `context_counts`."""
    parts = [part for kind in space.kinds for part in counts.names(kind).chunks]
    return pa.chunked_array(
        [part.cast(pa.string()) for part in parts], pa.string()
    ).combine_chunks()


def weigh(space: Space, rows: csr_array, reduced: csr_array) -> Vectors:
    """Vectors for some rows of the noise-reduced counts, in any measure but CDS and hits."""
    return Vectors(space, _WEIGHTINGS[space.measure](rows, reduced))


def build_vectors(
    counts: Counts, space: Space, folder: Path, classes: int | None = None
) -> Vectors:
    """The space's vectors, kept under `folder` and made again only when the counts change.

    `classes` is for CDS. Without it, stored vectors serve whatever their number of classes.
    """
    place = Path(folder) / space.name.replace(":", "_")
    classes = classes if space.measure == "cds" else None
    stamp = counts_stamp(counts)
    if stored := _read(place, space, stamp, classes):
        return stored
    place.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(place.with_name(f".{place.name}.lock")):
        # Another command may have made them while this one waited.
        if stored := _read(place, space, stamp, classes):
            return stored
        checkpoint = place.with_name(f".{place.name}.checkpoint.npz")
        vectors = _compute(counts, space, classes, checkpoint)
        require_room(f"Storing {space.name}", place, disk=12 * vectors.matrix.nnz)
        with replacing(place) as draft:
            draft.mkdir()
            for name in _ARRAYS:
                np.save(draft / f"{name}.npy", getattr(vectors.matrix, name))
            about = {"counts": stamp, "shape": list(map(int, vectors.matrix.shape))}
            (draft / "about.json").write_text(json.dumps(about | {"classes": classes}))
        checkpoint.unlink(missing_ok=True)
        return Vectors(space, vectors.matrix, place, stamp)


def _compute(counts: Counts, space: Space, classes: int | None, checkpoint: Path) -> Vectors:
    reduced = reduce_noise(context_counts(counts, space), space.noise)
    # Bytes at the peak for each count. Those of CDS are from noisy synthetic counts.
    disk, memory = (90, 210) if space.measure == "cds" else (0, 40)
    require_room(
        f"Computing {space.name}", checkpoint, disk=disk * reduced.nnz, memory=memory * reduced.nnz
    )
    if space.measure == "hits":
        return Vectors(space, weights.hit_pmi(reduced, counts.sentence_total))
    if space.measure == "cds":
        from kb.similarity.classes import fit_classes

        fit = fit_classes(weights.damped(reduced), classes, checkpoint=checkpoint)
        return Vectors(space, fit.memberships)
    return weigh(space, reduced, reduced)


def counts_stamp(counts: Counts) -> str:
    """Changes whenever the counts are written, and costs no reading of them."""
    files = sorted(path for path in Path(counts.folder).iterdir() if path.is_file())
    facts = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(json.dumps([_RECIPE, facts]).encode()).hexdigest()


def _read(place: Path, space: Space, stamp: str, classes: int | None) -> Vectors | None:
    try:
        about = json.loads((place / "about.json").read_bytes())
        if about["counts"] != stamp or classes not in (None, about["classes"], about["shape"][1]):
            return None
        return Vectors(space, _matrix(place), place, stamp)
    except (FileNotFoundError, ValueError, EOFError):  # missing or cut short: make them again
        return None


def _matrix(place: Path) -> csr_array:
    # Mapped copy-on-write: the kernels take them as they are, and the files cannot change.
    arrays = tuple(np.load(place / f"{name}.npy", mmap_mode="c") for name in _ARRAYS)
    return csr_array(arrays, shape=tuple(json.loads((place / "about.json").read_bytes())["shape"]))


def _search_stored(
    place: Path, space: Space, candidates: NDArray[np.int64], k: int, queries: NDArray[np.int64]
) -> Neighbours:
    """One shard of a search, on a cluster's worker."""
    return Vectors(space, _matrix(place)).neighbours(queries, candidates, k)
