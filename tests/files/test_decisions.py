"""What the commands for single decisions say and record."""

import pytest
from graphs import edges


@pytest.fixture
def dogs(base):
    base.add_pairs([("犬", "動物"), ("柴犬", "犬"), ("PC", "機械")])
    return base


def test_a_reversed_pair_is_blamed_and_not_a_sound_one(dogs, run):
    result = run("accept", "動物", "柴犬")
    assert result.code == 2
    assert "柴犬 is already below 動物" in result.err


def test_rejecting_what_a_longer_path_implies_warns(dogs, run):
    assert "柴犬 is still below 動物" in run("reject", "柴犬", "動物").err
    assert "still below" not in run("reject", "柴犬", "犬").err


def test_the_history_names_the_terms_that_were_given(dogs):
    dogs.remove("犬")
    dogs.add("狆", "動物", "ペット")
    dogs.not_a_term("食後", "の犬")
    assert dogs.history(3).column("file") == ["食後 の犬", "狆 動物 ペット", "犬"]


def test_an_alias_finds_its_term_in_any_case_and_can_still_respell_it(dogs):
    dogs.alias("パソコン", "pc")
    assert edges(dogs, "ALIAS_OF") == [("パソコン", "PC")]
    dogs.alias("PC", "Pc")
    assert ("Pc", "機械") in edges(dogs)


def test_a_decision_may_be_a_plain_tuple(dogs):
    assert dogs.decide([("accept", "狆", "犬")]).added == [("狆", "IS_A", "犬")]
