"""Replacing stored neighbours in a database that is being read."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from kb.graph.neighbours import NeighbourEdges, write_neighbours

NAMES = [f"語{n}" for n in range(400)]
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
    return {term: dict(zip(*rest, strict=True)) for term, *rest in rows if rest[0]}


def stored(graph):
    return {term: dict(found) for term, found in graph.read(STORED).rows}


@pytest.mark.parametrize("k", [5, 80])  # Neo4j stores the edges of a dense node differently
def test_a_reader_sees_old_neighbours_or_new_ones(graph, k):
    old, new = drawn(0, 30, k), drawn(1, 30, k)
    write_neighbours(graph, old)
    write_neighbours(graph, drawn(2, 30, k, "cds"))
    versions, seen = [expected(old), expected(new)], set()
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(lambda: [write_neighbours(graph, one) for one in (new, old) * 3])
        while not writing.done():
            for term, found in stored(graph).items():
                seen.add([version[term] for version in versions].index(found))
        writing.result()
    assert seen == {0, 1}


def test_only_the_terms_that_changed_are_written(graph):
    edges = drawn(0, 6, 4)
    write_neighbours(graph, edges)
    graph.write("MATCH ()-[edge:SIMILAR_TO]->() SET edge.note = 'mine'")
    edges.weights[0, 2] /= 2
    edges.indices[1, 3] = -1
    edges.indices[2] = -1
    write_neighbours(graph, edges)
    assert {term: found for term, found in stored(graph).items() if found} == expected(edges)
    for kind, terms in (("SIMILAR_TO", "345"), ("RETIRED_SIMILAR_TO", "012")):
        noted = "MATCH (term)-[edge {note: 'mine'}]->() WHERE type(edge) = $kind RETURN term.name"
        found = graph.read(noted, kind=kind).column("term.name")
        assert sorted(found) == sorted([f"新{n}" for n in terms] * 4)


def test_many_neighbours_fit_a_small_server(graph):
    old, new = drawn(0, 300, 300), drawn(1, 300, 300)
    write_neighbours(graph, old)
    write_neighbours(graph, new)
    assert stored(graph) == expected(new)
