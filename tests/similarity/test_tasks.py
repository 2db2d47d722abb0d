import json
from pathlib import Path

import numpy as np
import pytest

from kb.cli import main
from kb.errors import InputError
from kb.evaluation.headed import read_columns
from kb.evaluation.phrases import COLUMNS, draw_phrases, task_two
from kb.evaluation.similarity import Experiment, Items, Trial, best_point, choose_spaces, held_out_f
from kb.evaluation.thesaurus import read_thesaurus, task_one
from kb.home import Home
from kb.similarity.counts import Counts
from kb.similarity.spaces import Space, build_vectors

# word: class, its own verb, occurrences (one of which is the が ある that all words share)
WORDS = {
    "焼酎": ("1.4350", "飲む", 30),
    "ビール": ("1.4350", "飲む", 20),
    "ワイン": ("1.4350", "飲む", 12),
    "どぶろく": ("1.4350", "飲む", 9),
    "酒": ("1.4350", "飲む", 50),
    "車": ("1.4650", "運転する", 20),
    "犬": ("1.5501", "飼う", 21),
    "猫": ("1.5501", "飼う", 40),
    "会議": ("1.3510", "開く", 13),
}
COORDINATIONS = [
    ("焼酎", "ビール", "酒", 2, ""),
    ("ビール", "焼酎", "酒", 1, ""),
    ("焼酎", "どぶろく", "酒", 1, ""),  # too rare
    ("ビール", "車", "会議", 1, ""),  # of two classes
    ("犬", "猫", None, 5, ""),
    ("猫", "犬", None, 1, ""),
    ("ビール", "ワイン", None, 11, ""),  # a set phrase
    ("ワイン", "ビール", None, 1, ""),
]
THESAURUS = {word: {facts[0]} for word, facts in WORDS.items()}


@pytest.fixture
def counts(tmp_path):
    home = Home(tmp_path / "home")
    home.create()
    triples = [(word, "を", verb, count - 1) for word, (_, verb, count) in WORDS.items()]
    triples += [(word, "が", "ある", 1) for word in WORDS]
    sentences = [row[:2] for row in COORDINATIONS]
    made = Counts.write(
        home.counts / "c", triples, coordinations=COORDINATIONS, sentences=sentences
    )
    (home.counts / "current").write_text("c")
    return made


@pytest.fixture
def write(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "file.tsv").write_text(text.replace(" ", "\t"), encoding)
        return tmp_path / "file.tsv"

    return write


@pytest.fixture
def evaluate(counts, tmp_path, capsys):
    def evaluate(*words):
        code = main.run(["eval", *map(str, words), "--home", str(tmp_path / "home")])
        return code, *capsys.readouterr()

    return evaluate


@pytest.fixture
def thesaurus_file(write):
    return write("word class\n" + "".join(f"{w} {facts[0]}\n" for w, facts in WORDS.items()))


def pairs_of(counts, items, related):
    chosen = items.related == related
    rows = zip(items.left[chosen, 0], items.right[chosen, 0], strict=True)
    return {(counts.nouns[a], counts.nouns[b]) for a, b in rows}


def test_best_f_stays_near_precision_equal_to_recall():
    related = np.array([1, 0, 1, 0, 1, 0], bool)
    # The top five give F = 0.75, but with precision 0.6 and recall 1.
    assert best_point(np.arange(6.0)[::-1], related) == pytest.approx((2 / 3, 2 / 3, 2 / 3, 3))


def test_ties_are_not_parted_and_all_related_is_no_answer():
    related = np.array([1, 1, 0, 0], bool)
    assert best_point(np.zeros(4), related) == (0, 0, 0, None)
    assert best_point(np.array([1, *[-np.inf] * 3]), related) == pytest.approx((2 / 3, 1, 0.5, 1))


def test_held_out_f_does_not_see_the_half_that_it_judges():
    related, half = np.array([1, 0, 1, 0], bool), np.array([1, 1, 0, 0], bool)
    items = Items(None, None, related, half, "")
    # Each setting is perfect on one half and backwards on the other.
    one, other = (Trial(None, np.array(s), None) for s in ([1, 0, 0, 1], [0, 1, 1, 0]))
    assert held_out_f([one, other], items) == 0
    assert held_out_f([one, other, Trial(None, related * 1.0, None)][::-1], items) == 1


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("phrases", {("焼酎", "ビール")}),
        ("reversible", {("焼酎", "ビール"), ("犬", "猫")}),
        ("auto", {("焼酎", "ビール"), ("犬", "猫")}),
        ("all", {("焼酎", "ビール"), ("犬", "猫"), ("ビール", "ワイン")}),
    ],
)
def test_related_pairs(counts, source, wanted):
    assert pairs_of(counts, task_one(counts, THESAURUS, source, 10), True) == wanted


