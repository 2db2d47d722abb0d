import pytest
from graphs import edges, snapshot

from kb import InputError, KBError
from kb.graph import writes
from kb.graph.batches import Batch
from kb.loaders.rows import Alias, Pair, PairSet
from kb.pipeline import offers
from kb.pipeline.decisions import Decision

DOGS = [("柴犬", "犬"), ("犬", "動物")]


def extract(base, pairs, aliases=()):
    """Load pairs as a dump's, in place of the last dump's."""
    rows = [Pair(*pair[:3], "layout", *pair[3:]) for pair in pairs]
    batch = Batch("load wikipedia", "wikipedia", replaces=True)
    found = PairSet(rows, [Alias(*alias) for alias in aliases])
    return base._load([offers.offer_pairs(batch, found)], dry_run=False)


def properties(base, hyponym, hypernym):
    query = "MATCH (:Term {name: $a})-[r]->(:Term {name: $b}) RETURN properties(r)"
    ((found,),) = base.graph.read(query, a=hyponym, b=hypernym).rows
    return found


def test_loading_twice_changes_nothing(base):
    base.add_pairs(DOGS)
    before = snapshot(base)
    again = base.add_pairs(DOGS)
    assert (again.batch, again.sources[0].known, again.sources[0].new) == (None, 2, 0)
    assert snapshot(base) == before
    assert len(base.history()) == 1


def test_a_dry_run_reports_every_outcome_and_writes_nothing(base):
    base.add_pairs(DOGS)
    base.reject("猫", "犬")
    before = snapshot(base)
    rows = [("秋田犬", "犬"), ("柴犬", "犬"), ("猫", "犬"), ("動物", "柴犬")]
    (report,) = base.add_pairs(rows, source="new", dry_run=True).sources
    assert (report.new, report.known, report.rejected_before) == (1, 1, 1)
    assert report.set_aside == [(4, "would close a cycle", "動物 is a 柴犬")]
    assert snapshot(base) == before
    assert base.history().column("batch") == [2, 1]


def test_a_pair_of_two_sources_survives_the_undoing_of_one(base):
    first = base.add_pairs(DOGS, source="a").batch
    base.add_pairs(DOGS[:1], source="b")
    assert properties(base, "柴犬", "犬")["sources"] == ["a", "b"]
    undo = base.undo(first).batch
    assert edges(base) == [("柴犬", "犬")]
    assert base.totals()["terms"] == 2
    with pytest.raises(InputError, match=f"kb undo {undo}"):
        base.undo(first)
    base.undo(undo)
    assert edges(base) == sorted(DOGS)


def test_replacing_keeps_decisions_and_the_age_of_repeated_pairs(base):
    base.add_pairs([*DOGS, ("鯨", "魚")], source="shop")
    base.reject("鯨", "魚")
    change = base.add_pairs([DOGS[0], ("鯨", "魚"), ("猫", "動物")], source="shop", replace=True)
    assert edges(base) == [("柴犬", "犬"), ("猫", "動物")]
    assert change.removed == [("犬", "IS_A", "動物")]
    assert "removed\t犬\tIS_A\t動物" in change.difference_file.read_text()
    assert properties(base, "柴犬", "犬")["batch"] == 1
    base.unload("shop")
    assert (edges(base), edges(base, "REJECTED")) == ([], [("鯨", "魚")])


def test_an_accepted_acquisition_keeps_its_origin_when_its_source_goes(base):
    base.add_pairs([("甲斐犬", "犬")], source="guesses", acquired=True)
    base.accept("甲斐犬", "犬")
    base.unload("guesses")
    found = properties(base, "甲斐犬", "犬")
    assert edges(base) == [("甲斐犬", "犬")]
    assert (found["method"], found["origins"]) == ("loaded", ["acquired"])
    assert found["sources"] == ["decisions", "guesses"]


def test_a_decision_that_would_make_a_cycle_is_refused(base):
    base.add_pairs(DOGS)
    before = snapshot(base)
    for decision in (Decision("accept", "動物", "柴犬"), Decision("alias", "動物", "柴犬")):
        with pytest.raises(InputError, match="cycle"):
            base.decide([decision])
    assert snapshot(base) == before


