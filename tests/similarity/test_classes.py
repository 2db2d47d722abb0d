import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.sparse import csr_array

from kb.errors import InputError
from kb.similarity import classes as em
from kb.similarity.weights import damped


def planted(groups=6, seed=0):
    """40 nouns a group; each prefers its group's 25 contexts."""
    own = np.arange(groups * 40)[:, None] // 40 == np.arange(groups * 25) // 25
    return damped(csr_array(np.random.default_rng(seed).poisson(np.where(own, 0.6, 0.01))))


def test_one_iteration_is_textbook_em():
    counts = planted(3)
    by_context = csr_array(counts.T)
    before = em.first_model(counts, by_context, 4, seed=0)
    after = em.iterate(by_context, before)

    noun_and_class = before.nouns.toarray() / before.nouns.sum()
    context_given_class = before.contexts.toarray() / before.contexts.sum(axis=0)
    joint = noun_and_class[:, None, :] * context_given_class[None, :, :]
    seen, pair = counts.toarray(), joint.sum(axis=2)
    expected = joint * (seen / np.where(seen > 0, pair, 1))[:, :, None]
    likelihood = (seen[seen > 0] * np.log(pair[seen > 0])).sum() / seen.sum()

    assert after.likelihoods == pytest.approx([likelihood], abs=1e-5)
    close = {"atol": em.NEGLIGIBLE, "rtol": 1e-5}
    np.testing.assert_allclose(after.nouns.toarray(), expected.sum(axis=1), **close)
    np.testing.assert_allclose(after.contexts.toarray(), expected.sum(axis=0), **close)


@pytest.mark.parametrize("seed", range(4))
def test_likelihood_rises_until_the_stopping_rule_holds(seed, monkeypatch):
    monkeypatch.setattr(em, "TOLERANCE", 1e-3)
    gains = np.diff(em.fit_classes(planted(seed=seed), 40, seed).likelihoods)
    assert (gains[:-1] >= em.TOLERANCE).all()
    assert gains[-1] >= 0
    assert gains[-1] < em.TOLERANCE or len(gains) + 1 == em.MAX_ITERATIONS


def test_planted_groups_are_not_mixed():
    memberships = em.fit_classes(planted(), 12).memberships.toarray()
    np.testing.assert_allclose(memberships.sum(axis=1), 1, rtol=1e-5)
    by_group = memberships.reshape(6, 40, 12).sum(axis=1)
    assert by_group.max(axis=0).sum() / by_group.sum() > 0.9


def test_no_group_is_left_without_a_class_of_its_own():
    # One large group and five small ones: seeds drawn at random would miss some.
    counts = csr_array(block_diag(np.ones((20, 5)), *[np.ones((2, 3))] * 5), dtype=np.float32)
    best = em.fit_classes(counts, 6).memberships.toarray().argmax(axis=1)
    assert len(set(best[18::2])) == 6


def test_the_seed_decides_the_result():
    first, again, other = (em.fit_classes(planted(), 12, seed).nouns for seed in (1, 1, 2))
    assert (first != again).nnz == 0
    assert (first != other).nnz > 0


def test_an_interrupted_fit_resumes_to_the_same_result(tmp_path, monkeypatch):
    monkeypatch.setattr(em, "TOLERANCE", 1e-3)
    whole = em.fit_classes(planted(), 12)
    iterate, calls = em.iterate, []

    def interrupted_once(by_context, model):
        calls.append(len(model.likelihoods))
        if len(calls) == 4:
            raise KeyboardInterrupt
        return iterate(by_context, model)

    monkeypatch.setattr(em, "iterate", interrupted_once)
    monkeypatch.setattr(em, "CHECKPOINT_SECONDS", 0)
    checkpoint = tmp_path / "em.npz"
    with pytest.raises(KeyboardInterrupt):
        em.fit_classes(planted(), 12, checkpoint=checkpoint)
    resumed = em.fit_classes(planted(), 12, checkpoint=checkpoint)
    assert calls[:6] == [0, 1, 2, 3, 3, 4]
    assert resumed.likelihoods == whole.likelihoods
    assert (resumed.nouns != whole.nouns).nnz == 0
    assert em.fit_classes(planted(), 5, checkpoint=checkpoint).nouns.shape == (240, 5)


@pytest.mark.parametrize(
    "rows", [[[0, 0], [0, 0]], [[1]], [[1, 0, 0], [0, 0, 0], [0, 2, 0]], np.eye(300)]
)
def test_just_the_nouns_with_a_context_get_classes(rows):
    counts = csr_array(np.array(rows, np.float32))
    for classes in (2, 2000):
        totals = em.fit_classes(counts, classes).memberships.sum(axis=1)
        np.testing.assert_allclose(totals, counts.sum(axis=1) > 0, rtol=1e-5)


@pytest.mark.parametrize("classes", [0, 1, 2001])
def test_class_counts_out_of_range_are_refused(classes):
    with pytest.raises(InputError, match="from 2 to 2,000"):
        em.fit_classes(planted(), classes)
