import io
import json
import zipfile

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb import InputError
from kb.export import skos, synonyms, tables
from kb.export.selection import Edge, Selection
from kb.loaders.names import normalise
from kb.loaders.pairs.reader import read_pairs

ODD = ["NULL", "NA", "007", "1.10", "Crohn's", '"Heroes"', "C++", "a,b", "=1+1", "+81", "-x", "@y"]
ODD += ["# z", "<r>a</r>", "_x000D_", "a\\b", "..", "a > b", "𠮷野家", "http://example.org/a b"]
WRITERS = {
    "tsv": tables.write_tsv,
    "jsonl": tables.write_jsonl,
    "xlsx": tables.write_xlsx,
    "skos": lambda selection, file: skos.write_skos(selection, file, "https://example.org/"),
}


def round_trip(folder, form, pairs):
    with (folder / "exported").open("wb") as file:
        WRITERS[form](Selection([Edge(*pair) for pair in sorted(pairs)]), file)
    return {(pair.hypernym, pair.hyponym) for pair in read_pairs(folder / "exported").pairs}


@pytest.mark.parametrize("form", WRITERS)
def test_odd_terms_survive_a_round_trip(tmp_path, form):
    pairs = {("語", term) for term in ODD} | {(term, "例") for term in ODD}
    assert round_trip(tmp_path, form, pairs) == pairs


NAMES = st.text(st.characters(exclude_categories=["C"]) | st.sampled_from('",;<>#=\\ '), max_size=5)
NAMES = NAMES.map(normalise).filter(bool)


@pytest.mark.parametrize("form", WRITERS)
@settings(max_examples=25)
@given(st.sets(st.tuples(NAMES, NAMES).filter(lambda pair: pair[0] != pair[1]), min_size=1))
def test_any_terms_survive_a_round_trip(tmp_path_factory, form, pairs):
    assert round_trip(tmp_path_factory.getbasetemp(), form, pairs) == pairs


def test_a_workbook_holds_no_formula_and_no_link():
    tables.write_xlsx(Selection([Edge("語", term) for term in ODD]), file := io.BytesIO())
    sheet = zipfile.ZipFile(file).read("xl/worksheets/sheet1.xml")
    assert b"=1+1" in sheet
    assert b"<f>" not in sheet
    assert b"<hyperlink" not in sheet


def rules(edges, aliases=None, depth=3, fan_out=100):
    selection = Selection(edges, aliases or {})
    synonyms.write_synonyms(selection, file := io.BytesIO(), depth, fan_out)
    lines = file.getvalue().decode().splitlines()
    return [line for line in lines if line and not line.startswith("#")], +selection.left_out


def test_rules_run_one_way_with_aliases():
    found, _ = rules([Edge("動物", "犬"), Edge("犬", "柴犬")], {"犬": ["イヌ"], "柴犬": ["しば"]})
    assert found == [
        "動物 => 動物, 犬, イヌ, 柴犬, しば",
        "柴犬, しば => 柴犬, しば",
        "犬, イヌ => 犬, イヌ, 柴犬, しば",
    ]


def test_rules_are_escaped_and_hold_only_searchable_names():
    found, left_out = rules([Edge("#1", name) for name in ("a,b", "c=>d", "e\\", "★")])
    assert found == [r"\#1 => \#1, a\,b, c\=>d, e\\"]
    assert list(left_out.values()) == [1]


def test_caps_keep_the_nearest_and_count_the_rest():
    edges = [Edge("a", "y"), Edge("a", "z"), Edge("y", "b"), Edge("b", "c")]
    found, left_out = rules(edges, depth=2)
    assert (found[0], left_out) == ("a => a, y, z, b", {"branches that go on below the depth": 1})
    found, left_out = rules(edges, fan_out=2)
    assert (found[0], left_out) == ("a => a, y, z", {"kinds past the fan-out": 2})


@pytest.mark.parametrize("edge", [{"senses": ["小説"]}, {"status": "acquired"}])
def test_nothing_is_inherited_across_a_sense_or_a_guess(edge):
    found, _ = rules(
        [Edge("作品", "小説"), Edge("小説", "高瀬川", **edge), Edge("高瀬川", "東高瀬川")]
    )
    assert found[:2] == ["作品 => 作品, 小説, 高瀬川", "小説 => 小説, 高瀬川"]


