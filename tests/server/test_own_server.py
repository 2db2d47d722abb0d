"""The commands on a server of the user's own, which already holds other data.

KB_TEST_URI and KB_TEST_PASSWORD run this on an empty scratch server of another Neo4j release.
"""

import json
import os
import socket
from contextlib import closing
from importlib.resources import files

import pytest

from kb.cli import main
from kb.graph import saved
from kb.graph.connection import Graph
from kb.home import Home
from kb.server.address import Address
from kb.server.local import LocalServer

DEMO = files("kb.api") / "data"

# Their data borrows our relationship types, property names and one of our terms' names.
THEIR_SCHEMA = "CREATE CONSTRAINT their_names FOR (n:Theirs) REQUIRE n.name IS UNIQUE"
THEIR_DATA = """
CREATE (a:Theirs {name: '柴犬', batch: 1}), (b:Theirs {name: '犬', format: 7}), (:Theirs),
       (a)-[:IS_A {batch: 1}]->(b), (b)-[:IS_A]->(a), (a)-[:ACQUIRED {score: 1.0}]->(b),
       (a)-[:SIMILAR_TO {measure: 'dds', weight: 1.0}]->(b), (b)-[:ALIAS_OF]->(a),
       (b)-[:REJECTED]->(a)
"""
THEIR_STATE = [
    "MATCH (n:Theirs) RETURN elementId(n), labels(n), properties(n)",
    "MATCH (n:Theirs)-[r]-(m) RETURN elementId(r), type(r), properties(r), elementId(m)",
    "SHOW CONSTRAINTS YIELD name, createStatement WHERE name = 'their_names'",
]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    if uri := os.environ.get("KB_TEST_URI"):
        yield Address(uri, "", "neo4j", os.environ["KB_TEST_PASSWORD"], "neo4j")
        return
    server = LocalServer(Home(tmp_path_factory.mktemp("theirs")))
    yield server.start()
    server.stop()


@pytest.fixture
def kb(address, tmp_path, monkeypatch, capsys):
    """Run a command line on that server, expect an exit code, and return all that it printed."""
    monkeypatch.setenv("KB_NEO4J_URI", address.bolt)
    monkeypatch.setenv("KB_NEO4J_PASSWORD", address.password)
    monkeypatch.setenv("KB_HOME", str(tmp_path / "home"))

    def kb(*words, code=0):
        ended = main.run([str(word) for word in words])
        printed = "".join(capsys.readouterr())
        assert ended == code, (words, printed)
        assert address.password not in printed
        return printed

    yield kb
    assert not (tmp_path / "home" / "neo4j").exists(), "no local server was started"


def their_state(graph):
    rows = [row for query in THEIR_STATE for row in graph.read(query).rows]
    return sorted(json.dumps(row, sort_keys=True) for row in rows)


def test_the_commands_work_and_leave_other_data_alone(kb, address, tmp_path):
    with closing(Graph(address)) as graph:
        graph.write(THEIR_SCHEMA)
        graph.write(THEIR_DATA)
        before = their_state(graph)
        more = tmp_path / "more.tsv"
        more.write_text("hyponym\thypernym\n豆柴\t柴犬\n", "utf-8")

        assert address.bolt in kb("start")
        kb(
            *("build", "--wikipedia", DEMO / "demo-wiki.xml"),
            *("--pairs", DEMO / "demo-pairs.tsv", "--corpus", DEMO / "demo-text.txt"),
        )
        kb("load", "pairs", more)
        assert "犬" in kb("hypernyms", "豆柴")
        assert "豆柴" in kb("hyponyms", "柴犬")
        assert "豆柴" in kb("search", "豆")
        assert "柴犬" in kb("path", "豆柴", "犬")
        assert "料理" in kb("suggest", "深川めし", "--method", "yamada-dds")
        assert address.bolt in kb("status")
        for line in [
            "siblings 柴犬",
            "similar 深川めし",
            "explain 深川めし",
            "similarity",
            "acquire",
            "accept 深川めし 料理",
            "reject 豆柴 柴犬",
            "add 甲斐犬種 犬",
            "move 甲斐犬種 柴犬",
            "alias しばいぬ 柴犬",
            "remove 甲斐犬種",
            "unload more.tsv",
            "sources",
            "export tsv",
            "check",
        ]:
            kb(*line.split())
        values = {"term": "柴犬", "other": "犬", "hypernym": "犬", "text": "犬"}
        for query in saved.library():
            kb(
                "query",
                query.name,
                *(f"--param={k}={values[k]}" for k in query.parameters if k in values),
            )
        kb("undo", graph.read("MATCH (b:Batch) RETURN max(b.id)").rows[0][0])
        assert "undo" in kb("history")
        assert ":7474/browser/" in kb("browse", "--no-open")
        assert (tmp_path / "home/cache/console/saved-queries.zip").exists()

        assert their_state(graph) == before


@pytest.mark.parametrize("line", ["stop", "backup kb.zip", "restore kb.zip"])
def test_what_only_the_local_server_can_do_says_why_not(kb, line):
    assert "your own server" in kb(*line.split(), code=2)


@pytest.mark.parametrize(
    ("variable", "value"), [("KB_NEO4J_PASSWORD", "wrong"), ("KB_NEO4J_DATABASE", "absent")]
)
def test_a_wrong_setting_is_named(kb, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    assert variable in kb("start", code=1)


def test_an_unreachable_server_is_named(kb, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("KB_NEO4J_URI", f"bolt://127.0.0.1:{deaf.getsockname()[1]}")
        assert "KB_NEO4J_URI" in kb("start", code=1)
