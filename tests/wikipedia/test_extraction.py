import csv
import io
import json

import pytest

from kb.errors import InputError, KBError
from kb.loaders.rows import Alias
from kb.loaders.wikipedia import training
from kb.loaders.wikipedia.classifier import DEFAULT_THRESHOLD
from kb.loaders.wikipedia.dump import read_pages
from kb.loaders.wikipedia.split import is_test_article
from kb.pipeline.wikipedia import extract_pairs

SHIBA = {"柴犬": "'''柴犬'''は{{仮リンク|日本犬|en|X}}の一種。"}
SAUSAGE = """'''ソーセージ'''は、挽肉を腸に詰めた[[食品]]。
== 歴史 ==
=== 中世 ===
== 主なソーセージ ==
=== あ行 ===
* [[アンドゥイエット]]
=== その他 ===
* [[ドイツ]]
** [[ヴァイスヴルスト]]（白い）
** [[レバーケーゼ]] - 型で焼く。
; イタリア : [[モルタデッラ]]、[[サルシッチャ]]
== 脚注 ==
* [[広辞苑]]
== 関連項目 ==
* [[ハム]]
=== 主な料理 ===
* [[ポトフ]]
"""


def test_template_text_counts(links):
    apple = (
        "{{読み仮名|'''林檎'''|りんご}}（{{lang|en|apple}}）は、バラ科の{{lang|ja|果実}}である。"
    )
    assert links(SHIBA | {"林檎": apple}) == {("柴犬", "日本犬"), ("林檎", "果実")}


def test_notes_files_and_sort_keys_reach_no_term(links):
    text = """[[ファイル:a.jpg|thumb|写真は[[絵画]]である。]]
'''林檎'''は、果実<ref>広辞苑</ref><!-- 野菜 -->である。[[Category:果物|りんこ]]"""
    assert links({"林檎": text}, threshold=0) == {("林檎", "果実"), ("林檎", "果物")}


def test_layout(links):
    kinds = {"アンドゥイエット", "ヴァイスヴルスト", "レバーケーゼ", "モルタデッラ", "サルシッチャ"}
    expected = {(kind, "ソーセージ") for kind in kinds} | {("ソーセージ", "食品")}
    assert links({"ソーセージ": SAUSAGE}) == expected
    proposed = {name for link in links({"ソーセージ": SAUSAGE}, threshold=0) for name in link}
    assert proposed.isdisjoint({"歴史", "あ行", "脚注", "関連項目", "広辞苑", "ハム", "ポトフ"})


def test_every_class_above_an_item_is_a_candidate(links):
    text = "== 地形 ==\n=== 河川 ===\n* 一級河川\n** [[手取川]]"
    above = {upper for lower, upper in links({"石川県": text}, threshold=0) if lower == "手取川"}
    assert above == {"地形", "河川", "一級河川"}


def test_list_pages_and_their_tables(links):
    text = """== か行 ==
* [[ギムレット]]
== さ行 ==
{| class="wikitable"
! 産地 !! 名称
|-
| [[フランス]] || [[サイドカー (カクテル)|サイドカー]]
|}"""
    assert links({"カクテルの一覧": text}) == {
        ("ギムレット", "カクテル"),
        ("サイドカー", "カクテル"),
    }


def test_categories_and_their_hierarchy(links):
    pages = {
        "甲野太郎": "[[Category:日本の漫画家|こうの]][[Category:1950年生]][[Category:存命人物]]",
        "Category:日本の漫画家": "[[Category:漫画家]][[Category:各国の漫画家]]"
        "[[Category:日本の漫画]]",
    }
    assert links(pages) == {("甲野太郎", "日本の漫画家"), ("日本の漫画家", "漫画家")}


def test_a_qualifier_is_evidence_and_sense(dump):
    pages = {
        "高瀬川 (小説)": "『'''高瀬川'''』は、平野啓一郎の短編小説。",
        "高瀬川 (京都府)": "'''高瀬川'''は、京都府を流れる運河である。",
    }
    pairs = extract_pairs([dump(pages)], deepen=False).pairs
    assert {(p.hyponym, p.hypernym, p.origin, p.sense, p.article) for p in pairs} == {
        ("高瀬川", "短編小説", "definition", "小説", "高瀬川 (小説)"),
        ("高瀬川", "小説", "qualifier", "小説", "高瀬川 (小説)"),
        ("高瀬川", "運河", "definition", "京都府", "高瀬川 (京都府)"),
    }
    assert all(DEFAULT_THRESHOLD <= pair.score <= 1 for pair in pairs)


