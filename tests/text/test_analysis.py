"""Sentences, phrases, attachment and what is read off them."""

import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.loaders.text import parser as parser_module
from kb.loaders.text.attachment import Model
from kb.loaders.text.contexts import Kind, Links, contexts
from kb.loaders.text.parser import Parser
from kb.loaders.text.patterns import coordinations, hypernym_patterns
from kb.loaders.text.phrases import phrases, surface
from kb.loaders.text.sentences import MAX_SENTENCE, pieces, split_sentences
from kb.loaders.text.training import accuracy, read_knp, train
from kb.loaders.text.trees import Tree
from kb.loaders.text.triples import arguments
from kb.pipeline.corpus import extract_triples

PARSER = Parser()
# Yamada et al. 2011, section 6.5. A is the hyponym.
PAPER_PATTERNS = (
    "AなどのB",
    "AなどB",
    "AのほかB",
    "Aの他B",
    "AというB",
    "AっていうB",
    "Aに似たB",
    "Aと呼ばれるB",
    "Aって呼ばれるB",
)


def parse(text):
    return PARSER.parse(split_sentences(text))


def terms(parsed, positions):
    return [parsed.strings.texts[number] for number in parsed.content["term"][positions]]


def triples(text):
    parsed = parse(text)
    phrase, verb, role = arguments(parsed)
    texts = parsed.strings.texts
    rows = zip(terms(parsed, phrase), role, verb, strict=True)
    return {f"{noun} {texts[particle]} {texts[word]}" for noun, particle, word in rows}


def contexts_of(text, kind):
    parsed = parse(text)
    return {
        (noun, "".join(parsed.strings.texts[number] for number in numbers))
        for rows in contexts(Links(parsed))
        if rows.kind == kind
        for noun, *numbers in zip(terms(parsed, rows.phrase), *rows[2:], strict=True)
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("犬が走る．猫も走る！鳥は？", ["犬が走る。", "猫も走る!", "鳥は?"]),
        ("犬\0猫が走る", ["犬", "猫が走る"]),
        ("柴犬（しばいぬ（日本犬））は犬だ。", ["柴犬は犬だ。", "日本犬", "しばいぬ"]),
        ("円周率は3.14で，1,000倍する。", ["円周率は3.14で、1,000倍する。"]),
        ("「行け！」と言った。", ["「行け!」と言った。"]),
        ("ﾊﾟｿｺﾝとハ\u309aソコンとＰ\u200bＣ", ["パソコンとパソコンとPC"]),
        ("<b>犬</b>と&#x732b;<br />\x1b[32mQ&A\x1b[0m", ["犬と猫", "Q&A"]),
        ("https://example.org/a?b=c\n\n犬", ["犬"]),
    ],
)
def test_sentences(text, expected):
    assert split_sentences(text) == expected


@pytest.mark.parametrize(
    "term",
    [
        *("深川めし", "情報通信研究機構", "ハリー・ポッター", "お好み焼き", "大分麦焼酎"),
        *("Apple Watch", "シトロエンAX", "C++", "Wi-Fi", "ホビット", "乳濁液", "水飲み場"),
        *("上腕二頭筋", "カメハメハ1世", "藤原氏", "営業時間", "ペリカン目", "3Dカメラ"),
    ],
)
def test_a_compound_is_one_term(term):
    parsed = parse(f"私は{term}を調べた。")
    assert terms(parsed, parsed.is_term()) == [term]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("犬たちが同大学の中にいる。", ["犬", "大学"]),
        ("クリントン大統領が1998年3月東京で会った。", ["クリントン", "東京"]),
        ("『吾輩は猫である』を読む。", ["吾輩は猫である"]),
        ("音声・音響を昨年京都で学んだ。", ["音声", "音響", "京都"]),
        ("それは3本で、彼のことが二つある。", []),
        ("法第九十四条がネット上にある。", []),
        ("吾々は其処で元久元年を迎えた。", []),
        ("本委員会がガサガサを見た。", []),
        ("ぁの中に★がある。", []),
        ("静かな海は重要だ。", ["海"]),
    ],
)
def test_only_names_of_kinds_and_things_are_terms(text, expected):
    parsed = parse(text)
    assert terms(parsed, parsed.is_term()) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("学生が数学を勉強した。", {"学生 が 勉強する", "数学 を 勉強する"}),
        ("この本が学生によって読まれた。", {"本 を 読む", "学生 が 読む"}),
        ("母が野菜を食べさせた。", {"母 が(使役) 食べる", "野菜 を 食べる"}),
        ("子供が野菜を食べさせられた。", {"子供 が 食べる", "野菜 を 食べる"}),
        ("太郎は、母が作った料理を食べた。", {"太郎 は 食べる", "母 が 作る", "料理 を 食べる"}),
        ("太郎は「犬が走る」と言った。", {"太郎 は 言う", "犬 が 走る"}),
        ("柴犬（猟で使う犬）が走る。", {"柴犬 が 走る", "猟 で 使う"}),
        ("京都などにも寺がある。", {"京都 に ある", "寺 が ある"}),
        ("柴犬は日本犬の一種で、山に住む。", {"山 に 住む"}),
        ("一般的に国境を接している。", {"国境 を 接する"}),
    ],
)
def test_triples(text, expected):
    assert triples(text) - {"柴犬 は 住む"} == expected


