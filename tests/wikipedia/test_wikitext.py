import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.loaders.names import normalise
from kb.loaders.wikipedia.candidates import FEATURES, Candidate
from kb.loaders.wikipedia.definitions import read_definitions
from kb.loaders.wikipedia.dump import Page
from kb.loaders.wikipedia.headings import Role, read_heading
from kb.loaders.wikipedia.items import read_items
from kb.loaders.wikipedia.pages import PageReader
from kb.loaders.wikipedia.tables import name_cells
from kb.loaders.wikipedia.wikitext import plain, visible_markup


@pytest.mark.parametrize(
    ("wikitext", "shown"),
    [
        ("柴犬は{{仮リンク|日本犬|en|X}}の一種。", "柴犬は日本犬の一種。"),
        ("{{仮リンク|甲 (犬)|en|X|label=甲}}", "甲"),
        ("{{読み仮名|'''林檎'''|りんご}}は", "林檎は"),
        ("{{lang|fr|[[パリ|Paris]]}}と{{Lang-en|dog}}", "Parisとdog"),
        ("{{Infobox|名前={{lang|en|x}}\n|種={{a|b}}}}犬", "犬"),
        ('果実<ref>広辞苑</ref><ref name="a" />。<REF group=注>{{x</ref>', "果実。"),
        ("犬<!-- 猫 {{ -->だ<!-- 閉じない", "犬だ"),
        ("[[ファイル:a.jpg|thumb|[[猫]]の[https://example.org 絵]]]犬", "犬"),
        ("犬[[Category:動物|いぬ]][[en:Dog]]", "犬"),
        ("<nowiki>[[犬]]{{x}}</nowiki> &amp; A&nbsp;B&copy", "[[犬]]{{x}} & A\xa0B&copy"),
        ("<ref>閉じない{{犬", "閉じない犬"),
    ],
)
def test_visible_text(wikitext, shown):
    assert plain(visible_markup(wikitext)) == shown


@pytest.mark.parametrize(
    ("heading", "role", "classes"),
    [
        ("主なチーズ", Role.CLASS, ["チーズ"]),
        ("チーズの一覧", Role.CLASS, ["チーズ"]),
        ("県内に本社を置く主要企業", Role.CLASS, ["企業"]),
        ("[[博物館]]・美術館など", Role.CLASS, ["博物館", "美術館"]),
        ("日本の漫画家 (あ行)", Role.CLASS, ["日本の漫画家"]),
        ("ジャーナリスト", Role.CLASS, ["ジャーナリスト"]),
        ("あ行", Role.INDEX, []),
        ("1990年代", Role.INDEX, []),
        ("製法による分類", Role.KINDS, []),
        ("歴史", Role.ATTRIBUTE, []),
        ("金沢市", Role.NAME, []),
        ("関連項目", Role.BACK_MATTER, []),
        ("脚注・出典", Role.BACK_MATTER, []),
    ],
)
def test_headings(heading, role, classes):
    read = read_heading(heading)
    assert (read.role, [noun.name for noun in read.classes]) == (role, classes)


@pytest.mark.parametrize(
    ("line", "names", "labelled"),
    [
        ("[[小松飛行場]]（小松空港）", ["小松飛行場"], []),
        ("[[北陸鉄道石川線|石川線]] - 廃止", ["北陸鉄道石川線"], []),
        ("『さよなら、パパ。』2002年", ["さよなら、パパ。"], []),
        ("第8代 [[浜田省司]]：現職", ["浜田省司"], []),
        ("[[甲社]]、[[乙社]]（本店）、[[丙社]]", ["甲社", "乙社", "丙社"], []),
        ("金沢市 - [[甲社]]、[[乙社]]", ["金沢市"], ["甲社", "乙社"]),
        ("[[1899年]] - 加盟。", [], []),
        ("[[石川県の県道一覧]]", [], []),
        ("[[:en:Dog]]", [], []),
        ("[https://example.org 公式サイト]", [], []),
        ("県の中央に位置し、人口が多い。", [], []),
    ],
)
def test_list_items(line, names, labelled):
    assert [[item.name for item in part] for part in read_items(line)] == [names, labelled]


