from itertools import pairwise

import pytest

from kb.loaders.heads import deepen, mean_depth
from kb.loaders.rows import Pair


def added(*hypernyms, also=()):
    pairs = deepen([*(Pair("甲", name) for name in hypernyms), *also])
    assert {pair.origin for pair in pairs} <= {"head"}
    return [(pair.hyponym, pair.hypernym) for pair in pairs]


@pytest.mark.parametrize(
    "chain",
    [
        ["大分麦焼酎", "麦焼酎", "焼酎"],
        ["日本の漫画家", "漫画家"],
        ["失恋を題材とした楽曲", "楽曲"],
        ["プロ野球選手", "野球選手", "選手"],
    ],
)
def test_chains(chain):
    assert added(chain[0]) == list(pairwise(chain))


@pytest.mark.parametrize(
    "name",
    [
        *["受賞者", "建築物", "科学的", "食べ物", "日本の物"],  # suffixes and empty words
        *["ハリー・ポッター", "宮崎駿", "北条政村", "金沢大学", "キャラクター"],  # parts of names
        *["架空の人物", "副知事", "博物館・美術館", "犬と猫"],  # not kinds of their last word
    ],
)
def test_no_head(name):
    assert added(name) == []


def test_an_unlisted_head_needs_witnesses():
    assert added("圧力容量") == []
    assert ("圧力容量", "容量") in added("圧力容量", "容量")
    assert ("圧力容量", "容量") in added("圧力容量", "記憶容量", "電気容量")


def test_nothing_is_repeated_reversed_or_taken_across_senses():
    assert added("歴史小説", also=[Pair("歴史小説", "小説")]) == []
    assert added("歴史小説", also=[Pair("小説", "歴史小説")]) == []
    assert added("歴史小説", also=[Pair("歴史小説", "曲", sense="曲")]) == []


def test_mean_depth_takes_the_longest_chain_and_survives_cycles():
    pairs = [Pair("a", "b"), Pair("b", "c"), Pair("a", "c"), Pair("d", "c")]
    assert mean_depth(pairs) == 1.5
    assert mean_depth([Pair("a", "b"), Pair("b", "c"), Pair("c", "b")]) == 2
    assert mean_depth([Pair(str(n), str(n + 1)) for n in range(5000)]) == 5000
    assert mean_depth([]) == 0
