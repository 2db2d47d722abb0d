import json

import pytest
from graphs import snapshot

from kb import InputError
from kb.cli.querying import parse_parameters
from kb.graph import saved


def rows(result):
    assert result.code == 0, result.err
    return json.loads(result.out)


def test_without_a_name_it_lists_the_library(run):
    listed = {row["name"]: row for row in rows(run("query", "--format", "json"))}
    assert tuple(listed) == saved.names()
    assert listed["search"]["parameters"] == "text, limit (50)"
    assert run("query", "score", "--show").out == saved.text("score")


def test_names_stay_text(small, run):
    own = "MATCH (:Term {name: $n})-[:IS_A]->(h) RETURN h.name AS name LIMIT $top"
    for name in ("007", "NULL", "1.10", "2024", "Crohn's", "[b]x"):
        for words in (["ancestors", "-p", f"term={name}"], [own, "-p", f"n={name}", "-p", "top=1"]):
            assert rows(run("query", *words, "--format", "json"))[0]["name"] == "記号"


@pytest.mark.parametrize(
    ("assignment", "value"),
    [
        ("x=5", 5),
        ("x=0.5", 0.5),
        ("x=true", True),
        ('x=["犬"]', ["犬"]),
        ("x=007", "007"),
        ("x=1.10", "1.10"),
        ("x=null", "null"),
        ("x=NaN", "NaN"),
        ("x=a=b", "a=b"),
        ("x=" + "9" * 30, "9" * 30),
        ("x:=null", None),
        ('x:="5"', "5"),
    ],
)
def test_other_parameters_are_typed_only_without_loss(assignment, value):
    parsed = parse_parameters("RETURN $x", [assignment])["x"]
    assert (parsed, type(parsed)) == (value, type(value))


def test_it_writes_only_when_told(small, run):
    before = snapshot(small)
    batched = "MATCH (t:Term {name: '犬'}) CALL (t) { SET t.seen = true } IN TRANSACTIONS"
    index = "CREATE INDEX FOR (t:Term) ON (t.seen)"
    for statement in ("MATCH (t:Term) SET t.seen = true", index, batched):
        refused = run("query", statement)
        assert refused.code == 2
        assert "--write" in refused.err
    assert snapshot(small) == before

    assert "Properties set: 1" in run("query", batched, "--write").err
    assert small.query("MATCH (t:Term {seen: true}) RETURN t.name").rows == [("犬",)]


def test_graph_values_become_plain(small):
    (row,) = small.query(
        "MATCH p = (t:Term {name: 'イヌ'})-[r]->() "
        "RETURN t, r, size(nodes(p)) AS n, {on: [date('2011-12-01')]} AS m, duration('P1D') AS d, "
        "$bytes AS b",
        bytes=b"ab",
    )
    assert row == {
        "t": {"name": "イヌ"},
        "r": {"type": "ALIAS_OF"},
        "n": 2,
        "m": {"on": ["2011-12-01"]},
        "d": "P1D",
        "b": [97, 98],
    }


def test_a_parameter_that_neo4j_has_no_type_for_is_explained(base):
    for value in (2**70, {1: 2}, {1}):
        with pytest.raises(InputError, match="parameter cannot be sent"):
            base.query("RETURN $x", x=value)


def test_mistakes_are_explained(base, run):
    for words, message in [
        (["ancestor"], "There are: acquisitions"),
        (["ancestors"], "--param term="),
        (["ancestors", "--param", "柴犬"], "NAME=VALUE"),
        (["roots", "--param", "limit=many"], "limit takes a number"),
        (["MATCH (t RETURN t"], "Neo4j refused the query"),
        (["RETURN $missing"], "missing"),
        ([" "], "empty"),
        (["score", "-p", "term=犬", "-p", "d=7"], "between 0 and 1"),
        (["RETURN $x", "-p", "x=\udcff"], "broken byte"),
        (["CALL absent()"], "no procedure"),
        (["CREATE (:Term {name: 'a'}), (:Term {name: 'a'})", "--write"], "already exists"),
        (["CREATE (:Term {name: $x})", "-p", "x=" + "犬" * 4000, "--write"], "too large to index"),
    ]:
        result = run("query", *words)
        assert (result.code, result.out) == (2, ""), words
        assert message in result.err
