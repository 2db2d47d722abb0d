"""Every saved query on the real server, and the documented ones."""

import re
from pathlib import Path

import pytest

from kb import InputError
from kb.graph import saved

DOCS = Path(__file__).resolve().parents[2] / "docs"

# query: (parameters, columns, expected rows) for each case
CASES = {
    "ancestors": [
        (
            {"term": "柴犬"},
            "name depth",
            [("日本犬", 1), ("犬", 2), ("ペット", 3), ("動物", 3), ("生き物", 4)],
        ),
        ({"term": "きしめん"}, "name acquired", [("麺料理", True), ("料理", True)]),
        ({"term": "きしめん", "acquired": False}, "name", []),
        ({"term": "高瀬川"}, "name", [("小説",), ("川",), ("作品",)]),
        ({"term": "一之船入"}, "name parents", [("高瀬川", ["川"]), ("川", [])]),
    ],
    "descendants": [
        (
            {"term": "イヌ"},
            "name depth",
            [("プードル", 1), ("日本犬", 1), ("柴犬", 2), ("秋田犬", 2)],
        ),
        ({"term": "生き物", "limit": 2}, "name", [("ペット",), ("動物",)]),
        ({"term": "料理", "depth": 1}, "name", [("釜飯",), ("麺料理",)]),
        (
            {"term": "日本犬", "acquired": True},
            "name acquired",
            [("柴犬", False), ("甲斐犬", True), ("秋田犬", False)],
        ),
        ({"term": "作品"}, "name parents", [("小説", ["作品"]), ("高瀬川", ["小説"])]),
    ],
    "siblings": [
        ({"term": "犬"}, "name parents", [("猫", ["ペット", "動物"]), ("ツバメ", ["動物"])]),
        ({"term": "犬", "limit": 1}, "name", [("猫",)]),
        ({"term": "きしめん"}, "name acquired", [("うどん", True), ("そば", True)]),
    ],
    "path": [
        (
            {"term": "日本犬", "other": "ツバメ"},
            "name direction",
            [("日本犬", None), ("犬", "up"), ("動物", "up"), ("ツバメ", "down")],
        ),
        (
            {"term": "料理", "other": "きしめん"},
            "name acquired",
            [("料理", False), ("麺料理", False), ("きしめん", True)],
        ),
        ({"term": "犬", "other": "イヌ"}, "name", [("犬",)]),
        ({"term": "一之船入", "other": "小説"}, "name", []),
    ],
    "common-hypernyms": [
        ({"term": "柴犬", "other": "三毛猫"}, "name depth", [("ペット", 3), ("動物", 3)]),
        ({"term": "柴犬", "other": "犬"}, "name depth other_depth", [("犬", 2, 0)]),
        ({"term": "高瀬川", "other": "高瀬川"}, "name", [("高瀬川",)]),
        ({"term": "柴犬", "other": "うどん"}, "name", []),
    ],
    "is-a": [
        ({"term": "柴犬", "hypernym": "動物"}, "is_a depth acquired", [(True, 3, False)]),
        ({"term": "動物", "hypernym": "柴犬"}, "is_a", [(False,)]),
        ({"term": "きしめん", "hypernym": "料理"}, "is_a acquired", [(False, True)]),
        ({"term": "深川めし", "hypernym": "動物"}, "is_a rejected", [(False, True)]),
        ({"term": "一之船入", "hypernym": "小説"}, "is_a", [(False,)]),
        ({"term": "未知", "hypernym": "動物"}, "is_a rejected", [(False, False)]),
    ],
    "similar": [
        ({"term": "深川めし", "limit": 2}, "name weight", [("釜飯", 0.8), ("うどん", 0.5)]),
        ({"term": "深川めし", "measure": "cds"}, "name parents", [("そば", ["麺料理"])]),
    ],
    "score": [({"term": "深川めし", "limit": 1}, "hypernym score", [("料理", 1.05)])],
    "acquisitions": [
        ({"term": "料理"}, "name hypernym", [("深川めし", "料理"), ("きしめん", "麺料理")]),
        ({"term": "料理", "probability": 0.7}, "name", [("深川めし",)]),
    ],
    "review-queue": [
        ({}, "term", [("深川めし",), ("きしめん",), ("甲斐犬",)]),
        ({"probability": 0.5}, "term", [("深川めし",), ("きしめん",)]),  # a score of 3 is none
    ],
    "origin": [
        (
            {"term": "柴犬"},
            "hypernym edge sources action",
            [("日本犬", "IS_A", ["sample"], "add pairs")],
        ),
        ({"term": "深川めし", "hypernym": "動物"}, "edge", [("REJECTED",)]),
    ],
    "ambiguous": [({}, "name senses", [("高瀬川", ["", "小説"])])],
    "roots": [({"limit": 2}, "name children", [("記号", 7), ("料理", 2)])],
    "statistics": [({}, "is_a acquired rejected aliases similar batches", [(29, 3, 1, 1, 4, 1)])],
    "search": [
        ({"text": "犬"}, "name", [("犬",), ("柴犬",), ("日本犬",), ("甲斐犬",), ("秋田犬",)]),
        ({"text": "料", "limit": 1}, "name", [("料理",)]),
        ({"text": "ｐｃ"}, "name", [("PC",)]),
        ({"text": "ul"}, "name", [("NULL",)]),
        ({"text": "+"}, "name", [("C++",)]),
        ({"text": "*"}, "name", []),
        ({"text": "イヌ"}, "name alias_of", [("イヌ", "犬")]),
    ],
}


