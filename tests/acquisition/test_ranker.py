"""The ranker on a made-up world of random names."""

import random

import numpy as np
import pytest
from scipy.sparse import csr_array

from kb import InputError
from kb.acquisition import examples
from kb.acquisition.evidence import Gatherer, Sources
from kb.acquisition.features import Describer
from kb.acquisition.placer import Placer
from kb.acquisition.taxonomy import Taxonomy
from kb.acquisition.word_vectors import read_vectors
from kb.similarity.counts import Counts

KINDS = {
    "河川": "場所",
    "山岳": "場所",
    "野鳥": "生物",
    "樹木": "生物",
    "料理": "商品",
    "楽器": "商品",
}
GOODS = ["ブーツ", "サンダル", "シャツ", "コート", "バッグ", "ベルト"]


class World:
    """Kinds that only usage tells apart, goods that only spelling does, and titles of books."""

    def __init__(self, folder):
        self.chance = random.Random(0)
        self.pairs = [*KINDS.items(), ("本", "作品"), ("スニーカー", "衣料")]
        self.pairs += [(name, "衣料") for name in GOODS]
        self.pairs += [(name, "もの") for name in ("場所", "生物", "商品", "作品", "衣料")]
        self.triples, self.titles, self.new = [], [], {}
        for kind in KINDS:
            self.pairs += [(self.used_as(kind), kind) for _ in range(40)]
            self.new |= {self.used_as(kind): kind for _ in range(8)}
        # Like 高瀬川: the text means the river, and the taxonomy has the novel. Some have both.
        for kind in KINDS:
            for number in range(70):
                self.titles.append((title := self.used_as(kind), "本"))
                self.pairs += [(title, kind)] * (number < 10)
        self.pairs += [(self.name() + goods, goods) for goods in GOODS for _ in range(20)]
        self.pairs += [(self.name(), "楽器") for _ in range(10)]
        self.named = self.used_as("料理")
        pattern = (self.named, "郷土料理", "AなどのB", 2, f"{self.named}などの郷土料理を食べた")
        self.counts = Counts.write(folder / "counts", self.triples, patterns=[pattern])

    def name(self):
        return "".join(chr(0x4E00 + self.chance.randrange(9000)) for _ in range(3))

    def used_as(self, kind):
        name = self.name()
        self.triples += [
            (name, "を", f"{kind}{v}する", self.chance.randint(1, 5))
            for v in self.chance.sample(range(12), 5)
        ]
        return name

    def taxonomy(self, senses=True, without=()):
        pairs = [pair for pair in self.pairs + self.titles if pair[0] not in without]
        return Taxonomy.from_edges(
            *zip(*pairs, strict=True), [senses and p[1] == "本" for p in pairs]
        )


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("world"))


@pytest.fixture(scope="module")
def placer(world, tmp_path_factory):
    placer = Placer(world.taxonomy(), world.counts, tmp_path_factory.mktemp("models"), classes=6)
    assert placer.train()
    return placer


def firsts(placer, terms, method=None):
    return {
        row["term"]: row["hypernym"] for row in placer.suggest(list(terms), method, 1).to_pylist()
    }


def test_titles_pull_equation_7_under_book_but_not_the_ranker(world, placer):
    assert list(firsts(placer, world.new, "yamada-dds").values()).count("本") > len(world.new) / 2
    assert placer.default_method == "ranker"
    assert firsts(placer, world.new) == world.new  # the parent, though the grandparent is right too


def test_spelling_places_a_term_that_the_corpus_lacks_even_under_a_leaf(placer):
    expected = {"厚底ブーツ": "ブーツ", "厚底スニーカー": "スニーカー"}
    assert firsts(placer, expected) == expected


def test_scores_are_ordered_probabilities_and_never_an_empty_answer(world, placer):
    rows = placer.suggest([world.named], top=100).to_pylist()
    scores = [row["score"] for row in rows]
    assert scores == sorted(scores, reverse=True) == [row["probability"] for row in rows]
    assert 0 < scores[-1] < 0.1 < 0.7 < scores[0] <= 1
    assert "もの" not in [row["hypernym"] for row in rows]
    assert all((name, "料理") in world.pairs for name in rows[0]["neighbours"] if name != "料理")


def test_an_answer_does_not_depend_on_the_other_terms_or_the_process(world, placer):
    terms = [*world.new, "厚底ブーツ", "", "\0", "あ" * 1000, "=1+1"]
    together = placer.suggest(terms, top=1).to_pylist()
    reopened = Placer(world.taxonomy(), world.counts, placer.folder)
    for row in together[-8:]:
        assert reopened.suggest([row["term"]], top=1).to_pylist() == [row]


