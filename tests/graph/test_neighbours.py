"""Replacing stored neighbours in a database that is being read."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from graphs import snapshot

from kb.errors import KBError
from kb.graph.batches import NEIGHBOURS_OF
from kb.graph.neighbours import NeighbourEdges, write_neighbours

NAMES = [f"語 {n}" for n in range(400)]
STORED = """
MATCH (term:Term) WHERE term.name STARTS WITH '新'
RETURN term.name, [(term)-[edge:SIMILAR_TO {measure: 'dds'}]->(other) | [other.name, edge.weight]]
"""


@pytest.fixture
def graph(base):
    base.add_pairs([(name, "物") for name in NAMES])
    return base.graph


def drawn(seed, terms, k, measure="dds"):
    rng = np.random.default_rng(seed)
    indices = np.array([rng.choice(len(NAMES), k, replace=False) for _ in range(terms)], np.int32)
    weights = rng.random((terms, k), np.float32)
    return NeighbourEdges(measure, [f"新{n}" for n in range(terms)], NAMES, indices, weights)


def expected(edges):
    rows = map(edges.row, range(len(edges.terms)))
    return {term: wanted for term, wanted in rows if wanted}


def stored(graph):
    return {term: dict(found) for term, found in graph.read(STORED).rows}


def answers(base, term):
    similar = base.query("similar", term=term, measure="dds", limit=1000).rows
    scores = base.query("score", term=term, measure="dds", k=1000, smin=0, d=0.5).rows
    return similar, scores


@pytest.mark.parametrize("k", [5, 80])  # Neo4j stores the edges of a dense node differently
def test_a_reader_sees_old_neighbours_or_new_ones(base, graph, k):
    old, new = drawn(0, 3, k), drawn(1, 3, k)
    write_neighbours(graph, drawn(2, 3, k, "cds"))
    versions, seen = [], set()
    for edges in (old, new):
        write_neighbours(graph, edges)
        versions.append(answers(base, "新1"))
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(lambda: [write_neighbours(graph, one) for one in (old, new) * 2])
        while not writing.done():
            for query, found in enumerate(answers(base, "新1")):
                seen.add([version[query] for version in versions].index(found))
        writing.result()
    assert seen == {0, 1}


def test_a_half_applied_swap_is_hidden_and_a_later_run_mends_it(base, graph, monkeypatch):
    old, new = drawn(0, 3, 9), drawn(1, 3, 9)
    write_neighbours(graph, old)
    before, whole = answers(base, "新1"), snapshot(base)
    assert base.query("evidence", term="新1", hypernym="物").rows

    def half(*_):
        graph.write("MATCH ()-[edge:SIMILAR_TO]->() WHERE edge.weight < 0.5 DELETE edge")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("kb.graph.neighbours._swap", half)
        write_neighbours(graph, new)
    assert len(stored(graph)["新1"]) < 9
    assert answers(base, "新1") == before
    assert not base.query("evidence", term="新1", hypernym="物").rows
    write_neighbours(graph, old)
    assert snapshot(base) == whole


def test_replacing_neighbours_is_refused_without_room_for_the_new_ones(base, graph, monkeypatch):
    old = drawn(0, 3, 9)
    with base.store.writing() as writer:
        writer.commit({NEIGHBOURS_OF + "dds": "old"}, old)
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1_000_000))
    with pytest.raises(KBError, match="Free some space"), base.store.writing() as writer:
        writer.commit({NEIGHBOURS_OF + "dds": "new"}, drawn(1, 100, 300))
    assert stored(base.graph) == expected(old)
    assert base.store.state()[NEIGHBOURS_OF + "dds"] == "old"


def test_a_neighbour_that_stays_keeps_its_edge_and_one_that_goes_leaves_the_notes(graph):
    edges = drawn(0, 6, 4)
    write_neighbours(graph, edges)
    graph.write("MATCH ()-[edge:SIMILAR_TO]->() SET edge.note = 'mine'")
    edges.weights[0, 2] /= 2
    edges.indices[1, 3] = -1
    edges.indices[2] = -1
    write_neighbours(graph, edges)
    assert {term: found for term, found in stored(graph).items() if found} == expected(edges)
    noted = "MATCH (term)-[edge {note: 'mine'}]->() WHERE type(edge) = $kind RETURN term.name"
    assert len(graph.read(noted, kind="SIMILAR_TO")) == 19
    retired = graph.read(noted, kind="RETIRED_SIMILAR_TO").column("term.name")
    assert sorted(retired) == ["新1", *["新2"] * 4]


def test_many_neighbours_fit_a_small_server(graph):
    old, new = drawn(0, 300, 300), drawn(1, 300, 300)
    write_neighbours(graph, old)
    write_neighbours(graph, new)
    assert stored(graph) == expected(new)