@pytest.mark.parametrize(
    ("lead", "hypernyms"),
    [
        ("'''甲'''（こう、1950年 - ）は、日本の漫画家、デザイナー。", {"漫画家", "デザイナー"}),
        ("'''甲。'''は、漬物のひとつ。", {"漬物"}),
        ("甲とは、教えのことをいう。", {"教え"}),
        ("'''甲'''は、武将・大名で、福知山藩第3代藩主である。乙の次男。", {"武将", "大名", "藩主"}),
        ("'''甲'''は、作曲家及び歌手。東京都出身。父は画家。", {"作曲家", "歌手"}),
        ("'''甲'''は、神に祈ること。", set()),
        ("'''甲'''とは、方針を定めたもの。", set()),
    ],
)
def test_definitions(lead, hypernyms):
    assert {found.hypernym.name for found in read_definitions("甲", lead)} == hypernyms


def test_the_name_column_is_found_past_spans():
    table = """
! 地方 !! colspan="2" | 河川名 !! 長さ
|-
| colspan="4" | 本州
|-
| rowspan="2" | 中部 || || [[信濃川]] || 367
|-
|
| style="color:red" | [[木曽川|木曽]]
| 229"""
    assert name_cells(table, ("河川",), guess=False) == ["[[信濃川]]", "[[木曽川|木曽]]"]
    assert name_cells(table, ("山",), guess=False) == []


MARKS = "{{ }} [[ ]] [ ] | || ! = == ''' <ref> </ref> <!-- --> <br> &#0; &amp; : ( ) （ ・ 、 。 『"
WORDS = "』 lang| 仮リンク| Category: ファイル: rowspan=2 主な の 一覧 は 犬 大学 名称 分類 A 1"
LINES = ["\n", "\n*", "\n**", "\n;", "\n:", "\n==", "\n{|", "\n|-", "\n|", "\n!", "\n|}"]
PIECES = [*MARKS.split(), *WORDS.split(), *LINES, " ", "_"]
MARKUP = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@settings(max_examples=400)
@given(title=MARKUP, text=MARKUP, namespace=st.sampled_from([0, 14]))
def test_any_markup_gives_clean_terms(title, text, namespace):
    reader = PageReader()
    reader.read(Page(title, namespace, text))
    reader.read(Page("犬の一覧", 0, f"== 主な犬 ==\n* {text}"))
    found = reader.candidates
    assert found.features().shape == (len(found), len(FEATURES))
    for row in found.rows(range(len(found))):
        candidate = Candidate(*row)
        assert candidate.hyponym != candidate.hypernym
        assert all(name and name == normalise(name) for name in candidate[:2])


UNITS = [
    "{{",
    "{{lang|x|",
    "}}",
    "[[",
    "[[File:a|[[b]]",
    "<ref>",
    "<ref ",
    "<!--",
    "（",
    "'''",
    "*",
]
UNITS += ["\n{|", "|[[", "[//", "&", ":", "{{ ", "\n; [[a]]・", "\n|rowspan=9999 colspan=9999|x"]


def test_broken_markup_spoils_no_other_page(links):
    """At this size, a quadratic scan of any one of these pages would take minutes."""
    pages = {f"壊れた物{n}の一覧": "\n{|\n" + unit * 30_000 for n, unit in enumerate(UNITS)}
    pages["入れ子"] = "{{lang|x|あ" * 100_000 + "}}" * 100_000
    pages["深いリスト"] = "".join(f"\n{'*' * depth}犬{depth}" for depth in range(1, 1500))
    assert ("柴犬", "日本犬") in links(pages | {"柴犬": "'''柴犬'''は日本犬の一種。"})


def test_a_classification_table_gives_every_level():
    table = """
! colspan="2" | 分類 !! 特徴
|-
! rowspan="2" | 緑茶
| 煎茶 || 蒸す
|-
| 抹茶 || 挽く"""
    assert name_cells(table, ("茶",), guess=False) == ["緑茶", "煎茶", "抹茶"]