@pytest.fixture
def filled(base):
    base.add_pairs([("犬", "動物"), ("柴犬", "犬"), ("茶", "飲料")])
    guesses = [(name, "犬") for name in ("狆", "甲斐犬", "狼", "狐", "猫")]
    base.add_pairs(guesses, acquired=True, source="guesses")
    base.accept("狆", "犬")
    base.reject("猫", "犬")
    base.alias("イヌ", "犬")
    base.graph.write(
        "MATCH (term)-[e:ACQUIRED]->() SET e += {score: 5.0, probability: $of[term.name]}",
        of={"甲斐犬": 0.9, "狼": 0.4},
    )
    return base


def test_filters_and_the_summary(filled, run):
    def hyponyms(*words):
        return {
            json.loads(line)["hyponym"] for line in run("export", "jsonl", *words).out.splitlines()
        }

    assert hyponyms() == {"犬", "柴犬", "狆", "茶"}
    assert hyponyms("--under", "ｲﾇ", "--acquired") == {"柴犬", "狆", "甲斐犬", "狼", "狐"}
    assert hyponyms("--under", "動物", "--min-probability", 0.9) == {"犬", "柴犬", "狆", "甲斐犬"}
    assert hyponyms("--status", "rejected", "--status", "accepted") == {"猫", "狆"}
    assert filled.export("tsv", io.BytesIO(), under="犬", min_probability=0.5).left_out == {
        "acquisitions below the probability": 1,
        "acquisitions without a probability": 1,
        "aliases, which this format cannot hold": 1,
        "pairs outside the subtree": 2,
        "rejected pairs": 1,
    }
    result = run("export", "synonyms")
    assert "犬, イヌ => 犬, イヌ, 柴犬, 狆\n" in result.out
    assert "unreviewed acquisitions: 3" in result.err


def test_every_format_gives_the_graphs_pairs_and_the_same_bytes_twice(filled, tmp_path):
    filled.graph.write(
        "MATCH (a:Term {name: '柴犬'}), (b:Term {name: '犬'}) "
        "CREATE (a)-[:IS_A {sources: 1}]->(b), (:Term {name: '豆柴'})-[:IS_A]->(a)"
    )
    expected = [("柴犬", "犬"), ("犬", "動物"), ("狆", "犬"), ("茶", "飲料"), ("豆柴", "柴犬")]
    assert sorted(filled.to_networkx().edges) == expected
    for form in (*WRITERS, "graphml"):
        path = tmp_path / form
        assert filled.export(form, path).pairs == 5
        filled.export(form, again := io.BytesIO())
        assert again.getvalue() == path.read_bytes()
        found = nx.read_graphml(path).edges if form == "graphml" else read_pairs(path).pairs
        assert sorted(pair[:2] for pair in found) == expected
    assert read_pairs(tmp_path / "skos").aliases == [("イヌ", "犬")]
    filled.export("tsv", tmp_path / "all.tsv.gz", statuses=["taxonomy", "accepted", "rejected"])
    assert sorted(pair[:2] for pair in read_pairs(tmp_path / "all.tsv.gz").pairs) == expected


def test_a_sense_survives_loading_and_export(base, saved):
    base.load_pairs([saved("hypernym,hyponym,sense\n小説,高瀬川,小説\n高瀬川,東高瀬川,\n")])
    base.export("synonyms", file := io.BytesIO())
    assert "小説 => 小説, 高瀬川\n" in file.getvalue().decode()
    base.export("tsv", path := saved(""))
    assert [pair.sense for pair in read_pairs(path).pairs] == ["小説", ""]


def test_a_refusal_leaves_the_old_file(base, saved):
    path = saved("old")
    for form, options, message in [
        ("tsv", {"under": "竜"}, "not in the taxonomy"),
        ("skos", {"statuses": "rejected"}, "pass for true"),
        ("skos", {"base_uri": "my terms"}, "--base-uri"),
        ("tsv", {"min_probability": 90}, "0 to 1"),
        ("csv", {}, "not one of"),
    ]:
        with pytest.raises(InputError, match=message):
            base.export(form, path, **options)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_each_of_several_senses_loads_back(saved):
    with (path := saved("")).open("wb") as file:
        tables.write_tsv(Selection([Edge("作品", "高瀬川", senses=["小説", "映画"])]), file)
    assert [pair.sense for pair in read_pairs(path).pairs] == ["小説", "映画"]


@pytest.mark.parametrize(("form", "name"), [("tsv", "a.xlsx"), ("tsv", "a.CSV"), ("xlsx", "a.csv")])
def test_a_name_that_would_mislead_excel_is_refused(base, tmp_path, form, name):
    with pytest.raises(InputError, match="name"):
        base.export(form, tmp_path / name)
    assert not (tmp_path / name).exists()
