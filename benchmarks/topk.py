"""Exact top 100: cosine against sparse_dot_topn and similaripy, Jensen-Shannon against faiss.

    python benchmarks/topk.py "HOME/counts/$(cat HOME/counts/current)"

Every time includes building the index. Fails if a peer finds other neighbours.
"""

import argparse
import tempfile
import time
from pathlib import Path

import faiss
import loky
import numpy as np
import similaripy
from scipy.sparse import csr_matrix
from sparse_dot_topn import sp_matmul_topn

from kb.similarity.counts import Counts
from kb.similarity.spaces import Space, build_vectors
from kb.similarity.topk import top_k

K = 100
CORES = loky.cpu_count()
ROUNDING = 1e-5


def fastest(run, repeats):
    """The least time of some runs, and the result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = run()
        times.append(time.perf_counter() - start)
    return min(times), result


def agreement(ours, theirs):
    """The share of queries with the same similarities and, but for ties at rank k, neighbours."""
    same = 0
    for indices, weights, (other_indices, other_weights) in zip(*ours, theirs, strict=True):
        ranked = np.pad(np.sort(other_weights.clip(0))[::-1], (0, K - len(other_weights)))
        clear = indices[weights > weights[-1] + 2 * ROUNDING]
        same += np.allclose(weights, ranked, 0, ROUNDING) and np.isin(clear, other_indices).all()
    return same / len(ours.indices)


def rows_of(matrix):
    matrix = matrix.tocsr()
    matrix.eliminate_zeros()  # similaripy pads its answer
    cuts = matrix.indptr[1:-1]
    return zip(np.split(matrix.indices, cuts), np.split(matrix.data, cuts), strict=True)


def sides(vectors, sizes, queries, candidates):
    """The nouns with most contexts as candidates, and a sample of them as queries."""
    richest = np.argsort(-sizes, kind="stable")[: min(candidates, np.count_nonzero(sizes))]
    random = np.random.default_rng(0)
    return vectors.matrix[random.permutation(richest)[:queries]], vectors.matrix[np.sort(richest)]


def cosine(queries, candidates, repeats):
    top_k(queries[:1], candidates, K)  # compiles
    seconds, ours = fastest(lambda: top_k(queries, candidates, K), repeats)
    # The peers get unit rows, already transposed, and need not sort their answers.
    rows, columns = csr_matrix(queries), csr_matrix(candidates.T)
    settings = {
        "sparse_dot_topn": [
            lambda threshold=threshold: sp_matmul_topn(rows, columns, K, threshold, n_threads=CORES)
            for threshold in (None, 0.0)
        ],
        "similaripy": [
            lambda block=block: similaripy.dot_product(
                rows, columns, K, verbose=False, num_threads=CORES, block_size=block
            )
            for block in (0, None)
        ],
    }
    for peer, runs in settings.items():
        peer_seconds, theirs = min((fastest(run, repeats) for run in runs), key=lambda r: r[0])
        yield peer, seconds, peer_seconds, agreement(ours, rows_of(theirs))


def jensen_shannon(queries, candidates, repeats):
    top_k(queries[:1], candidates, K, "jensen-shannon")
    seconds, ours = fastest(lambda: top_k(queries, candidates, K, "jensen-shannon"), repeats)
    # faiss takes the logarithm of every coordinate, so a zero would make its distance NaN.
    dense_queries, dense = (np.maximum(rows.toarray(), 1e-20) for rows in (queries, candidates))
    faiss.omp_set_num_threads(CORES)
    index = faiss.IndexFlat(dense.shape[1], faiss.METRIC_JensenShannon)
    index.add(dense)
    peer_seconds, (distances, indices) = fastest(lambda: index.search(dense_queries, K), 1)
    theirs = zip(indices, 1 - distances / np.log(2), strict=True)
    yield "faiss", seconds, peer_seconds, agreement(ours, theirs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Path, help="the counts folder of a built home")
    parser.add_argument("--candidates", type=int, default=84_000)
    parser.add_argument("--queries", type=int, default=10_000, help="for cosine")
    parser.add_argument("--js-queries", type=int, default=300, help="for Jensen-Shannon")
    parser.add_argument("--classes", type=int, default=200)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    counts = Counts(options.counts)
    sizes = np.diff(counts.matrix("verb").indptr)
    cases = [
        ("PPMI cosine", "ppmi", cosine, options.queries),
        (f"Jensen-Shannon, {options.classes} classes", "cds", jensen_shannon, options.js_queries),
    ]
    print(f"| Top {K}, {CORES} cores | Size | Peer | Ours (s) | Peer (s) | Ratio | Same |")
    print("|---|---|---|---|---|---|---|")
    agreed = True
    with tempfile.TemporaryDirectory() as folder:
        for name, measure, compare, size in cases:
            vectors = build_vectors(counts, Space.of(measure), Path(folder), options.classes)
            queries, candidates = sides(vectors, sizes, size, options.candidates)
            shape = f"{queries.shape[0]:,} × {candidates.shape[0]:,}"
            for peer, ours, theirs, same in compare(queries, candidates, options.repeats):
                print(
                    f"| {name} | {shape} | {peer} | {ours:.3f} | {theirs:.2f} "
                    f"| {theirs / ours:.1f}× | {same:.2%} |"
                )
                agreed &= same == 1
    if not agreed:
        raise SystemExit("A peer found other neighbours.")


if __name__ == "__main__":
    main()
