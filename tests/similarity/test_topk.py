import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist, jensenshannon

from kb.similarity import weights
from kb.similarity.topk import pairwise, top_k

ORACLES = {
    "jensen-shannon": lambda a, b: 1 - jensenshannon(a, b, base=2) ** 2,
    "cosine": lambda a, b: a @ b / np.linalg.norm(a) / np.linalg.norm(b),
    "dot": lambda a, b: a @ b,
    "jaccard": lambda a, b: np.sum(a * b > 0) / np.sum(a + b > 0),
    "simpson": lambda a, b: np.sum(a * b > 0) / min(np.sum(a > 0), np.sum(b > 0)),
}


def random_rows(random, rows, columns):
    """Skewed like counts: rows from empty to full, values over four orders of magnitude."""
    present = random.random((rows, columns)) < random.random((rows, 1)) ** 3
    return present * 10 ** random.uniform(-4, 0, (rows, columns))


def brute_force(queries, candidates, measure):
    oracle = ORACLES[measure]
    return np.array(
        [[oracle(a, b) if (a * b).any() else 0 for b in candidates] for a in queries], float
    )


def assert_best(found, truth, k):
    for indices, scores, row in zip(*found, truth, strict=True):
        wanted = np.pad(np.sort(row[row > 0])[::-1], (0, k))[:k]
        np.testing.assert_allclose(scores, wanted, atol=3e-6, rtol=1e-6)
        real = indices[indices >= 0]
        assert len(set(real)) == len(real) == np.count_nonzero(scores)
        np.testing.assert_allclose(row[real], scores[: len(real)], atol=3e-6, rtol=1e-6)


@pytest.mark.parametrize("measure", ORACLES)
@pytest.mark.parametrize("seed", range(6))
def test_search_agrees_with_brute_force(measure, seed):
    random = np.random.default_rng(seed)
    count, columns = [1, 15, 16, 17, 130, 300][seed], random.integers(2, 60)
    queries, candidates = random_rows(random, 8, columns), random_rows(random, count, columns)
    exclude = random.integers(-1, count, 8)
    truth = brute_force(queries, candidates, measure)
    truth[exclude >= 0, exclude[exclude >= 0]] = 0
    for k in (1, 5, 40, 400):
        found = top_k(csr_array(queries), csr_array(candidates), k, measure, exclude)
        assert_best(found, truth, k)


@pytest.mark.parametrize(
    ("measure", "scale"),
    [
        ("jensen-shannon", weights.distributions),
        ("cosine", weights.unit_rows),
        ("jaccard", weights.sets),
        ("simpson", weights.sets),
    ],
)
def test_pairwise_agrees_with_brute_force(measure, scale):
    rows = random_rows(np.random.default_rng(0), 25, 200)
    left, right = np.indices((25, 25)).reshape(2, -1)
    found = pairwise(scale(csr_array(rows)), left, right, measure)
    np.testing.assert_allclose(found, brute_force(rows, rows, measure).ravel(), atol=1e-6)


def test_dense_cosine_keeps_only_positive_similarities():
    random = np.random.default_rng(0)
    queries, candidates = random.normal(size=(20, 6)), random.normal(size=(70, 6))
    truth = 1 - cdist(queries, candidates, "cosine")
    queries[0] = truth[0] = truth[:, 3] = 0
    assert_best(top_k(queries, candidates, 50, "cosine", np.full(20, 3)), truth, 50)


@pytest.mark.parametrize("measure", ORACLES)
def test_ties_go_to_the_lower_index_on_every_thread(measure):
    same = csr_array(np.tile([3.0, 1, 0, 7], (700, 1)))
    found = top_k(same, same, 4, measure, np.arange(700))
    assert found.indices[1].tolist() == [0, 2, 3, 4]
    assert (found.indices[4:] == [0, 1, 2, 3]).all()


def test_repeated_and_zero_entries_are_tidied_without_touching_the_input():
    untidy = csr_array(([1.0, 1.0, 0.0], [0, 0, 1], [0, 3]), shape=(1, 2))
    assert top_k(untidy, csr_array([[5.0, 0]]), 1, "jaccard").weights.tolist() == [[1]]
    assert untidy.nnz == 3


def test_no_queries_or_no_candidates():
    some, none = csr_array(np.eye(2)), csr_array((0, 2))
    assert top_k(none, some, 3).indices.shape == (0, 3)
    assert top_k(some, none, 3).indices.tolist() == [[-1] * 3] * 2


def test_arguments_that_would_read_outside_the_arrays_are_refused():
    rows = csr_array(np.eye(2))
    with pytest.raises(ValueError, match="same columns"):
        top_k(csr_array(np.eye(3)), rows, 1)
    with pytest.raises(ValueError, match="exclude"):
        top_k(rows, rows, 1, exclude=[0, 2])
    with pytest.raises(IndexError):
        pairwise(rows, [0], [2], "dot")
