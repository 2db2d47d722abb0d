"""Each measure and noise reduction on one worked example.

        を飲む  を買う  が走る  total
焼酎       4      2       .      6
ビール     1      1       .      2
車         .      1       3      4
total      5      4       3     12
"""

from math import hypot, inf, log, log2

import numpy as np
import pytest
from scipy.sparse import csr_array

from kb.errors import InputError
from kb.similarity import classes, noise
from kb.similarity.counts import Counts
from kb.similarity.spaces import CDS, DDS, MEASURES, Space, build_vectors
from kb.similarity.vectors import context_counts, context_names

TRIPLES = [
    ("焼酎", "を", "飲む", 4),
    ("焼酎", "を", "買う", 2),
    ("ビール", "を", "飲む", 1),
    ("ビール", "を", "買う", 1),
    ("車", "を", "買う", 1),
    ("車", "が", "走る", 3),
]
TABLE = csr_array([[4, 2, 0], [1, 1, 0], [0, 1, 3]])
SENTENCES = [["焼酎", "ビール"], ["焼酎", "ビール"], ["焼酎"], ["車", "港"], ["車"], []]


@pytest.fixture
def counts(tmp_path):
    nouns = {"noun": [("ビール", "〜の泡", 1), ("港", "〜の泡", 1)]}
    return Counts.write(tmp_path / "counts", TRIPLES, contexts=nouns, sentences=SENTENCES)


@pytest.fixture
def similarity(counts, tmp_path):
    def similarity(name, a, b):
        vectors = build_vectors(counts, Space.parse(name), tmp_path / "vectors")
        return vectors.similarity([counts.index[a]], [counts.index[b]])[0]

    return similarity


def cosine(a, b):
    return np.dot(a, b) / hypot(*a) / hypot(*b)


def test_jaccard_and_simpson(similarity):
    assert similarity("jaccard", "焼酎", "車") == pytest.approx(1 / 3)
    assert similarity("simpson", "焼酎", "車") == pytest.approx(1 / 2)
    assert similarity("jaccard:verb+noun", "焼酎", "ビール") == pytest.approx(2 / 3)
    assert similarity("simpson:verb+noun", "焼酎", "ビール") == 1


def test_tfidf_cosine(similarity):
    # Four nouns have a context: 飲む and 〜の泡 have two of them, 買う three.
    wanted = cosine([4 * log(2), 2 * log(4 / 3), 0], [log(2), log(4 / 3), log(2)])
    assert similarity("tfidf:verb+noun", "焼酎", "ビール") == pytest.approx(wanted)
    # Among the verbs alone, all three nouns have 買う, so it weighs nothing.
    assert similarity("tfidf", "焼酎", "車") == 0


def test_ppmi_cosine(similarity):
    # 焼酎: ln(4·12 / 6·5), ln(2·12 / 6·4) = 0. ビール: ln(1·12 / 2·5), ln(1·12 / 2·4).
    wanted = cosine([log(1.6), 0], [log(1.2), log(1.5)])
    assert similarity("ppmi", "焼酎", "ビール") == pytest.approx(wanted)
    assert similarity("ppmi", "ビール", "車") == 0  # 車 を買う: ln(12 / 16) < 0


def test_dds(similarity):
    # Damped, 焼酎 is (1 + ln 4, 1 + ln 2), and ビール is (½, ½).
    p = (1 + log(4)) / (2 + log(8))

    def entropy(x):
        return -x * log2(x) - (1 - x) * log2(1 - x)

    divergence = entropy((p + 0.5) / 2) - (entropy(p) + entropy(0.5)) / 2
    assert similarity("dds", "焼酎", "ビール") == pytest.approx(1 - divergence)


def test_cds_relates_nouns_of_one_class_that_share_no_context(tmp_path):
    triples = [
        (f"{group}{noun}", "を", f"{group}動詞{verb}", 1)
        for group in "酒車"
        for noun, verbs in enumerate(["01", "23", "0123", "0123", "012", "123"])
        for verb in verbs
    ]
    counts = Counts.write(tmp_path / "counts", triples)
    left, right = [counts.index["酒0"]] * 2, [counts.index["酒1"], counts.index["車0"]]
    assert build_vectors(counts, DDS, tmp_path).similarity(left, right).tolist() == [0, 0]
    # One class each: the distributions are (1, 0), (1, 0) and (0, 1).
    assert build_vectors(counts, CDS, tmp_path, 2).similarity(left, right) == pytest.approx([1, 0])


def test_hit_count_pmi(similarity):
    assert similarity("hits", "焼酎", "ビール") == pytest.approx(log(2 * 6 / (3 * 2)))
    assert similarity("hits", "焼酎", "車") == -inf


def test_a_noun_is_not_its_own_sentence_context(similarity):
    assert similarity("jaccard:sentence", "焼酎", "ビール") == 0


def test_rare_pair_removal(similarity):
    assert noise.drop_rare(TABLE, 2).toarray().tolist() == [[4, 2, 0], [0, 0, 0], [0, 0, 3]]
    assert similarity("simpson:verb:rare=2", "焼酎", "車") == 0