def test_redirects_disambiguation_and_other_namespaces(dump):
    pages = {
        "シバイヌ": "#REDIRECT [[柴犬]]",
        "ｼﾊﾞ犬": "#転送 [[柴犬_(犬種)]]",
        "豆柴": "#REDIRECT [[柴犬#豆柴]]",
        "犬種名": "#REDIRECT [[犬の品種一覧]]",
        "しば": "#REDIRECT [[柴]]",
        "柴": "'''柴'''は、雑木である。\n== 主な人物 ==\n* [[柴五郎]]\n{{Aimai}}",
        "犬 (曖昧さ回避)": "'''犬'''は、動物である。",
        "利用者:甲": "'''甲'''は、日本の漫画家。",
    }
    found = extract_pairs([dump(pages)], threshold=0)
    assert found.pairs == []
    assert set(found.aliases) == {Alias("シバイヌ", "柴犬"), Alias("シバ犬", "柴犬")}


def test_other_articles_raise_a_pairs_probability(dump):
    def score(pages):
        pairs = extract_pairs([dump(pages)], threshold=0, deepen=False).pairs
        return next(pair.score for pair in pairs if pair.origin == "layout")

    listing = {"山梨県": "== 料理 ==\n* [[ほうとう]]"}
    assert score(listing | {"ほうとう": "'''ほうとう'''は、山梨県の料理。"}) > score(listing)


def test_parts_and_workers_change_nothing(dump):
    pages = SHIBA | {"ソーセージ": SAUSAGE}
    parts = [dump({title: text}, f"{title}.xml") for title, text in pages.items()]
    assert extract_pairs(parts, workers=2) == extract_pairs([dump(pages)], workers=1)


def test_a_threshold_only_filters(dump):
    path = dump({"ソーセージ": SAUSAGE})
    everything = extract_pairs([path], threshold=0, deepen=False).pairs
    for threshold in (0.1, 0.9, 1):
        kept = extract_pairs([path], threshold=threshold, deepen=False).pairs
        assert kept == [pair for pair in everything if pair.score >= threshold]


def test_depth_is_reported(dump):
    found = extract_pairs([dump({"いいちこ": "'''いいちこ'''は、大分麦焼酎の一つ。"})])
    assert "mean depth 1.00 before, 3.00 after" in found.notes[-1]


def test_a_dump_that_stops_early(dump, kb):
    path = dump(SHIBA | {"ソーセージ": SAUSAGE})
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match=r"after the page 「柴犬」.*--partial"):
        extract_pairs([path])
    assert extract_pairs([path], partial=True, deepen=False).pairs[0].hypernym == "日本犬"
    done = kb("extract", "pairs", path, "--format", "tsv")
    assert done.code == 2
    assert "stops early" in done.err
    (row,) = csv.DictReader(io.StringIO(done.out), delimiter="\t")
    assert (row["hypernym"], row["hyponym"], row["source"]) == ("日本犬", "柴犬", "definition")
    assert kb("extract", "pairs", path, "--partial").code == 0


def test_the_command_deepens_on_request_and_refuses_bad_files(dump, kb, tmp_path):
    path = dump({"甲": "'''甲'''は、日本の歴史小説。"})
    rows = json.loads(kb("extract", "pairs", path, "--deepen", "--format", "json").out)
    assert [(row["hypernym"], row["source"]) for row in rows] == [
        ("歴史小説", "definition"),
        ("小説", "head"),
    ]
    for words in ([tmp_path / "absent"], [tmp_path], [path, "--model", path]):
        done = kb("extract", "pairs", *words)
        assert (done.code, done.out) == (2, "")
        assert str(words[-1]) in done.err


