import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from kb.acquisition import tuning
from kb.acquisition.scoring import best, bulk_sum, neighbour_matrix, supporters
from kb.acquisition.taxonomy import MAX_DEPTH, Taxonomy


def taxonomy_of(pairs, qualified=()):
    return Taxonomy.from_edges(*zip(*pairs, strict=True), [pair in qualified for pair in pairs])


def near(taxonomy, similarities, smin=0.0):
    rows = taxonomy.rows(similarities)[None]
    return neighbour_matrix(rows, np.array([list(similarities.values())]), len(taxonomy), smin)


def scores(taxonomy, similarities, d, smin=0.0):
    _, columns, values = best(bulk_sum(taxonomy, near(taxonomy, similarities, smin), d), 1000)
    return {taxonomy.names[c]: value for c, value in zip(columns, values, strict=True)}


def test_figure_4_places_the_citroen_under_car():
    cars = [(name, "車") for name in ("軽自動車", "オペルアストラ", "TVR Tuscan", "ルノー Lutecia")]
    taxonomy = taxonomy_of([("三菱ミニカ", "軽自動車"), *cars])
    made_up = {"三菱ミニカ": 0.9, "オペルアストラ": 0.8, "TVR Tuscan": 0.75, "ルノー Lutecia": 0.7}
    # 車: 0.8 + 0.75 + 0.7 + 0.65 × 0.9 = 2.835. 軽自動車: 0.9.
    assert scores(taxonomy, made_up, 0.65) == pytest.approx({"車": 2.835, "軽自動車": 0.9})
    assert scores(taxonomy, made_up, 0.0) == pytest.approx({"車": 2.25, "軽自動車": 0.9})
    assert scores(taxonomy, made_up, 0.5, smin=0.8) == pytest.approx({"車": 1.25, "軽自動車": 0.9})
    pair = np.array([0]), taxonomy.rows(["車"])
    assert supporters(taxonomy, near(taxonomy, made_up), 0.65, *pair, 2) == [
        ["オペルアストラ", "TVR Tuscan"]
    ]


def test_a_qualified_edge_is_only_a_first_step():
    pairs = [("支流", "高瀬川"), ("高瀬川", "川"), ("高瀬川", "小説"), ("小説", "作品")]
    taxonomy = taxonomy_of(pairs, [("高瀬川", "小説")])
    assert set(scores(taxonomy, {"支流": 1.0}, 0.5)) == {"高瀬川", "川"}
    assert set(scores(taxonomy, {"高瀬川": 1.0}, 0.5)) == {"川", "小説", "作品"}


def test_walks_stop_at_the_depth_limit():
    taxonomy = taxonomy_of([(f"n{i}", f"n{i + 1}") for i in range(50)])
    assert len(scores(taxonomy, {"n0": 1.0}, 1.0)) == MAX_DEPTH
    assert taxonomy.descendants(taxonomy.rows(["n50"])).nnz == 50


def test_hiding_keeps_numbers_and_drops_emptied_hypernyms():
    taxonomy = taxonomy_of([("柴犬", "犬"), ("犬", "動物"), ("鮭", "魚")])
    rest = taxonomy.hide(["柴犬", "鮭", "unknown"])
    assert [name for name in rest.names if rest.present[rest.index[name]]] == ["動物", "犬"]
    assert taxonomy.present.all()
    assert rest.digest != taxonomy.digest


# Cycles too: users may add their own edges.
EDGES = st.dictionaries(
    st.tuples(*[st.sampled_from("abcdefghi")] * 2), st.booleans(), min_size=1, max_size=22
)


@settings(max_examples=60)
@given(EDGES, st.sampled_from([0.0, 0.4, 1.0]))
def test_the_sum_and_the_paths_agree_with_networkx(edges, d):
    taxonomy = taxonomy_of(list(edges), [edge for edge in edges if edges[edge]])
    similarities = {name: 1 / (2 + row) for row, name in enumerate(taxonomy.names)}
    expected = dict.fromkeys(taxonomy.names, 0.0)
    for name, similarity in similarities.items():
        graph = nx.DiGraph([edge for edge in edges if not edges[edge] or edge[0] == name])
        graph.add_node(name)
        for above, r in nx.single_source_shortest_path_length(graph, name).items():
            if r:
                expected[above] += d ** (r - 1) * similarity
                path = taxonomy.path(taxonomy.index[name], taxonomy.index[above])
                assert len(path) == r + 1
                assert nx.is_path(graph, path)
    assert scores(taxonomy, similarities, d) == pytest.approx(
        {k: v for k, v in expected.items() if v}
    )


def test_the_one_pass_grid_equals_a_run_for_each_point():
    chance = np.random.default_rng(1)
    pairs = [(f"n{i:03}", f"n{chance.integers(min(i, 25)):03}") for i in [*range(1, 150)] * 2]
    taxonomy = taxonomy_of(pairs)
    indices = np.array([chance.permutation(len(taxonomy))[:50] for _ in range(80)], np.int32)
    weights = -np.sort(-chance.random(indices.shape, np.float32))
    indices[:10, 4:], weights[:10, 4:] = -1, 0
    right = chance.random((80, len(taxonomy))) < 0.3
    ds = (0.0, 0.35, 1.0)
    grid = tuning.hit_grid(taxonomy, indices, weights, csr_array(right), ds)
    assert len(np.unique(grid)) > 10
    for place in chance.integers(grid.shape, size=(40, 3)):
        d, k, smin = ds[place[0]], tuning.K_GRID[place[1]], tuning.SMIN_GRID[place[2]]
        neighbours = neighbour_matrix(indices[:, :k], weights[:, :k], len(taxonomy), smin)
        rows, columns, _ = best(bulk_sum(taxonomy, neighbours, d), 1)
        assert grid[tuple(place)] == right[rows, columns].sum()
