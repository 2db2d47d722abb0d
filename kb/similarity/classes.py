"""Latent classes by EM: P(n, c) = Σ P(c | a) P(n | a) P(a) (Yamada et al. 2011, equation 5).

Dense tables would take 21 GB at the paper's scale, so both are sparse from the start: k-means gives
each noun a short list of classes, and EM drops an entry once it explains almost nothing. The
tables hold expected counts, of which the probabilities are plain ratios.
"""

import hashlib
import time
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kb.errors import InputError
from kb.home import replacing
from kb.progress import Advance, log, task
from kb.similarity import weights
from kb.similarity.kernels import Array, compiled
from kb.similarity.threads import map_threads, slices
from kb.similarity.topk import Index, kernel_arrays

MAX_CLASSES = 2000
MAX_ITERATIONS = 20
# EM stops once an iteration adds less than this to the mean log-likelihood of a count, in nats.
# That is early on purpose: later iterations push each rare noun into a single class.
TOLERANCE = 0.1
CLASSES_PER_NOUN = 32
# An expected count below this is dropped. Each observed pair puts at least 1 / CLASSES_PER_NOUN
# into one class of both tables, so none can lose all its probability.
NEGLIGIBLE = 0.002
CHECKPOINT_SECONDS = 20.0

_SEED_ROUNDS = 32
_SEED_NOUNS_PER_CLASS = 5
_KMEANS_ROUNDS = 4
_KMEANS_NOUNS_PER_CLASS = 30
# Fixed, so that sums are taken in one order, and give one result, on any number of cores.
_SHARDS = 8


@dataclass(frozen=True)
class Model:
    """Expected counts by class, and the mean log-likelihood of each model before this one."""

    nouns: csr_array
    contexts: csr_array
    likelihoods: tuple[float, ...] = ()

    @property
    def memberships(self) -> csr_array:
        """P(a | n) (equation 4)."""
        return weights.distributions(self.nouns)

    @property
    def finished(self) -> bool:
        """The stopping rule."""
        history = self.likelihoods
        flat = len(history) > 1 and history[-1] - history[-2] < TOLERANCE
        return flat or len(history) >= MAX_ITERATIONS


def default_classes(counts: csr_array) -> int:
    """Half the square root of the number of distinct pairs: the paper's 2,000 from 16 million.

    A small text has as many topics and fewer pairs, so it gets a class for every four nouns.
    """
    small = min(np.count_nonzero(np.diff(counts.indptr)) / 4, 200)
    return int(np.clip(round(max(np.sqrt(counts.nnz) / 2, small)), 2, MAX_CLASSES))


def fit_classes(
    counts: csr_array, classes: int | None = None, seed: int = 0, checkpoint: Path | None = None
) -> Model:
    """Fit damped counts (nouns by contexts, each at least 1) until `Model.finished`.

    A run that was stopped goes on from `checkpoint`, to the same result.
    """
    classes = default_classes(counts) if classes is None else classes
    if not 2 <= classes <= MAX_CLASSES:
        raise InputError(f"The number of classes must be from 2 to {MAX_CLASSES:,}, not {classes}.")
    if not counts.nnz:
        nouns, contexts = (csr_array((size, classes), dtype=np.float32) for size in counts.shape)
        return Model(nouns, contexts)
    by_context = csr_array(counts.T, dtype=np.float32)
    key = _key(by_context, classes, seed)
    saved = time.monotonic()
    model = _resume(checkpoint, key) or first_model(counts, by_context, classes, seed)
    with task(f"Fitting {classes:,} latent classes", MAX_ITERATIONS) as advance:
        advance(len(model.likelihoods))
        while not model.finished:
            if checkpoint and time.monotonic() - saved >= CHECKPOINT_SECONDS:
                _save(checkpoint, key, model)
                saved = time.monotonic()
            model = iterate(by_context, model)
            advance(1)
        advance(MAX_ITERATIONS - len(model.likelihoods))
    log.debug("EM: %d iterations, likelihood %.4f", len(model.likelihoods), model.likelihoods[-1])
    return model


def first_model(counts: csr_array, by_context: csr_array, classes: int, seed: int) -> Model:
    """Start each noun in its nearest k-means clusters, and each context in those of its nouns."""
    with task("Clustering nouns", _KMEANS_ROUNDS + 1) as advance:
        nouns = _nearest_clusters(counts, classes, np.random.default_rng(seed), advance)
    # With no context table yet, a pair's posterior is the noun's own distribution.
    return Model(*_expect(by_context, nouns, None)[:2])