def test_a_real_dump_in_an_old_format_that_stops_early(shared, kb):
    done = kb("extract", "pairs", shared / "data/wikipedia/jawiki-2006-cut-short.xml.bz2")
    assert done.code == 2
    assert "line 12783: the dump stops early, after the page 「音楽」" in done.err
    assert "\n言語\tイタリア語\t" in done.out


def test_no_training_label_comes_from_a_test_article():
    written = {page.title for page in read_pages(training.WRITTEN_PAGES)}
    articles = {key[0].removeprefix("Category:") for key in training.read_labels(training.LABELS)}
    assert len(articles - written) > 500
    assert not any(map(is_test_article, articles - written))


def test_retraining_learns_from_a_users_labels(dump, kb, tmp_path):
    titles = [title for n in range(200) if not is_test_article(title := f"第{n}町")]
    path = dump(dict.fromkeys(titles, "== 大学 ==\n* [[甲大学]]\n* [[乙大学]]"))
    labels, model = tmp_path / "labels.tsv", tmp_path / "model.json"
    refused = kb("train", "pairs", path, "--output", model)
    assert (refused.code, model.exists()) == (2, False)

    rows = [f"{title}\tlayout\t{name}大学\t大学\t0\n" for title in titles for name in "甲乙"]
    labels.write_text("\t".join(training.LABEL_COLUMNS) + "\n" + "".join(rows), encoding="utf-8")
    assert kb("train", "pairs", path, "--labels", labels, "--output", model).code == 0
    assert extract_pairs([path], deepen=False).pairs
    assert not extract_pairs([path], deepen=False, model=model).pairs

    labels.write_text("hyponym\thypernym\n柴犬\t犬\n", encoding="utf-8")
    assert "line 2" in kb("train", "pairs", path, "--labels", labels, "--output", model).err


def test_an_interrupted_run_resumes(dump, tmp_path, monkeypatch):
    parts = [dump(SHIBA, "1.xml"), dump({"ソーセージ": SAUSAGE, "腸詰": "#転送 [[ソーセージ]]"})]
    expected, cache = extract_pairs(parts), tmp_path / "cache"
    monkeypatch.setattr("kb.pipeline.wikipedia._SMALL_DUMP", 0)
    monkeypatch.setattr("kb.pipeline.wikipedia._MEMORY", 0)
    with pytest.raises(InputError):
        extract_pairs([*parts, tmp_path], workers=1, cache=cache)
    monkeypatch.setattr("kb.loaders.wikipedia.scan.scan_shard", None)
    assert extract_pairs(parts, workers=1, cache=cache) == expected


def test_too_many_pairs_for_the_memory_name_a_threshold_that_fits(dump, monkeypatch):
    path = dump(SHIBA | {"ソーセージ": SAUSAGE})
    pairs = extract_pairs([path], deepen=False).pairs
    monkeypatch.setattr("kb.pipeline.wikipedia._BYTES_A_PAIR", 1)
    monkeypatch.setattr("kb.pipeline.wikipedia.free_memory", lambda: len(pairs) - 1)
    with pytest.raises(KBError, match=f"gives {len(pairs)} pairs") as refusal:
        extract_pairs([path])
    threshold = float(str(refusal.value).split("--threshold ")[1].split("`")[0])
    weakest = min(pair.score for pair in pairs)
    surest = extract_pairs([path], deepen=False, threshold=threshold).pairs
    assert surest == [pair for pair in pairs if pair.score > weakest] != []


def test_past_the_ceiling_the_surest_pairs_stay_unless_a_threshold_is_given(dump, monkeypatch):
    path = dump(SHIBA | {"ソーセージ": SAUSAGE})
    pairs = extract_pairs([path], deepen=False).pairs
    monkeypatch.setattr("kb.pipeline.wikipedia.MOST_PAIRS", len(pairs))
    assert extract_pairs([path], deepen=False).pairs == pairs
    monkeypatch.setattr("kb.pipeline.wikipedia.MOST_PAIRS", len(pairs) - 1)
    found, weakest = extract_pairs([path], deepen=False), min(pair.score for pair in pairs)
    assert found.pairs == [pair for pair in pairs if pair.score > weakest]
    assert f"Of {len(pairs)} pairs" in found.notes[0]
    assert extract_pairs([path], deepen=False, threshold=DEFAULT_THRESHOLD).pairs == pairs
