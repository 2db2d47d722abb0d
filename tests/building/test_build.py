import csv
import io
import json
import random
from importlib.resources import files
from itertools import cycle

import pytest
from graphs import edges, snapshot

from kb import KnowledgeBase
from kb.cli import main
from kb.graph import neighbours

DEMO = files("kb.api") / "data"
WIKI, PAIRS, TEXT = (DEMO / f"demo-{name}" for name in ("wiki.xml", "pairs.tsv", "text.txt"))
INPUTS = ("--wikipedia", WIKI, "--pairs", PAIRS, "--corpus", TEXT)


def rows(result):
    assert result.code == 0, result.err
    return list(csv.DictReader(io.StringIO(result.out), delimiter="\t"))


@pytest.fixture
def built(base, run):
    result = run("build", *INPUTS)
    assert result.code == 0, result.err
    return base


def stale(run):
    return json.loads(run("status", "--format", "json").out)[0]["stale"]


def test_a_build_acquires_hypernyms_and_passes_the_check(built, run):
    acquired = dict(edges(built, "ACQUIRED"))
    assert acquired["シトロエンAX"] == "車"
    assert "料理" in built.hypernyms("深川めし").column("name")
    assert built.graph.read("MATCH ()-[r:ACQUIRED]->() RETURN count(r.probability)").rows == [(0,)]
    assert edges(built, "SIMILAR_TO")
    assert run("check").code == 0
    assert stale(run) == []


def test_the_importer_and_a_running_server_give_the_same_graph(built, tmp_path):
    with KnowledgeBase(tmp_path / "new") as imported:
        try:
            imported.build(wikipedia=[WIKI], pairs=[PAIRS], corpus=[TEXT])
            assert snapshot(imported) == snapshot(built)
            states = imported.store.state(), built.store.state()
            assert states[0].keys() == states[1].keys()
            for name in ("format", "measure", "k", "smin", "d", "settings"):
                assert states[0][name] == states[1][name]
            assert imported.status()["stale"] == []
            assert imported.history().column("rows") == built.history().column("rows")
            assert imported.undo(1).removed
        finally:
            imported.stop()


def test_a_second_build_changes_nothing(built, run):
    before, batches = snapshot(built), len(built.history())
    assert "neighbours, acquisitions" in run("build", *INPUTS).err
    assert (snapshot(built), len(built.history())) == (before, batches)


def test_a_new_pair_counts_at_once_and_status_names_what_is_stale(built, run):
    (before,) = built.suggest(["カワセミ"], "yamada-dds", top=1)
    built.add_pairs([(name, "飛ぶもの") for name in [*before["neighbours"], "メジロ"]])
    assert built.suggest(["カワセミ"], "yamada-dds", top=1).column("hypernym") == ["飛ぶもの"]
    assert len(stale(run)) == 3
    for command in ("tune", "similarity", "acquire"):
        assert any(f"`kb {command}`" in line for line in stale(run))
        assert run(command).code == 0
    assert stale(run) == []


def test_one_term_in_cypher_and_many_in_bulk_agree(built):
    terms = ["深川めし", "シトロエンAX", "甲斐犬"]
    for method in ("yamada", "yamada-dds", "yamada-parents"):
        bulk = built.suggest(terms, method, top=1).column("score")
        single = [built.suggest([term], method, top=1).column("score")[0] for term in terms]
        assert single == pytest.approx(bulk, rel=1e-5)


def test_a_term_without_evidence_gets_a_reason(built, run):
    (row,) = rows(run("suggest", "ぬるぽ", "--method", "yamada-dds"))
    assert (row["hypernym"], row["reason"]) == ("", "not in the corpus")