def iterate(by_context: csr_array, model: Model) -> Model:
    """One E step and M step."""
    nouns, contexts, likelihood = _expect(by_context, model.nouns, model.contexts)
    return Model(nouns, contexts, (*model.likelihoods, likelihood))


def _spread_seeds(points: csr_array, count: int, random: np.random.Generator) -> list[int]:
    """Rows that are unlike each other, picked a few at a time, so that no group lacks a class."""
    nearest = random.random(points.shape[0]) * 1e-6  # breaks the ties among rows like no seed
    seeds: list[int] = []
    for batch in slices(min(count, len(nearest)), count // _SEED_ROUNDS + 1):
        picked = np.argsort(nearest, kind="stable")[: batch.stop - batch.start]
        nearest = np.maximum(
            nearest, Index.of(points[picked], "cosine").search(points, 1).weights[:, 0]
        )
        nearest[picked] = np.inf
        seeds += picked.tolist()
    return seeds


def _nearest_clusters(
    counts: csr_array, classes: int, random: np.random.Generator, advance: Advance
) -> csr_array:
    """Spherical k-means on PPMI vectors; returns each noun's weights for its nearest centres."""
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    # The floor keeps every pair, so that a noun always meets the centre that it is part of.
    strength = (
        np.maximum(weights.pmi(counts), 0.01) * np.minimum(1, np.log1p(spread) / 3)[counts.indices]
    )
    points = weights.unit_rows(weights.reweighted(counts, strength))
    sizes = np.diff(counts.indptr)
    richest = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    core = points[richest[: _KMEANS_NOUNS_PER_CLASS * classes]]
    seeds = _spread_seeds(core[: _SEED_NOUNS_PER_CLASS * classes], classes, random)
    centres = core[seeds]
    for round_ in range(_KMEANS_ROUNDS):
        members = points if round_ == _KMEANS_ROUNDS - 1 else core
        cluster = Index.of(centres, "cosine").search(members, 1).indices[:, 0]
        # Nouns that met no centre are dealt out, so that every noun gets a class.
        lost = cluster < 0
        cluster[lost] = random.integers(len(seeds), size=lost.sum())
        pull = np.sqrt(np.diff(members.indptr), dtype=np.float32)
        assignment = (pull, (cluster, np.arange(len(cluster))))
        centres = weights.unit_rows(csr_array(assignment, (len(seeds), len(cluster))) @ members)
        advance(1)
    nearest = Index.of(centres, "cosine").search(points, CLASSES_PER_NOUN)
    advance(1)
    real = nearest.indices >= 0
    starts = np.concatenate([[0], np.cumsum(real.sum(axis=1))])
    entries = nearest.weights[real], nearest.indices[real], starts
    result = weights.distributions(csr_array(entries, (counts.shape[0], classes)))
    result.sort_indices()
    return result


def _expect(
    by_context: csr_array, nouns: csr_array, contexts: csr_array | None
) -> tuple[csr_array, csr_array, float]:
    """The next two tables, and the mean log-likelihood of these."""
    classes = nouns.shape[1]
    total = float(by_context.data.sum(dtype=np.float64))
    pairs, noun_table = kernel_arrays(by_context), kernel_arrays(nouns)
    table = csr_array((by_context.shape[0], classes)) if contexts is None else contexts
    context_table = kernel_arrays(table)
    class_totals = np.maximum(_column_sums(*context_table[1:], classes), NEGLIGIBLE)
    edges = np.searchsorted(by_context.indptr, np.linspace(0, by_context.nnz, _SHARDS + 1))
    edges[-1] = by_context.shape[0]

    def run(shard: tuple[int, int]) -> tuple[Array, Array, Array, Array, float]:
        return _expect_shard(
            pairs, noun_table, context_table, class_totals, contexts is None, *shard
        )

    expected = np.zeros(nouns.nnz, np.float32)
    likelihood, parts = 0.0, []
    for share, sizes, members, values, part in map_threads(run, list(pairwise(edges))):
        expected += share
        likelihood += part
        parts.append((sizes, members, values))
    starts = _starts(np.concatenate([sizes for sizes, _, _ in parts]))
    members, values = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
    # This is the largest table, so each shard is let go as soon as it is copied.
    for start, stop in pairwise(starts[edges]):
        _, members[start:stop], values[start:stop] = parts.pop(0)
    expected[expected < NEGLIGIBLE] = 0
    entries = values, members, starts
    return (
        weights.reweighted(nouns, expected),
        csr_array(entries, table.shape),
        likelihood / total - float(np.log(nouns.data.sum(dtype=np.float64))),
    )


def _starts(sizes: Array) -> Array:
    """Row starts, in 32 bits where they fit, as scipy would otherwise widen the columns too."""
    starts = np.concatenate([[0], np.cumsum(sizes)])
    return starts.astype(np.int32) if starts[-1] < 2**31 else starts


@compiled
def _column_sums(columns: Array, values: Array, width: int) -> Array:
    """In double precision, without the double-width copies that numpy and scipy would make."""
    sums = np.zeros(width)
    for entry in range(len(values)):
        sums[columns[entry]] += values[entry]
    return sums


@compiled
def _expect_shard(
    pairs: tuple[Array, Array, Array],
    nouns: tuple[Array, Array, Array],
    contexts: tuple[Array, Array, Array],
    class_totals: Array,
    first_round: bool,
    first: int,
    last: int,
) -> tuple[Array, Array, Array, Array, float]:
    """Share each count of these contexts among its noun's classes by P(a | n, c)."""
    pair_starts, pair_nouns, counts = pairs
    noun_starts, noun_classes, noun_values = nouns
    context_starts, context_classes, context_values = contexts
    classes = len(class_totals)
    noun_sums = np.zeros(len(noun_values), np.float32)
    given_class = np.full(classes, first_round, np.float32)  # P(c | a) of the current context
    context_sums = np.zeros(classes, np.float32)
    reached = np.empty(classes + 1, np.uint32)
    sizes = np.zeros(last - first, np.int64)
    room = context_starts[last] - context_starts[first]
    if first_round:
        for context in range(first, last):
            room += min(
                classes, CLASSES_PER_NOUN * (pair_starts[context + 1] - pair_starts[context])
            )
    kept_classes, kept_values = np.empty(room, np.int32), np.empty(room, np.float32)
    kept, likelihood = 0, 0.0
    for context in range(first, last):
        own = context_classes[context_starts[context] : context_starts[context + 1]]
        for i in range(len(own)):
            given_class[own[i]] = context_values[context_starts[context] + i] / class_totals[own[i]]
        count = 0
        for pair in range(pair_starts[context], pair_starts[context + 1]):
            start = np.uint64(noun_starts[pair_nouns[pair]])
            stop = np.uint64(noun_starts[pair_nouns[pair] + 1])
            joint = np.float32(0)
            for entry in range(start, stop):
                joint += noun_values[entry] * given_class[noun_classes[entry]]
            if joint == 0:
                continue
            likelihood += counts[pair] * np.log(joint)
            scale = counts[pair] / joint
            for entry in range(start, stop):
                a = noun_classes[entry]
                share = noun_values[entry] * given_class[a] * scale
                if first_round and context_sums[a] == 0 and share > 0:
                    reached[count] = a
                    count += 1
                noun_sums[entry] += share
                context_sums[a] += share
        for a in reached[:count] if first_round else own:
            if context_sums[a] >= NEGLIGIBLE:
                kept_classes[kept], kept_values[kept] = a, context_sums[a]
                kept += 1
                sizes[context - first] += 1
            context_sums[a], given_class[a] = 0, first_round
    return noun_sums, sizes, kept_classes[:kept], kept_values[:kept], likelihood


def _key(by_context: csr_array, classes: int, seed: int) -> str:
    digest = hashlib.sha256(repr((by_context.shape, classes, seed)).encode())
    for array in (by_context.indptr, by_context.indices, by_context.data):
        digest.update(array)
    return digest.hexdigest()


def _save(checkpoint: Path, key: str, model: Model) -> None:
    arrays: dict[str, NDArray[np.generic]] = {
        f"{table}_{part}": np.asarray(getattr(getattr(model, table), part))
        for table in ("nouns", "contexts")
        for part in ("data", "indices", "indptr", "shape")
    }
    with replacing(checkpoint) as draft:
        np.savez(draft, allow_pickle=False, key=key, likelihoods=model.likelihoods, **arrays)


def _resume(checkpoint: Path | None, key: str) -> Model | None:
    if checkpoint is None or not checkpoint.exists():
        return None
    with np.load(checkpoint) as saved:
        if saved["key"] != key:
            return None
        nouns, contexts = (
            csr_array(
                tuple(saved[f"{table}_{part}"] for part in ("data", "indices", "indptr")),
                tuple(saved[f"{table}_shape"]),
            )
            for table in ("nouns", "contexts")
        )
        model = Model(nouns, contexts, tuple(saved["likelihoods"].tolist()))
    log.info("Resuming the latent classes after iteration %d", len(model.likelihoods))
    return model
