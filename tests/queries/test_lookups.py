import csv
import json
import os
import subprocess
import sys
from importlib.resources import files

import pytest

from kb import InputError
from kb.graph import saved


def names(result):
    assert result.code == 0, result.err
    return [row["name"] for row in csv.DictReader(result.out.splitlines(), delimiter="\t")]


def test_names_forgive_width_and_case_and_follow_aliases(small):
    for typed, meant in {"ﾊﾟｿｺﾝ": "パソコン", "ｐｃ": "PC", " ｲﾇ ": "犬", "null": "NULL"}.items():
        assert small.resolve(typed) == meant
    small.add_pairs([("Pc", "記号")])
    assert small.resolve("Pc") == "Pc"
    assert small.find("pc") is None
    with pytest.raises(InputError, match="any of PC, Pc"):
        small.resolve("pc")


def test_an_unknown_term_gets_near_names(small, run):
    slips = {"プードレ": "プードル", "ブードル": "プードル", "つばめ": "ツバメ", "芝犬": "柴犬"}
    for typed, meant in slips.items():
        result = run("hypernyms", typed)
        assert (result.code, result.out) == (2, "")
        assert meant in result.err.partition("Did you mean")[2]
    for typed, message in {" ": "empty", "あ" * 5000: "characters", "zzz": "kb search"}.items():
        assert message in run("hyponyms", typed).err


def test_trees_for_people(small, run):
    assert run("hypernyms", "甲斐犬", "--depth", "2", "--format", "table").out.splitlines() == [
        "甲斐犬",
        "└── 日本犬 (acquired)",
        "    └── 犬 (acquired)",
    ]
    assert run("hyponyms", "生き物", "--depth", "3", "--format", "table").out.splitlines() == [
        "生き物",
        "├── ペット",
        "│   ├── 犬",
        "│   │   ├── プードル",
        "│   │   └── 日本犬",
        "│   └── 猫",
        "│       └── 三毛猫",
        "└── 動物",
        "    ├── ツバメ",
        "    ├── 犬 …",
        "    └── 猫 …",
    ]
    assert "[b]x" in run("hyponyms", "記号", "--format", "table").out
    path = run("path", "きしめん", "釜飯", "--format", "table")
    assert path.out == "きしめん → (acquired) 麺料理 → 料理 ← 釜飯\n"


def test_rows_for_pipes(small, run):
    assert names(run("hypernyms", "うどん")) == ["麺料理", "料理"]
    assert names(run("hypernyms", "きしめん", "--no-acquired")) == []
    assert names(run("hyponyms", "麺料理")) == ["うどん", "そば"]
    assert names(run("hyponyms", "麺料理", "--acquired")) == ["うどん", "きしめん", "そば"]
    assert names(run("siblings", "うどん")) == ["そば"]
    assert names(run("similar", "深川めし", "--limit", "1")) == ["釜飯"]
    assert names(run("path", "柴犬", "イヌ")) == ["柴犬", "日本犬", "犬"]
    assert names(run("search", "'")) == ["Crohn's"]
    assert json.loads(run("hypernyms", "007", "--format", "json").out) == [
        {"name": "記号", "depth": 1, "acquired": False, "parents": []}
    ]
    assert run("path", "柴犬", "うどん").code == 1


def test_users_own_nodes_and_cycles_break_no_lookup(small, run):
    small.graph.write(
        "MATCH (dog:Term {name: '犬'}), (shiba:Term {name: '柴犬'}) "
        "CREATE (:Product)-[:IS_A]->(dog), (dog)-[:IS_A]->(:Shelf), (dog)-[:IS_A]->(shiba)"
    )
    for command in ("hypernyms", "hyponyms", "siblings"):
        assert "" not in names(run(command, "日本犬")) + names(run(command, "犬"))
        assert run(command, "犬", "--format", "table").code == 0


def test_the_work_below_a_hub_is_bounded_by_the_limit(base, run):
    base.graph.write(
        "CREATE (hub:Term {name: '人'})-[:IS_A]->(:Term {name: '生き物'}) WITH hub "
        "UNWIND range(1, 10000) AS n CREATE (:Term {name: '人' + n})-[:IS_A]->(hub)"
    )

    def reads(profile):
        return profile["dbHits"] + sum(map(reads, profile.get("children", ())))

    for name, parameters in [
        ("descendants", {"term": "人"}),
        ("descendants", {"term": "生き物"}),
        ("siblings", {"term": "人1"}),
        ("path", {"term": "人1", "other": "人2"}),
        ("search", {"text": "人"}),
        ("ancestors", {"term": "人"}),
    ]:
        query = saved.get(name)
        with base.graph.session() as session:
            profile = session.run(f"PROFILE {query.text}", query.bind(parameters)).consume().profile
        assert reads(profile) < 3000, name
    result = run("hyponyms", "人", "--limit", "7")
    assert len(names(result)) == 7
    assert "--limit" in result.err


def test_similar_is_computed_for_a_term_with_no_stored_neighbours(base, run):
    assert run("similar", "柴犬").code == 2
    base.add_pairs([("柴犬", "犬"), ("プードル", "犬"), ("釜飯", "料理"), ("赤飯", "料理")])
    base.load_corpus([str(files("kb.api") / "data" / "demo-text.txt")])
    assert base.similar("柴犬").rows[0][0::3] == ("プードル", ["犬"])
    assert names(run("similar", "深川めし"))[0] in ("釜飯", "赤飯")
    assert "Did you mean プードル" in run("similar", "プードレ").err


def test_lookups_import_nothing_heavy(small):
    script = """
import sys
from kb.cli.main import run
for line in ("--help", "hypernyms 犬", "hyponyms 犬", "siblings 犬", "similar 深川めし",
             "path 犬 猫", "search 犬", "query statistics"):
    assert run(line.split()) == 0, line
assert not {"numba", "scipy", "networkx", "lightgbm", "duckdb", "fugashi"} & set(sys.modules)
"""
    environment = os.environ | {"KB_HOME": str(small.home.path)}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_the_driver_works_without_its_array_libraries(small):
    script = """
import sys
from kb.cli.light import import_driver_alone
import_driver_alone()
from kb import KnowledgeBase
assert KnowledgeBase(sys.argv[1]).is_a("柴犬", "犬")
assert "numpy" not in sys.modules
import numpy
"""
    done = subprocess.run([sys.executable, "-c", script, small.home.path], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
