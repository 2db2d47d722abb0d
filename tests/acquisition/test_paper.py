import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon

from kb import InputError, KBError
from kb.acquisition import paper
from kb.acquisition.methods import EQUATION_7, PAPER_METHODS, Parameters
from kb.acquisition.placer import Placer
from kb.acquisition.taxonomy import Taxonomy
from kb.similarity.counts import Counts

CLASSES = {
    "犬": (["柴犬", "プードル", "チワワ", "コーギー"], ["飼う", "撫でる", "洗う"]),
    "酒": (["ビール", "ワイン", "焼酎", "梅酒"], ["飲む", "注ぐ", "冷やす"]),
    "楽器": (["ピアノ", "ギター", "琴", "三味線"], ["弾く", "習う", "鳴らす"]),
}
NEW = {"ポメラニアン": "犬", "泡盛": "酒", "ウクレレ": "楽器", "カクテル犬": "酒"}
PAIRS = [(n, above) for above, (names, _) in CLASSES.items() for n in names] + [("犬", "動物")]


@pytest.fixture(scope="module")
def counts(tmp_path_factory):
    used = [*PAIRS[:-1], *NEW.items(), *((name, name) for name in CLASSES), ("これ", "犬")]
    triples = [
        (noun, "を", verb, 1 + (row + column) % 4)
        for row, (noun, above) in enumerate(used)
        for column, verb in enumerate(CLASSES[above][1])
    ]
    return Counts.write(
        tmp_path_factory.mktemp("text") / "counts",
        [*triples, ("虹", "が", "架かる", 2)],
        contexts={"noun": [("沿革", "会社の〜", 1)]},
        not_terms=["これ"],
    )


def open_placer(counts, folder, pairs=PAIRS, **options):
    return Placer(
        Taxonomy.from_edges(*zip(*pairs, strict=True)), counts, folder, classes=3, **options
    )


@pytest.fixture(scope="module")
def placer(counts, tmp_path_factory):
    return open_placer(counts, tmp_path_factory.mktemp("models"))


@pytest.mark.parametrize("method", PAPER_METHODS)
def test_each_method_goes_by_usage_and_never_by_spelling(placer, method):
    rows = placer.suggest(list(NEW), method, 1).to_pylist()
    # 犬 is the only child of 動物, so their children are equally near.
    tied = {"動物": "犬"} if method == "nearest-children" else {}
    assert {row["term"]: tied.get(row["hypernym"], row["hypernym"]) for row in rows} == NEW
    assert all(row["probability"] is None for row in rows)


def test_targets_are_unknown_terms_with_the_most_contexts_first(placer):
    assert set(placer.targets()) == {*NEW, "虹", "沿革"}
    assert set(placer.targets(4)) == set(NEW)


def test_a_term_without_evidence_gets_a_reason(placer):
    rows = placer.suggest(["未知語", "沿革", "虹"], "yamada-dds", 3).to_pylist()
    assert [(row["hypernym"], row["reason"]) for row in rows] == [
        (None, "not in the corpus"),
        (None, "never depends on a verb in the corpus"),
        (None, "no taxonomy term is used in a similar way"),
    ]
    assert len(placer.suggest([], "yamada", 1)) == 0


@pytest.mark.parametrize("method", PAPER_METHODS)
def test_never_itself_a_descendant_or_a_rejected_pair(counts, placer, method):
    other = open_placer(
        counts, placer.folder, [*PAIRS, ("動物", "ポメラニアン")], rejected={"泡盛": ["酒"]}
    )
    rows = other.suggest(["犬", "ポメラニアン", "泡盛"], method, 10).to_pylist()
    given = {(row["term"], row["hypernym"]) for row in rows}
    assert not given & {
        ("犬", "犬"),
        ("ポメラニアン", "犬"),
        ("ポメラニアン", "動物"),
        ("泡盛", "酒"),
    }


@pytest.mark.parametrize("method", EQUATION_7)
def test_the_shares_in_an_explanation_add_up_to_the_score(placer, method):
    (best,) = placer.suggest(["泡盛"], method, 1).to_pylist()
    lines = placer.explain("泡盛", "酒", method)
    assert sum(lines.column("weight")) == pytest.approx(best["score"])
    assert set(best["neighbours"]) <= set(lines.column("evidence"))
    assert all("→ 酒" in detail and "を 飲む" in detail for detail in lines.column("detail"))


def test_nearest_children_is_equation_8(counts, placer):
    classes = placer.usage.vectors("cds").matrix.toarray().astype(float)
    rows = [counts.index[name] for name in CLASSES["酒"][0]]
    mean = np.average(classes[rows], axis=0, weights=counts.frequency[rows])
    expected = 1 - jensenshannon(mean, classes[counts.index["泡盛"]], base=2) ** 2

    def score(least):
        settings = Parameters("cds", least, 0, 0)
        found, _ = paper.score(
            "nearest-children", settings, placer.usage, placer.taxonomy, ["泡盛"], 3
        )
        return found[0, placer.taxonomy.index["酒"]]

    assert score(4) == pytest.approx(expected, abs=1e-5)
    assert score(5) == 0


def test_tuning_is_redone_only_when_asked_and_the_inputs_changed(counts, tmp_path):
    (first,) = open_placer(counts, tmp_path).tune(["yamada-dds"])
    assert (first["p_at_1"], first["hidden_terms"]) == (1.0, 12)
    file = tmp_path / "yamada-dds.json"
    written = file.stat().st_ino
    open_placer(counts, tmp_path).tune(["yamada-dds"])
    changed = open_placer(counts, tmp_path, [*PAIRS, ("泡盛", "酒")])
    assert "泡盛" in changed.suggest(["カクテル犬"], "yamada-dds", 1)["neighbours"][0].as_py()
    assert file.stat().st_ino == written
    assert changed.tune(["yamada-dds"]).column("hidden_terms") == [13]


def test_a_small_taxonomy_falls_back_to_equation_7(placer):
    assert placer.train() is None
    assert placer.default_method == "yamada-dds"
    with pytest.raises(KBError, match="no trained ranker"):
        placer.suggest(["泡盛"], "ranker", 1)
    with pytest.raises(InputError, match="yamada-dds"):
        placer.suggest(["泡盛"], "magic", 1)


def test_tuning_drops_rare_hyponyms_when_they_mislead(tmp_path, monkeypatch):
    monkeypatch.setattr(paper, "ENOUGH_TO_TUNE", 10)
    chance = np.random.default_rng(0)
    pairs, triples = [], []
    for number in range(31):
        kind = f"類{number % 3}"
        pairs += [(f"語{number}", kind)] * (number < 30)
        own = [f"{kind}の{verb}" for verb in chance.choice(12, 5, replace=False)]
        triples += [(f"語{number}", "を", verb, 1) for verb in own]
        triples.append((f"語{number}", "を", "見る", 1000))
    # Seen once each, with the verb that goes with everything.
    pairs += [(f"稀{number}", "作品") for number in range(200)]
    triples += [(f"稀{number}", "を", "見る", 1) for number in range(200)]
    placer = open_placer(Counts.write(tmp_path / "counts", triples), tmp_path / "models", pairs)

    def neighbours():
        (indices,), _ = placer.neighbours(["語30"], "dds", 300)
        return {placer.taxonomy.names[row][0] for row in indices if row >= 0}

    assert neighbours() == {"語", "稀"}
    assert placer.tune(["yamada-dds"]).column("min_contexts") == [3]
    assert neighbours() == {"語"}
    assert placer.suggest(["語30"], "yamada-dds", 1)["hypernym"].to_pylist() == ["類0"]
