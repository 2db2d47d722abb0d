import random

import networkx as nx
import pytest

from kb.evaluation.checks import Oracle, Settings, bulk_scores
from kb.graph import saved


def scores(base, term, **parameters):
    return {row["hypernym"]: row["score"] for row in base.query("score", parameters, term=term)}


def given(neighbours):
    return [{"name": name, "weight": weight} for name, weight in neighbours]


def operators(plan):
    yield plan["operatorType"]
    for child in plan.get("children", ()):
        yield from operators(child)


def test_figure_4_of_the_paper(base, draw):
    cars = ["軽自動車", "オペルアストラ", "TVR Tuscan", "ルノーLutecia"]
    base.add_pairs([("三菱ミニカ", "軽自動車"), *((car, "車") for car in cars)])
    made_up = {"三菱ミニカ": 0.9, "オペルアストラ": 0.8, "TVR Tuscan": 0.75, "ルノーLutecia": 0.7}
    draw(
        ("シトロエンAX", "SIMILAR_TO", name, {"weight": weight, "measure": "dds"})
        for name, weight in made_up.items()
    )

    first, second = base.query("score", term="シトロエンAX", k=4, smin=0.7, d=0.65)

    # 三菱ミニカ is two steps below 車, the others one: 0.65 × 0.9 + 0.8 + 0.75 + 0.7.
    assert (first["hypernym"], first["score"]) == ("車", pytest.approx(2.835))
    assert (second["hypernym"], second["score"]) == ("軽自動車", pytest.approx(0.9))
    votes = {vote["name"]: (vote["steps"], vote["share"]) for vote in first["neighbours"]}
    assert votes["三菱ミニカ"] == (2, pytest.approx(0.585))
    assert votes["オペルアストラ"] == (1, 0.8)
    # With d = 0 only parents score; with one neighbour, its parent wins.
    assert scores(base, "シトロエンAX", d=0) == pytest.approx({"車": 2.25, "軽自動車": 0.9})
    for narrow in ({"k": 1}, {"smin": 0.85}):
        found = scores(base, "シトロエンAX", d=0.65, **narrow)
        assert found == pytest.approx({"軽自動車": 0.9, "車": 0.585})


@pytest.mark.parametrize("seed", range(12))
def test_cypher_the_bulk_sum_and_networkx_agree_on_random_graphs(base, draw, seed):
    chance = random.Random(seed)
    names = [f"語{number}" for number in range(chance.randint(8, 60))]
    chance.shuffle(names)
    reach = chance.choice([3, 10, 60])  # a short reach makes the graph deep
    edges = [
        (name, parent, chance.random() < 0.25)
        for position, name in enumerate(names)
        for earlier in [names[max(0, position - reach) : position]]
        for parent in chance.sample(earlier, min(len(earlier), chance.randint(1, 3)))
    ]
    draw((a, "IS_A", b, {"qualified": True} if qualified else {}) for a, b, qualified in edges)
    taxonomy, oracle = base.load_taxonomy(), Oracle(edges)
    whole = nx.DiGraph([edge[:2] for edge in edges])

    compared = 0
    for number in range(10):
        term = chance.choice([f"未知{number}", chance.choice(names)])
        # Few distinct weights, so that ties fall on the borders of k and smin.
        neighbours = [(name, chance.randint(1, 8) / 8) for name in chance.sample(names, 8)]
        settings = Settings(
            chance.randint(1, 9), chance.choice([0, 0.25, 0.5]), chance.choice([0, 0.4, 1])
        )
        expected = {h: s for h, s in oracle.scores(term, neighbours, settings).items() if s}
        assert bulk_scores(taxonomy, term, neighbours, settings) == pytest.approx(expected)

        barred = {term} | (nx.ancestors(whole, term) if term in whole else set())
        allowed = pytest.approx({h: s for h, s in expected.items() if h not in barred})
        assert scores(base, term, neighbours=given(neighbours), **settings._asdict()) == allowed
        measure = f"measure{number}"
        draw((term, "SIMILAR_TO", n, {"weight": w, "measure": measure}) for n, w in neighbours)
        assert scores(base, term, measure=measure, **settings._asdict()) == allowed
        compared += len(expected)
    assert compared > 10


def test_the_walk_is_a_pruning_breadth_first_search(base):
    query = saved.get("score")
    with base.graph.session() as session:
        plan = session.run(f"EXPLAIN {query.text}", query.bind({"term": "犬"})).consume().plan
    walks = [operator for operator in operators(plan) if "VarLength" in operator]
    assert walks
    assert all(walk.startswith("VarLengthExpand(Pruning,BFS") for walk in walks)


def test_a_ladder_with_billions_of_paths_is_walked_to_32_steps(base, draw):
    edges = [(f"{a}{n}", f"{b}{n + 1}", False) for n in range(40) for a in "左右" for b in "左右"]
    draw((lower, "IS_A", upper, {}) for lower, upper, _ in edges)
    neighbours, settings = [("左0", 1.0)], Settings(1, 0, 1)
    expected = {f"{side}{step}": 1.0 for side in "左右" for step in range(1, 33)}

    assert scores(base, "未知", neighbours=given(neighbours), d=1) == expected
    assert bulk_scores(base.load_taxonomy(), "未知", neighbours, settings) == expected
    assert Oracle(edges).scores("未知", neighbours, settings) == expected
    assert set(base.hypernyms("左0").column("name")) == set(expected)
    assert len(base.hyponyms("左40")) == 64
    assert len(base.path("左0", "右30")) == 31
    assert base.is_a("左0", "右32")
    draw([("未知", "SIMILAR_TO", "左0", {"weight": 1.0, "measure": "dds"})])
    assert len(base.query("evidence", term="未知", hypernym="右32")) == 1
    assert base.query("common-hypernyms", term="左0", other="右0").column("name") == ["右1", "左1"]


def test_tuned_values_are_the_defaults_and_rejected_pairs_are_left_out(small):
    expected = {"料理": 0.8 + 0.5 * 0.5, "麺料理": 0.5, "生き物": 0.5 * 0.25}
    assert scores(small, "深川めし") == pytest.approx(expected)
    assert list(scores(small, "深川めし", limit=2)) == ["料理", "麺料理"]
    assert scores(small, "深川めし", measure="cds") == pytest.approx({"麺料理": 0.9, "料理": 0.45})


def test_a_qualified_edge_counts_only_as_a_first_step(small):
    assert scores(small, "鴨川", neighbours=given([("高瀬川", 1)])).keys() == {"川", "小説", "作品"}
    assert scores(small, "鴨川", neighbours=given([("一之船入", 1)])).keys() == {"高瀬川", "川"}


def test_acquisitions_never_feed_a_score(small):
    assert scores(small, "紀州犬", neighbours=given([("甲斐犬", 1)])) == {}
