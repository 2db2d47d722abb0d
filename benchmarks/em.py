"""EM for latent classes against scikit-learn's NMF with KL loss, which fits the same model.

    python benchmarks/em.py "HOME/counts/$(cat HOME/counts/current)"

Fails if the likelihood ever falls.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from sklearn.decomposition import NMF

from kb.similarity import classes as em
from kb.similarity.counts import Counts
from kb.similarity.weights import damped


def ours(counts, classes):
    """Seconds of the start and each iteration, the likelihoods, and when a fit would stop."""
    em.fit_classes(counts[:200], 2)  # compiles
    marks = [time.perf_counter()]
    by_context = csr_array(counts.T)
    model = em.first_model(counts, by_context, classes, seed=0)
    marks.append(time.perf_counter())
    needed = 0
    # Past the stopping rule too, to check the likelihood where its gains are small.
    for _ in range(em.MAX_ITERATIONS):
        model = em.iterate(by_context, model)
        marks.append(time.perf_counter())
        needed = needed or (len(model.likelihoods) if model.finished else 0)
    return np.diff(marks), model.likelihoods, needed


def peer(counts, classes, iterations):
    """Seconds an iteration, as the difference of two fits: its set-up does not count."""
    counts = counts[np.diff(counts.indptr) > 0]  # empty rows would only slow it down

    def seconds(steps):
        model = NMF(
            classes,
            init="random",
            solver="mu",
            beta_loss="kullback-leibler",
            tol=0,
            max_iter=steps,
            random_state=0,
        )
        start = time.perf_counter()
        with warnings.catch_warnings(action="ignore"):
            model.fit(counts)
        return time.perf_counter() - start

    return (seconds(1 + iterations) - seconds(1)) / iterations


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Path, help="the counts folder of a built home")
    parser.add_argument("--classes", type=int, default=200)
    parser.add_argument("--peer-iterations", type=int, default=3)
    parser.add_argument("--nouns", type=int, help="use only this many nouns")
    options = parser.parse_args()
    counts = damped(Counts(options.counts).matrix("verb")[: options.nouns])
    seconds, likelihoods, needed = ours(counts, options.classes)
    theirs = peer(counts, options.classes, options.peer_iterations)
    print(
        f"| EM, {options.classes} classes, {counts.nnz:,} counts | Seconds an iteration | Ratio |"
    )
    print("|---|---|---|")
    print(f"| scikit-learn NMF (KL loss, float32) | {theirs:.2f} | |")
    for name, each in [
        (
            f"Ours, mean of the {needed} of a fit",
            seconds[1 : needed + 1].mean(),
        ),
        ("Ours, slowest iteration", seconds[1:].max()),
        ("Ours, mean of a fit with its k-means start", seconds[: needed + 1].sum() / needed),
    ]:
        print(f"| {name} | {each:.3f} | {theirs / each:.0f}× |")
    gain = np.diff(likelihoods).min()
    print(
        f"\nMean log-likelihood {likelihoods[0]:.4f} → {likelihoods[-1]:.4f} "
        f"in {len(likelihoods)} iterations; least gain {gain:.5f}."
    )
    if gain < 0:
        raise SystemExit("The likelihood fell.")


if __name__ == "__main__":
    main()