def test_evidence_from_lists_stays_in_its_own_kind():
    text = "りんごやみかんを食べる。犬や猫などの動物が走る。"
    assert contexts_of(text, Kind.VERB) == {("みかん", "を 食べる"), ("動物", "が 走る")}
    assert contexts_of(text, Kind.NOUN) == set()
    assert contexts_of(text, Kind.COORDINATION) >= {
        ("りんご", "を 食べる"),
        ("りんご", "〜やみかん"),
        ("みかん", "〜やりんご"),
        ("猫", "〜などの動物"),
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("日本の歴史", {("日本", "〜の歴史"), ("歴史", "日本の〜")}),
        ("3本の鉛筆", {("鉛筆", "#本の〜")}),
        ("白い犬。猫が白い。走る馬。", {("犬", "白い〜"), ("猫", "白い〜"), ("馬", "走る〜")}),
        ("クリントン大統領", {("クリントン", "〜大統領")}),
        ("ナイキ スニーカー", {("ナイキ", "〜 スニーカー"), ("スニーカー", "〜 ナイキ")}),
    ],
)
def test_noun_contexts(text, expected):
    assert contexts_of(text, Kind.NOUN) == expected


def matches(text):
    parsed = parse(text)
    return {
        (pattern, *pair)
        for pattern, below, above in hypernym_patterns(Links(parsed))
        for pair in zip(terms(parsed, below), terms(parsed, above), strict=True)
    }


@pytest.mark.parametrize(
    "pattern", [*PAPER_PATTERNS, "AといったB", "AのようなB", "BであるA", "B「A」", "AはBの一種"]
)
def test_each_pattern(pattern):
    text = pattern.replace("他", "他、").replace("A", "チーズ").replace("B", "食品") + "だ。"
    assert (pattern, "チーズ", "食品") in matches(text)


def test_a_pattern_covers_the_whole_list():
    found = matches("犬や猫などの動物を飼う。")
    assert found == {("AなどのB", "犬", "動物"), ("AなどのB", "猫", "動物")}
    parsed = parse("犬や猫などの動物を飼う。米や麦を作る。")
    a, b, c = coordinations(Links(parsed))
    assert (terms(parsed, a), terms(parsed, b)) == (["犬", "米"], ["猫", "麦"])
    assert terms(parsed, c[:1]) == ["動物"] and c[1] == -1


def test_results_outlive_later_parses_and_a_full_memory(monkeypatch):
    first, before = phrases("柴犬が走る。"), parse("柴犬が走る。")
    monkeypatch.setattr(parser_module, "MAX_VOCABULARY", 0)
    phrases("猫は魚を食べる。")
    assert triples("猫は魚を食べる。") == {"猫 は 食べる", "魚 を 食べる"}
    assert [phrase.noun for phrase in first] == ["柴犬", ""]
    assert terms(before, before.is_term()) == ["柴犬"]


BITS = [
    *"犬がをのやは、。「」『』（）・ 　\n\0\t-.,1３年A%さ的お\ud800",
    "など",
    "走る",
    "勉強",
    "した",
    "EOS",
]
TEXTS = st.lists(st.sampled_from(BITS) | st.characters(), max_size=40).map("".join)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(TEXTS)
def test_any_text_gives_whole_sentences_and_trees_that_do_not_cross(text):
    sentences = split_sentences(text + "\n犬")
    parsed = PARSER.parse(sentences)
    assert len(parsed.ends()) == len(sentences)
    for sentence in sentences:
        kept = "".join(surface(phrase.content) + phrase.ending for phrase in phrases(sentence))
        assert kept.split() == sentence.split()
    for child, head in enumerate(parsed.head):
        assert (head == -1) == bool(parsed.tail["last"][child])
        assert head == -1 or (head > child and np.all(parsed.head[child + 1 : head] <= head))
    links = Links(parsed)
    for rows in contexts(links):
        assert links.named[rows.phrase].all()
    for _pattern, below, above in hypernym_patterns(links):
        assert np.array_equal(parsed.sentence[below], parsed.sentence[above])


@settings(max_examples=100, derandomize=True)
@given(TEXTS, st.integers(2, 20))
def test_pieces_lose_nothing(text, size):
    cut = list(pieces(text, size))
    assert "".join(cut) == text and max(map(len, cut)) <= size


@pytest.mark.parametrize("unit", ["犬", "1", "(", "「", "ア・", "a ", "犬が", "犬や", "お"])
def test_a_run_without_stops_is_cut(unit):
    sentences = split_sentences(unit * 3000)
    assert max(map(len, sentences)) <= MAX_SENTENCE
    assert "".join(sentences).count(unit[0]) == 3000
    assert len(PARSER.parse(sentences).ends()) == len(sentences)


def test_training_learns_what_the_treebank_says(tmp_path):
    def sentence(*bunsetsu):
        return "# S-ID:1\n" + "".join(f"* {h}D\n+ {h}D\n{t} x x\n" for t, h in bunsetsu) + "EOS\n"

    near = sentence(("犬が", 1), ("食べた", 2), ("肉を", 3), ("捨てた。", -1))
    far = sentence(("犬は", 3), ("食べた", 2), ("肉を", 3), ("捨てた。", -1))
    (tmp_path / "bank.knp").write_text((near + far) * 150)
    trees = list(read_knp(tmp_path / "bank.knp"))
    assert trees[0] == Tree(["犬が", "食べた", "肉を", "捨てた。"], [1, 2, 3, -1])
    train(trees).save(tmp_path / "model.npz")
    assert accuracy(Model.load(tmp_path / "model.npz"), trees) == 1


def test_the_treebank_target(shared, tmp_path):
    bank, output = shared / "data/treebank", tmp_path / "triples.tsv"
    with output.open("w", newline="") as file:
        rows = (row[:4] for row in extract_triples([bank / "dev.txt"]))
        csv.writer(file, delimiter="\t").writerows([("line", "noun", "particle", "verb"), *rows])
    command = [sys.executable, shared / "tools/score", "triples", bank / "dev.tsv", output]
    score = json.loads(subprocess.check_output(command))
    assert score["f1"] >= 0.81 and score["exact_f1"] >= 0.77