def test_the_unrelated_word_is_nearest_in_frequency_and_far_in_every_sense(counts):
    # 車 is as frequent as ビール, but a product like 焼酎.
    assert pairs_of(counts, task_one(counts, THESAURUS, "phrases", 10), False) == {("焼酎", "犬")}
    two_senses = THESAURUS | {"犬": {"1.5501", "1.4570"}}
    assert pairs_of(counts, task_one(counts, two_senses, "phrases", 10), False) == {
        ("焼酎", "会議")
    }


def test_a_thesaurus_may_use_numbers_or_paths(write):
    file = write("class word\n1.4350-02 ﾋﾞｰﾙ\n食料/飲料 ビール\n", "cp932")
    assert read_thesaurus(file, "cp932") == {"ビール": {"1.4350", "食料/飲料"}}


def test_a_phrase_scores_the_mean_of_both_similarities_to_c(counts, write, tmp_path):
    file = write("a b c label\n焼酎 車 酒 0\n焼酎 ビール 酒 ○\n犬 猫 酒 ?\n焼酎 どぶろく 酒 1\n")
    items = task_two(counts, file, 10)
    assert items.related.tolist() == [False, True]
    assert "1 unsure and 1 with a rare word" in items.description
    vectors = build_vectors(counts, Space.of("jaccard"), tmp_path)
    assert items.scores(vectors) == pytest.approx([(1 + 1 / 3) / 2, 1])


def test_drawn_phrases_are_distinct_frequent_and_in_the_thesaurus(counts):
    assert len(draw_phrases(counts, 9, None, 10)) == 2
    assert draw_phrases(counts, 9, set(WORDS) - {"車"}, 10).rows == [("ビール", "焼酎", "酒", "")]


def test_the_contexts_that_chose_the_pairs_are_refused(counts):
    with pytest.raises(InputError, match="give the answers away"):
        choose_spaces(counts, [], ["verb+coordination"], [])


def test_eval_similarity_lists_every_cell_of_table_4(evaluate, thesaurus_file):
    code, out, err = evaluate("similarity", thesaurus_file, "--format", "json")
    rows = json.loads(out)
    assert (code, len(rows)) == (0, 5 * 5 * 4 + 2)
    assert "2 related pairs" in err
    f = {(row["measure"], row["noise"], row["context"]): row["f"] for row in rows}
    assert f["simpson", "none", "verb"] == 1
    assert f["simpson", "none", "noun"] == 0


def test_the_figures_have_a_glyph_for_every_label(evaluate, thesaurus_file, tmp_path, recwarn):
    options = "--measure", "simpson", "--context", "verb", "--format", "table"
    code, out, _ = evaluate("similarity", thesaurus_file, *options, "--plots", tmp_path / "plots")
    assert code == 0
    assert out.split()[:3] == ["noise", "context", "simpson"]
    files = sorted((tmp_path / "plots").iterdir())
    assert [f.stem for f in files] == ["task1-filter", "task1-frequency-simpson", "task1-sample"]
    assert all(file.read_bytes().startswith(b"\x89PNG") for file in files)
    assert not [warning for warning in recwarn if "Glyph" in str(warning.message)]


def test_drawn_phrases_can_be_labelled_and_evaluated(evaluate, write):
    _, drawn, _ = evaluate("draw-phrases")
    file = write(drawn.replace("酒\t\n", "酒\t1\n").replace("会議\t\n", "会議\t0\n"))
    code, out, _ = evaluate("phrases", file, "--measure", "dds", "--noise", "none")
    assert code == 0
    assert out.splitlines()[1].startswith("dds\tnone\tverb\t1.0\t")


@pytest.mark.parametrize(
    ("command", "text", "message"),
    [
        ("similarity", "犬 1.5501\n猫 1.5501\n", "line 1: it needs a header row"),
        ("similarity", "word class\n犬 動物\n", "line 2: the class '動物' shows no broad class"),
        ("similarity", "word class\n象 1.5501\n", "Load more text"),
        ("phrases", "a b c label\n犬 猫 酒 \n", "line 2: the column label is empty"),
        ("phrases", "a b c label\n犬 猫 酒 maybe\n", "line 2: the label is 'maybe'"),
        ("phrases", "a b c label\n犬 猫 酒 0\n", "both a right and a wrong phrase"),
    ],
)
def test_bad_files_are_refused(evaluate, write, command, text, message):
    code, out, err = evaluate(command, write(text))
    assert (code, out) == (2, "")
    assert message in err


def test_the_sweep_scores_as_the_stored_spaces_do(counts, tmp_path):
    items = task_one(counts, THESAURUS, "all", 10)
    spaces = choose_spaces(counts, [], ["verb"], ["none", "filter=0", "sample=15"])
    for space, scores, _ in Experiment.run(counts, items, spaces, tmp_path).trials:
        assert scores == pytest.approx(items.scores(build_vectors(counts, space, tmp_path)))


def test_the_shipped_labels_hold_500_decided_phrases():
    file = Path(__file__).parents[2] / "benchmarks/labels/phrases.tsv"
    rows = [cells for _, cells in read_columns(file, COLUMNS)]
    assert len({tuple(row[:3]) for row in rows if row[3] in "01"}) == 500