def test_acquiring_again_touches_no_decision(built, run):
    acquired = edges(built, "ACQUIRED")
    built.accept(*acquired[0])
    built.reject(*acquired[1])
    built.not_a_term(acquired[2][0])
    before = snapshot(built)
    assert rows(run("acquire", "--method", "nearest-hyponym", "--dry-run"))
    assert snapshot(built) == before
    assert run("acquire", "--method", "nearest-hyponym").code == 0
    now = edges(built, "ACQUIRED")
    assert acquired[0] in edges(built)
    assert edges(built, "REJECTED") == [acquired[1]]
    assert acquired[1] not in now
    assert not {acquired[0][0], acquired[2][0]} & {term for term, _ in now}
    methods = built.graph.read("MATCH ()-[r:ACQUIRED]->() RETURN DISTINCT r.method")
    assert methods.rows == [("nearest-hyponym",)]


def test_acquiring_a_list_of_terms_keeps_the_other_acquisitions(built, run, tmp_path):
    before = set(edges(built, "ACQUIRED"))
    (tmp_path / "terms.txt").write_text("ｳｸﾚﾚ\n柴犬\n", encoding="cp932")
    assert [row["term"] for row in rows(run("acquire", "--file", tmp_path / "terms.txt"))] == [
        "ウクレレ"
    ]
    assert before <= set(edges(built, "ACQUIRED"))


def test_a_probability_threshold_never_reads_a_score(built, run):
    result = run("acquire", "--threshold", "0.9")
    assert (result.code, "--share" in result.err) == (2, True)


def test_another_measure_stands_beside_the_first_and_users_notes_stay(built, run):
    built.graph.write(
        "MATCH (:Term {name: '深川めし'})-[r:SIMILAR_TO]->() WITH r LIMIT 1 SET r.n = 1"
    )
    assert run("similarity", "--measure", "simpson", "--noise", "rare=1", "-k", "2").code == 0
    assert run("similarity", "-k", "1").code == 0
    query = "MATCH (:Term {name: '深川めし'})-[r:SIMILAR_TO]->() RETURN r.measure, count(*)"
    assert sorted(built.graph.read(query).rows) == [("dds", 1), ("simpson:verb:rare=1", 2)]
    assert built.graph.read("MATCH ()-[r {n: 1}]->() RETURN count(r)").rows == [(1,)]


def test_text_can_be_unloaded(built, run, tmp_path):
    (tmp_path / "more.txt").write_text("赤福餅を食べる。\n")
    assert run("load", "corpus", tmp_path / "more.txt").code == run("build").code == 0
    assert "赤福餅" in built.load_counts().index
    assert run("unload", "more.txt").code == run("build").code == 0
    assert "赤福餅" not in built.load_counts().index
    assert run("unload", TEXT.name).code == 0
    assert "No text is loaded" in run("suggest", "深川めし").err


def test_two_pair_files_of_one_name_do_not_replace_each_other(base, run, tmp_path):
    other = tmp_path / PAIRS.name
    other.write_text("山\t富士山\n")
    assert run("build", "--pairs", PAIRS, "--pairs", other, "--corpus", TEXT).code == 0
    first = edges(base)
    other.write_text("山\t高尾山\n")
    assert run("build", "--pairs", other).code == 0
    assert set(edges(base)) ^ set(first) == {("富士山", "山"), ("高尾山", "山")}


@pytest.mark.parametrize(
    ("pairs", "text", "cause"),
    [
        ("動物\t犬\n", None, "no such file"),
        ("動物\t犬\n", "", "text"),
        ("", "犬が走る。\n", "holds no pair"),
        ("metal\tiron\n", "犬が走る。\n", "No term of the taxonomy"),
    ],
)
def test_bad_input_gives_one_message_and_no_database(tmp_path, capsys, pairs, text, cause):
    (tmp_path / "pairs.tsv").write_text(pairs)
    if text is not None:
        (tmp_path / "text.txt").write_text(text)
    words = ["--home", tmp_path / "home", "build", "--pairs", tmp_path / "pairs.tsv"]
    assert main.run([*map(str, words), "--corpus", str(tmp_path / "text.txt")]) == 2
    error = capsys.readouterr().err
    assert (error.count("Error:"), cause in error) == (1, True)
    assert not KnowledgeBase(tmp_path / "home").store.has_database