def test_each_file_gives_the_right_rows(small):
    assert {*CASES, "evidence"} == set(saved.names())
    for name, cases in CASES.items():
        query = saved.get(name)
        for parameters, columns, expected in cases:
            table = small.graph.read(query.text, **query.bind(parameters))
            rows = [tuple(row[column] for column in columns.split()) for row in table]
            assert rows == expected, (name, parameters)


def test_evidence_is_the_paths_of_the_voters(small):
    def drawn(**parameters):
        return [
            [part.get("name", part.get("type")) for part in row["link"] + (row["way_up"] or [])[1:]]
            for row in small.query("evidence", parameters, term="深川めし")
        ]

    assert drawn() == [
        ["深川めし", "ACQUIRED", "料理"],
        ["深川めし", "SIMILAR_TO", "釜飯", "IS_A", "料理"],
        ["深川めし", "SIMILAR_TO", "うどん", "IS_A", "麺料理", "IS_A", "料理"],
    ]
    assert drawn(hypernym="麺料理") == [["深川めし", "SIMILAR_TO", "うどん", "IS_A", "麺料理"]]
    assert drawn(hypernym="釜飯") == []


def test_each_file_answers_with_the_console_line_in_its_header(small):
    for query in saved.library():
        # The console has the server evaluate the map, as here.
        literal = query.example.removeprefix(":param ") or "{}"
        ((parameters,),) = small.graph.read(f"RETURN {literal}").rows
        assert small.graph.read(query.text, **parameters), query.name


@pytest.mark.parametrize("query", saved.library(), ids=lambda query: query.name)
def test_the_header_tells_the_truth(query):
    code = re.sub(r"(?m)^ *//.*", "", query.text)
    assert set(re.findall(r"\$(\w+)", code)) == set(query.parameters)
    for name, parameter in query.parameters.items():
        if re.fullmatch(r"\d+|true|false", parameter.default):
            assert set(re.findall(rf"coalesce\(\${name}, (\w+)\)", code)) == {parameter.default}
    assert f"`{query.name}`" in (DOCS / "cypher.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({}, "needs term"),
        ({"term": "犬", "limt": 3}, "no parameter limt"),
        ({"term": 7}, "kind text"),
        ({"term": "犬", "limit": -1}, "between 0"),
        ({"term": "犬", "limit": True}, "kind integer"),
    ],
)
def test_bad_parameters_are_refused(parameters, message):
    with pytest.raises(InputError, match=message):
        saved.get("descendants").bind(parameters)


def test_the_documented_queries_answer(small):
    text = "".join((DOCS / page).read_text(encoding="utf-8") for page in ("cypher.md", "graph.md"))
    blocks = re.findall(r"```cypher\n(.*?)```", text, re.DOTALL)
    assert len(blocks) >= 8
    for block in blocks:
        writes = bool(re.search(r"\b(SET|MERGE|CREATE)\b", block))
        assert small.query(block, write=writes), block