def test_a_term_with_nothing_to_go_on_gets_a_reason(placer):
    (row,) = placer.suggest(["Qxz"], top=3).to_pylist()
    assert row["hypernym"] is None
    assert "neither its spelling nor the corpus" in row["reason"]


def test_rejections_and_new_edges_count_without_retraining(world, placer):
    pairs = [*world.pairs, ("帽子", "衣料")]
    taxonomy = Taxonomy.from_edges(*zip(*pairs, strict=True))
    other = Placer(taxonomy, world.counts, placer.folder, rejected={"厚底ブーツ": ["ブーツ"]})
    assert firsts(other, ["厚底ブーツ", "防寒帽子"]) == {"厚底ブーツ": "衣料", "防寒帽子": "帽子"}
    assert other.model_digest("ranker") == placer.model_digest("ranker")


def test_explanations_give_neighbours_paths_contexts_and_sentences(world, placer):
    lines = list(placer.explain(world.named, "料理"))
    by_kind = {line["kind"]: line for line in lines}
    assert by_kind["probability"]["weight"] == placer.suggest([world.named])["score"][0].as_py()
    assert "などの郷土料理を食べた" in by_kind["pattern"]["detail"]
    assert any("→ 料理" in line["detail"] and "both: を 料理" in line["detail"] for line in lines)
    assert "factor" in by_kind
    assert "head" in placer.explain("厚底スニーカー", "スニーカー").column("kind")


def test_a_hidden_term_has_the_features_of_one_that_was_never_there(world, placer, tmp_path):
    terms = [pair[0] for pair in world.pairs[20::15]]

    def describe(taxonomy):
        gatherer = Gatherer(
            Sources(
                taxonomy.names, Placer(taxonomy, world.counts, placer.folder).usage, tmp_path, None
            ),
            taxonomy,
        )
        found = Describer(gatherer).describe(
            gatherer.gather(terms), csr_array((len(terms), len(taxonomy)))
        )
        return [taxonomy.names[row] for row in found.hypernyms], found.features

    hidden, absent = describe(world.taxonomy().hide(terms)), describe(world.taxonomy(without=terms))
    assert hidden[0] == absent[0]
    np.testing.assert_allclose(hidden[1], absent[1], atol=1e-4)


def test_word_vectors_are_one_more_space_and_outlast_their_file(tmp_path, monkeypatch):
    monkeypatch.setattr(examples, "MIN_EXAMPLES", 100)
    chance = np.random.default_rng(0)
    kind_of = {f"語{number}": f"類{chance.integers(6)}" for number in range(230)}
    lines = [
        " ".join([name, *map(str, np.eye(6)[int(kind[1])] + chance.normal(0, 0.1, 6))])
        for name, kind in kind_of.items()
    ]
    file = tmp_path / "words.vec"
    file.write_text("\n".join(["230 6", *lines]), "utf-8")
    new = dict(list(kind_of.items())[200:])
    taxonomy = Taxonomy.from_edges(*zip(*list(kind_of.items())[:200], strict=True))
    counts = Counts.write(tmp_path / "counts", [(name, "を", "見る", 1) for name in kind_of])
    Placer(taxonomy, counts, tmp_path / "models", word_vectors=file).train()
    file.unlink()
    assert firsts(Placer(taxonomy, counts, tmp_path / "models"), new) == new


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("犬 1 2\n猫 1\n", "line 2: Expected 2"),
        ("2 2\n犬 1 nan\n", "line 2: Expected 2"),
        ("犬 1 x\n", "line 1: Expected 2"),
        ("犬\t1\t2\n", "line 1: A vector needs"),
        ("0 300\n", "no vector"),
    ],
)
def test_bad_word_vectors_are_refused_with_their_line(tmp_path, text, message):
    (tmp_path / "v.txt").write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        list(read_vectors(tmp_path / "v.txt"))


def test_a_leaf_that_names_a_place_is_no_hypernym(world, placer):
    world_with_leaves = [*world.pairs, ("高松市", "場所"), ("クロップドパンツ", "衣料")]
    taxonomy = Taxonomy.from_edges(*zip(*world_with_leaves, strict=True))
    found = firsts(
        Placer(taxonomy, world.counts, placer.folder), ["香川県高松市", "厚手クロップドパンツ"]
    )
    assert found["香川県高松市"] != "高松市"
    assert found["厚手クロップドパンツ"] == "クロップドパンツ"


def test_many_chunks_at_once_give_the_answers_of_one(placer, monkeypatch):
    terms = placer.taxonomy.names[:60]
    whole = placer.suggest(terms, top=2).to_pylist()
    monkeypatch.setattr("kb.acquisition.placer._CHUNK", 3)
    monkeypatch.setattr("kb.acquisition.features._MANY_TERMS", 1)
    assert placer.suggest(terms, top=2).to_pylist() == whole
    assert any(row["hypernym"] for row in whole)