def test_an_unreachable_server_is_named_with_the_fix(tmp_path, capsys, monkeypatch):
    import socket

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("KB_NEO4J_URI", f"bolt://127.0.0.1:{closed.getsockname()[1]}")
        assert main.run(["load", "pairs", str(PAIRS), "--home", str(tmp_path)]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert "cannot be reached" in message
    assert "KB_NEO4J_URI" in message


def test_a_later_build_keeps_the_settings_and_replaces_a_rejected_guess(built, run):
    assert run("build", "--share", "0.2", "--targets", "10").code == 0
    first, second = edges(built, "ACQUIRED")
    assert "--share 0.2 --targets 10" in run("build").err
    assert edges(built, "ACQUIRED") == [first, second]
    assert run("acquire", "--share", "1").code == 0
    built.reject(*first)
    (following,) = built.suggest([first[0]], top=1).column("hypernym")
    assert run("build").code == 0
    assert dict(edges(built, "ACQUIRED")).get(first[0]) == following


def interrupt_neighbours(run, monkeypatch, after):
    """Stop `kb similarity -k 1` after so many terms. The list grows by each term written."""
    written, transact = [], neighbours.transact

    def counting(graph, statements):
        if rows := dict(statements).get("revise_neighbours"):
            if len(written) == after:
                written.append("interrupted")
                raise KeyboardInterrupt
            written.extend(row[0] for row in rows["rows"])
        transact(graph, statements)

    monkeypatch.setattr(neighbours, "ROWS_PER_TRANSACTION", 1)
    monkeypatch.setattr(neighbours, "_READING_SECONDS", 0)
    monkeypatch.setattr(neighbours, "transact", counting)
    assert run("similarity", "-k", "1").code == 130
    assert stale(run) == ["neighbours: run `kb similarity`"]
    return written


def test_interrupted_neighbours_go_on_from_where_they_stopped(built, run, monkeypatch):
    written = interrupt_neighbours(run, monkeypatch, after=3)
    assert any(built.home.checkpoints.iterdir())
    assert run("similarity", "-k", "1").code == run("check").code == 0
    assert len(written) == len(set(written)) > 5
    terms = [term for term, _ in edges(built, "SIMILAR_TO")]
    assert len(terms) == len(set(terms)) > 3
    assert not stale(run)
    assert not built.home.checkpoints.exists()


def test_other_settings_write_interrupted_neighbours_from_the_start(built, run, monkeypatch):
    whole = snapshot(built)
    interrupt_neighbours(run, monkeypatch, after=3)
    assert snapshot(built) != whole
    assert run("build").code == 0
    assert snapshot(built) == whole
    assert run("similarity", "-k", "1", "--targets", "3").code == run("check").code == 0


def test_the_demo_keeps_out_of_a_home_with_other_data(built, run):
    built.add_pairs([("富士山", "山")])
    result = run("demo", "--home", built.home.path)
    assert (result.code, "your own data" in result.err) == (2, True)


def test_a_taxonomy_that_covers_little_of_the_text_acquires_only_by_endings(base, run, tmp_path):
    rng = random.Random(0)
    names = [
        "".join(rng.choices("カキクケコサシスセソタチツテトマミムメモ", k=6)) for _ in range(400)
    ]
    goods = [(name + kind, kind) for name, kind in zip(names, cycle(["ブーツ", "シャツ"]))]
    base.add_pairs([*goods, ("ブーツ", "衣料"), ("シャツ", "衣料")])
    (tmp_path / "shop.txt").write_text(f"{goods[0][0]}を買う。\n乗馬ブーツを買う。\n")
    built = run("build", "--corpus", tmp_path / "shop.txt", "--corpus", TEXT, "--threshold", "0")
    assert "--any-evidence stores" in built.err
    assert edges(base, "ACQUIRED") == [("乗馬ブーツ", "ブーツ")]
    assert run("acquire", "--any-evidence").code == 0
    assert len(edges(base, "ACQUIRED")) > 1