def test_filtering(similarity):
    # PMI: 0.47, 0; 0.18, 0.41; −0.29, 1.10. A pair at β itself stays.
    assert noise.filter_by_pmi(TABLE, 0).toarray().tolist() == [[4, 2, 0], [1, 1, 0], [0, 0, 3]]
    assert noise.filter_by_pmi(TABLE, 0.3).toarray().tolist() == [[4, 0, 0], [0, 1, 0], [0, 0, 3]]
    assert similarity("jaccard:verb:filter=0.1", "焼酎", "ビール") == 0.5


def test_sampling_draws_occurrences_without_replacement():
    assert noise.sample(TABLE, 4)[1:].toarray().tolist() == [[1, 1, 0], [0, 1, 3]]
    drawn = noise.sample(csr_array([[4, 2]] * 3000), 3).toarray()
    assert (drawn.sum(axis=1) == 3).all()
    # Three of 飲飲飲飲買買 hold 0, 1 or 2 of 買 in 4, 12 and 4 of the 20 ways.
    assert np.bincount(drawn[:, 1]) / 3000 == pytest.approx([0.2, 0.6, 0.2], abs=0.03)
    assert (noise.reduce_noise(TABLE, "sample=3") != noise.sample(TABLE, 3)).nnz == 0
    assert TABLE.sum() == 12


@pytest.mark.parametrize("measure", MEASURES)
def test_neighbours_match_pairwise_similarity_and_leave_out_the_query(counts, tmp_path, measure):
    vectors = build_vectors(counts, Space.of(measure), tmp_path)
    for candidates in (np.array([2, 0, 3, 1]), np.array([1, 2])):
        found = vectors.neighbours(range(4), candidates, 4)
        assert (found.indices >= 0).any()
        for query, (indices, weights) in enumerate(zip(*found, strict=True)):
            every = vectors.similarity([query] * len(candidates), candidates)
            wanted = np.flatnonzero((every > 0) & (candidates != query))
            assert sorted(indices[indices >= 0]) == wanted.tolist()
            assert weights[indices >= 0] == pytest.approx(every[indices[indices >= 0]], abs=1e-6)


@pytest.mark.parametrize("measure", MEASURES[:-1])
def test_noise_reduction_that_leaves_nothing_gives_no_neighbours(counts, tmp_path, measure):
    for _ in ("made", "stored"):
        vectors = build_vectors(counts, Space.of(measure, noise="rare=99"), tmp_path)
        assert (vectors.neighbours([0, 1], [0, 1, 2], 2).indices == -1).all()


def test_joined_contexts_keep_their_names(counts):
    space = Space.of("ppmi", "noun+verb")
    row = context_counts(counts, space)[[counts.index["ビール"]]]
    names = context_names(counts, space).to_pylist()
    assert {names[column] for column in row.indices} == {"を 飲む", "を 買う", "〜の泡"}


def test_stored_vectors_serve_until_counts_or_classes_change(counts, tmp_path, monkeypatch):
    fit, fits = classes.fit_classes, []
    monkeypatch.setattr(classes, "fit_classes", lambda *a, **k: fits.append(a) or fit(*a, **k))

    def shape(counts, number):
        return build_vectors(counts, CDS, tmp_path / "vectors", number).matrix.shape

    assert [shape(counts, number) for number in (3, 3, None)] == [(4, 3)] * 3
    assert len(fits) == 1
    assert shape(counts, 5) == (4, 5)
    (tmp_path / "vectors/cds/data.npy").write_bytes(b"")
    assert shape(counts, 5) == (4, 5)
    assert len(fits) == 3
    assert shape(Counts.write(counts.folder, TRIPLES[:4]), 5) == (2, 5)


@pytest.mark.parametrize(
    ("options", "name"),
    [
        (("DDS",), "dds"),
        (("cds", "verb", "none"), "cds"),
        (("hit-pmi",), "hits"),
        (("tf-idf", "noun + verb"), "tfidf:verb+noun"),
        (("simpson", None, "filter"), "simpson:verb:filter=2"),
        (("simpson", None, "filtering=-0.50"), "simpson:verb:filter=-0.5"),
        (("jaccard:noun:rare=3", None, "sample=1e6"), "jaccard:noun:sample=1000000"),
    ],
)
def test_each_space_has_one_name(options, name):
    assert Space.of(*options).name == name
    assert Space.parse(name) == Space.of(*options)


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        (("dice",), "Choose dds, cds"),
        (("dds", "adverb"), "Choose verb, bare-verb"),
        (("dds", None, "loud"), "Choose none, rare=2"),
        (("dds", None, "sample=0"), "whole number from 1"),
        (("dds", None, "rare=1.5"), "whole number from 1"),
        (("dds", None, "filter=nan"), "filter=2"),
        (("dds", None, "filter="), "filter=2"),
        (("hits", "verb"), "Leave both out"),
        (("hits", None, "rare"), "Leave both out"),
    ],
)
def test_senseless_spaces_are_refused_with_the_fix(options, fix):
    with pytest.raises(InputError, match=fix):
        Space.of(*options)


def test_sentence_contexts_must_have_been_counted(tmp_path):
    with pytest.raises(InputError, match="--sentences"):
        build_vectors(Counts.write(tmp_path / "counts", TRIPLES), Space.of("hits"), tmp_path)