def test_an_extracted_cycle_breaks_at_its_weakest_pair_which_returns_when_it_can(base):
    change = extract(base, [("a", "b", 0.9), ("b", "c", 0.6), ("c", "a", 0.8)])
    assert edges(base) == [("a", "b"), ("c", "a")]
    assert [row.text for row in change.sources[0].set_aside] == ["b is a c"]
    base.reject("c", "a")
    assert edges(base) == [("a", "b"), ("b", "c")]


def test_a_shortcut_has_an_edge_only_while_no_longer_path_implies_it(base):
    extract(base, [("柴犬", "日本犬", 0.9), ("柴犬", "動物", 0.9), ("日本犬", "犬", 0.9)])
    assert ("柴犬", "動物") in edges(base)
    link = base.add("犬", "動物").batch
    assert ("柴犬", "動物") not in edges(base)
    base.undo(link)
    assert ("柴犬", "動物") in edges(base)


def test_a_path_through_another_sense_implies_nothing(base):
    extract(
        base, [("西高瀬川", "高瀬川", 0.9), ("高瀬川", "本", 0.9, "小説"), ("西高瀬川", "本", 0.9)]
    )
    assert properties(base, "高瀬川", "本")["qualified"] is True
    assert len(edges(base)) == 3


def test_names_are_resolved_before_rejections_and_a_real_term_beats_a_redirect(base):
    base.add_pairs([("清酒", "酒")])
    redirects = [("イヌ", "犬"), ("いぬ", "イヌ"), ("清酒", "日本酒")]
    extract(base, [("柴犬", "イヌ", 0.9), ("日本酒", "酒", 0.9)], redirects)
    base.reject("いぬ", "植物")
    (report,) = base.add_pairs([("イヌ", "植物"), ("イヌ", "動物")], source="later").sources
    assert (report.rejected_before, report.new) == (1, 1)
    assert edges(base, "ALIAS_OF") == [("いぬ", "犬"), ("イヌ", "犬")]
    expected = sorted([("清酒", "酒"), ("日本酒", "酒"), *DOGS])
    assert edges(base) == expected
    extract(base, [("柴犬", "イヌ", 0.8), ("日本酒", "酒", 0.9)], redirects)
    assert edges(base) == expected


def test_an_alias_hands_over_its_pairs_and_undo_hands_them_back(base):
    base.add_pairs([("柴犬", "イヌ"), ("イヌ", "動物"), ("犬", "ペット")])
    before = snapshot(base)
    batch = base.alias("イヌ", "犬").batch
    assert edges(base) == sorted([*DOGS, ("犬", "ペット")])
    base.undo(batch)
    assert snapshot(base) == before


def test_moving_removing_and_striking_out(base):
    base.add_pairs([*DOGS, ("猫", "犬"), ("の中", "動物")])
    base.move("猫", "動物")
    base.not_a_term("の中")
    base.remove("犬")
    base.add_pairs([("の中", "場所")], source="later", acquired=True)
    assert edges(base) == [("柴犬", "動物"), ("猫", "動物")]
    assert edges(base, "ACQUIRED") == []


def test_what_users_add_in_cypher_survives(base):
    batch = base.add_pairs([("甲斐犬", "犬"), ("鯛", "魚")], acquired=True).batch
    base.graph.write(
        "MATCH (a:Term {name: '甲斐犬'})-[r]->(), (fish:Term {name: '魚'}) "
        "SET a:Mine, r.note = 'check', fish.note = 1 CREATE (fish)-[:IS_A]->(:Term {name: '生物'})"
    )
    assert base.add_pairs([("生物", "魚")], source="loop").sources[0].set_aside
    accepted = base.accept("甲斐犬", "犬").batch
    assert properties(base, "甲斐犬", "犬")["note"] == "check"
    base.undo(accepted)
    base.undo(batch)
    assert properties(base, "甲斐犬", "犬") == {"kb": True, "note": "check"}
    assert edges(base, "RETIRED") == [("甲斐犬", "犬")]
    assert edges(base) == [("魚", "生物")]
    assert base.graph.read("MATCH (n:Mine) RETURN n.name").rows == [("甲斐犬",)]
    with pytest.raises(InputError, match="made in Cypher"):
        base.reject("魚", "生物")


