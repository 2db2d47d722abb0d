from importlib.resources import files

import pytest

from kb.evaluation import checks
from kb.graph import saved
from kb.pipeline.settings import Settings


def findings(base, **options):
    return {row["check"]: row for row in base.check(**options) if row["status"] != "ok"}


def test_a_sound_graph_passes_and_so_does_an_empty_one(base, run, request):
    assert run("check").code == 0
    assert findings(request.getfixturevalue("small")) == {}


@pytest.mark.parametrize(
    ("edge", "check", "example"),
    [
        (("犬", "IS_A", "柴犬"), "cycles", "日本犬 → 犬 → 柴犬 → 日本犬"),
        (("そば", "IS_A", "そば"), "cycles", "そば → そば"),
        (("柴犬", "IS_A", "日本犬"), "duplicates", "柴犬 → 日本犬 (IS_A)"),
        (("甲斐犬", "ACQUIRED", "日本犬"), "duplicates", "甲斐犬 → 日本犬 (ACQUIRED)"),
        (("イヌ", "ALIAS_OF", "猫"), "aliases", "イヌ has several targets"),
        (("いぬ", "ALIAS_OF", "イヌ"), "aliases", "いぬ points to an alias"),
        (("イヌ", "IS_A", "動物"), "aliases", "イヌ has is-a edges of its own"),
        (("深川めし", "IS_A", "動物"), "rejected", "深川めし → 動物"),
        (("ﾁﾜﾜ", "IS_A", "犬"), "names", "ﾁﾜﾜ"),
    ],
)
def test_a_broken_rule_fails(small, draw, run, edge, check, example):
    draw([(*edge, {})])
    found = findings(small, sample=1)[check]
    assert (found["status"], found["examples"]) == ("failed", [example])
    assert run("check", "--sample", "1").code == 1


def test_redundant_edges_and_orphans_are_only_notes(small, draw, run):
    draw([("柴犬", "IS_A", "動物", {}), ("一之船入", "IS_A", "小説", {})])
    small.graph.write("CREATE (:Term {name: '孤島'})")
    assert {check: row["examples"] for check, row in findings(small, sample=1).items()} == {
        "redundant": ["柴犬 → 動物 (also by 日本犬)"],
        "orphans": ["孤島"],
    }
    assert run("check", "--sample", "1").code == 0


def test_a_wrong_bulk_sum_fails(small, monkeypatch):
    right = checks.bulk_sum
    monkeypatch.setattr(checks, "bulk_sum", lambda taxonomy, rows, d: right(taxonomy, rows, d / 2))
    assert findings(small, sample=1)["scores"]["status"] == "failed"


def test_a_wrong_traversal_fails(small, monkeypatch):
    right = saved.text
    monkeypatch.setattr(saved, "text", lambda name: right(name).replace("d ^ further", "d"))
    assert findings(small, sample=1)["scores"]["status"] == "failed"


def test_a_wrong_stored_score_fails_unless_the_taxonomy_has_moved_on(base):
    data = files("kb.api") / "data"
    base.build(
        pairs=[str(data / "demo-pairs.tsv")],
        corpus=[str(data / "demo-text.txt")],
        settings=Settings(method="yamada-dds"),
    )
    assert "scores" not in findings(base)
    base.graph.write("MATCH ()-[guess:ACQUIRED]->() SET guess.score = guess.score + 1")
    assert "stored" in findings(base)["scores"]["examples"][0]
    base.add_pairs([("梨", "果物")])
    assert "scores" not in findings(base)