def test_a_plan_in_many_transactions_gives_the_same_graph(base, monkeypatch):
    pairs = [(f"t{n}", f"t{n // 3}") for n in range(1, 30)]
    batch = base.add_pairs(pairs).batch
    whole = snapshot(base)
    monkeypatch.setattr(writes, "ROWS_PER_TRANSACTION", 4)
    undo = base.undo(batch).batch
    assert snapshot(base) == []
    base.undo(undo)
    assert snapshot(base) == whole


def test_a_home_refuses_a_database_that_is_not_its_own(base):
    base.add_pairs(DOGS)
    base.graph.write("MATCH (batch:Batch) DELETE batch")
    rows = base.home.ledger.read_bytes()
    with pytest.raises(KBError, match="belongs to one database"):
        base.add_pairs([("猫", "動物")])
    assert base.home.ledger.read_bytes() == rows


def test_what_was_decided_on_a_name_does_not_hit_the_term_that_it_later_stands_for(base):
    base.add_pairs([*DOGS, ("イヌ", "動物"), ("イヌ", "干支")])
    base.remove("イヌ")
    base.not_a_term("いぬ")
    base.alias("イヌ", "犬")
    extract(base, [("猫", "動物", 0.9)], [("いぬ", "犬")])
    assert edges(base) == sorted([*DOGS, ("猫", "動物")])


@pytest.mark.parametrize("command", ["remove", "not_a_term"])
def test_taking_out_a_variant_leaves_its_term(base, command):
    extract(base, [(*pair, 0.9) for pair in DOGS], [("イヌ", "犬")])
    getattr(base, command)("イヌ")
    assert (edges(base), edges(base, "ALIAS_OF")) == (sorted(DOGS), [])


def test_moving_and_removing_take_hidden_shortcuts_along(base):
    extract(base, [(*pair, 0.9) for pair in [*DOGS, ("柴犬", "動物")]])
    batch = base.move("柴犬", "置物").batch
    assert edges(base) == [("柴犬", "置物"), ("犬", "動物")]
    base.undo(batch)
    base.remove("柴犬")
    assert edges(base) == [("犬", "動物")]


def test_a_child_that_moves_up_keeps_its_sense(base):
    extract(base, [("高瀬川", "小説", 0.9, "小説"), ("小説", "本", 0.9)])
    base.remove("小説")
    assert properties(base, "高瀬川", "本")["qualified"] is True


def test_decisions_forgive_case_as_look_ups_do(base):
    base.add_pairs([("iPhone", "果物")])
    base.reject("ＩＰＨＯＮＥ", "果物")
    assert (edges(base), edges(base, "REJECTED")) == ([], [("iPhone", "果物")])


def test_loading_again_restores_a_deleted_edge_but_not_one_rejected_in_cypher(base):
    base.add_pairs(DOGS)
    base.graph.write("MATCH ()-[r:IS_A]->() DELETE r")
    base.graph.write("MATCH (a {name: '犬'}), (b {name: '動物'}) CREATE (a)-[:REJECTED]->(b)")
    change = base.add_pairs(DOGS)
    assert (change.batch, change.sources[0].rejected_before) == (None, 1)
    assert edges(base) == [("柴犬", "犬")]


@pytest.mark.parametrize("pairs", [["柴犬"], ("柴犬", "動物"), [("柴犬", "犬", "動物")]])
def test_what_is_no_pair_is_refused(base, pairs):
    with pytest.raises(InputError, match="Pair 1 is"):
        base.add_pairs(pairs)


@pytest.mark.parametrize("form", ["tsv", "jsonl", "xlsx", "skos"])
def test_an_exported_acquisition_loads_back_for_review(base, run, tmp_path, form):
    base.add_pairs([("柴犬", "犬")])
    base.add_pairs([("狐", "犬")], source="guesses", acquired=True)
    file = tmp_path / f"all.{form.replace('skos', 'ttl')}"
    assert run("export", form, "--acquired", "-o", file).code == 0
    base.unload("python")
    base.unload("guesses")
    assert run("load", "pairs", file).code == 0
    assert (edges(base, "IS_A"), edges(base, "ACQUIRED")) == ([("柴犬", "犬")], [("狐", "犬")])
