"""Corpus files in, counts out."""

import bz2
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from xopen import xopen

from kb.cli.output import Format
from kb.cli.triples import extract_triples
from kb.errors import InputError
from kb.loaders.corpus import documents
from kb.loaders.corpus.options import TextOptions
from kb.loaders.text.parser import Parser
from kb.pipeline import corpus
from kb.pipeline.corpus import count_text, merge_counts
from kb.similarity.counts import Counts

LINES = ["髙島屋で深川めしを食べる。", "犬や猫などの動物が走る。", "日本の歴史を学ぶ。"]
VERBS = {
    ("髙島屋", "で 食べる"): 1,
    ("深川めし", "を 食べる"): 1,
    ("動物", "が 走る"): 1,
    ("歴史", "を 学ぶ"): 1,
}
PLAIN = "\n".join(LINES)
PAGES = "".join(
    f"<page><title>{n}</title><ns>0</ns><revision><text>{line}</text></revision></page>\n"
    for n, line in enumerate(LINES)
)
DUMP = f"<mediawiki>\n{PAGES}</mediawiki>\n"


class Store:
    def __init__(self, folder):
        self.folder, self.path = folder, folder / "a [store]'s=1"

    def write(self, name, text, encoding="utf-8"):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        with xopen(path, "wb", threads=0) as file:
            file.write(text.encode(encoding))
        return path

    def load(self, path, **options):
        return count_text([path], self.path, TextOptions(**options))

    def merge(self, *loads, aliases=None):
        merge_counts(self.path, [load.id for load in loads], aliases or {}, self.folder / "counts")
        return Counts(self.folder / "counts")

    def count(self, text, name="a.txt", **options):
        return self.merge(self.load(self.write(name, text), **options))


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def cells(counts, kind="verb"):
    matrix, names = counts.matrix(kind).tocoo(), counts.contexts(kind)
    found = zip(matrix.row, matrix.col, matrix.data, strict=True)
    return {(counts.nouns[row], names[column]): count for row, column, count in found}


def test_everything_comes_from_one_pass(store):
    counts = store.count(PLAIN + "犬が走る。", sentences=True)
    assert cells(counts) == {**VERBS, ("犬", "が 走る"): 1}
    assert cells(counts, "bare-verb")["犬", "走る"] == 1
    assert cells(counts, "noun") == {("日本", "〜の歴史"): 1, ("歴史", "日本の〜"): 1}
    assert cells(counts, "coordination")["犬", "〜や猫"] == 1
    together = cells(counts, "sentence")
    assert (together["犬", "犬"], together["犬", "動物"], together["動物", "犬"]) == (2, 1, 1)
    assert ("犬", "歴史") not in together
    assert (counts.nouns[0], counts.frequency[0], counts.sentence_total) == ("犬", 2, 4)
    assert [tuple(row.values()) for row in counts.patterns().to_pylist()] == [
        (noun, "動物", "AなどのB", 1, LINES[1]) for noun in "犬猫"
    ]
    assert counts.coordinations().to_pylist() == [
        {"a": "犬", "b": "猫", "c": "動物", "count": 1, "example": LINES[1]}
    ]


def test_same_sentence_nouns_are_counted_on_request(store):
    with pytest.raises(InputError, match="--sentences"):
        store.count(PLAIN).matrix("sentence")


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        *((f"a.txt{end}", PLAIN, "utf-8") for end in (".gz", ".bz2", ".xz", ".zst")),
        *(("a.txt", "\r\n".join(LINES), code) for code in ("cp932", "utf-8-sig", "utf-16")),
        ("a.jsonl", "\n\n".join(json.dumps({"id": 1, "text": line}) for line in LINES), "ascii"),
        ("a.csv", "売上表\n\nid,本文\n" + "\n".join(f'1,"{line}"' for line in LINES), "cp932"),
        ("a.csv", "Text;id\n" + "\n;\n".join(f"{line};1" for line in LINES), "utf-8"),
        ("a.tsv", "id\ttext\n" + "\n".join(f"1\t{line}" for line in LINES), "utf-16"),
        ("a.xml.bz2", DUMP, "utf-8"),
    ],
)
def test_formats_are_counted_alike(store, name, text, encoding):
    plain = store.load(store.write("plain.txt", PLAIN))
    other = store.load(store.write(name, text, encoding))
    assert (other.id, other.documents, other.new_documents) == (plain.id, 3, 0)


def test_parquet_and_folders(store, caplog):
    store.write("in/a.txt", LINES[0])
    store.write("in/.hidden.txt", "鳥が飛ぶ。")
    store.write("in/photo.jpg", "鳥が飛ぶ。")
    (store.folder / "in/deep").mkdir()
    pq.write_table(pa.table({"memo": [*LINES[1:], None]}), store.folder / "in/deep/b.parquet")
    with pytest.raises(InputError, match=r"b\.parquet.*'memo'.*--text-column"):
        store.load(store.folder / "in")
    assert cells(store.merge(store.load(store.folder / "in", text_column="memo"))) == VERBS
    assert "photo.jpg" in caplog.text


def test_nothing_after_a_nul_is_lost(store):
    counts = store.count("犬\0猫が走る")
    assert set(counts.nouns) == {"犬", "猫"} and cells(counts) == {("猫", "が 走る"): 1}


def test_a_line_of_megabytes_is_counted_in_bounded_batches(store, monkeypatch):
    batches, parse = [], Parser.parse

    def watched(self, sentences):
        batches.append(sum(map(len, sentences)))
        return parse(self, sentences)

    monkeypatch.setattr(Parser, "parse", watched)
    counts = store.count("情報通信研究機構が衛星を調査する．独立行政法人が記者会見する！" * 25_000)
    assert cells(counts)["情報通信研究機構", "が 調査する"] == 25_000
    assert counts.sentence_total == 50_000
    assert max(batches) <= 500_000 < sum(batches)


def test_product_titles_have_terms_and_contexts(store):
    counts = store.count(
        "【送料無料】ナイキ スニーカー メンズ 26.5cm\nアディダス/スニーカー/レディース"
    )
    fit = {noun for noun, fit in zip(counts.nouns, counts.is_term, strict=True) if fit}
    assert fit >= {"ナイキ", "アディダス", "スニーカー"} and "26.5cm" not in fit
    assert {("ナイキ", "〜 スニーカー"), ("アディダス", "〜 スニーカー")} <= set(
        cells(counts, "noun")
    )


def test_a_document_counts_once_while_any_load_holds_it(store):
    old = store.load(store.write("old.txt", "犬が走る。\n猫が走る。\n犬が走る。"))
    assert old.documents == 2
    assert store.load(store.folder / "old.txt").new_documents == 0
    new = store.load(store.write("new.txt", "猫が走る。\n馬が走る。"))
    assert new.new_documents == 1
    assert cells(store.merge(old, new, old)) == {(noun, "が 走る"): 1 for noun in "犬猫馬"}
    assert cells(store.merge(new)) == {(noun, "が 走る"): 1 for noun in "猫馬"}
    assert store.merge().nouns == []


def test_shards_add_up_and_a_failed_load_keeps_its_finished_ones(store, monkeypatch):
    monkeypatch.setattr(corpus, "SHARD_CHARACTERS", 1)
    monkeypatch.setattr(corpus, "map_shards", map)
    good = [json.dumps({"text": line}) for line in LINES]
    with pytest.raises(InputError, match="line 3"):
        store.load(store.write("a.jsonl", "\n".join([*good[:2], "{"])))
    assert not list(store.path.glob("loads/*"))
    load = store.load(store.write("a.jsonl", "\n".join(good)))
    assert load.new_documents == 1 and cells(store.merge(load)) == VERBS


def test_worker_processes_give_the_same_counts(store, monkeypatch):
    monkeypatch.setattr(corpus, "SHARD_CHARACTERS", 1)
    assert cells(store.count(PLAIN)) == VERBS


def test_aliases_merge_before_counting(store):
    load = store.load(
        store.write("a.txt", "イヌが走る。犬が走る。イヌの耳。犬の耳。イヌなどの動物。")
    )
    counts = store.merge(load, aliases={"イヌ": "犬", "走る": "走行"})
    assert "イヌ" not in counts.index and counts.frequency[counts.index["犬"]] == 5
    assert cells(counts) == {("犬", "が 走る"): 2}
    assert cells(counts, "noun")["耳", "犬の〜"] == 2
    assert counts.patterns()["hyponym"].to_pylist() == ["犬"]


@pytest.mark.parametrize(
    "entries",
    [
        "元弘の乱\nけものフレンズ 2\n",
        "元弘の乱,,,100,名詞,固有名詞,一般,*,*,*,元弘の乱,ゲンコウノラン,*\n",
    ],
)
def test_a_user_dictionary_keeps_a_term_whole(store, entries):
    path = store.write("a.txt", "元弘の乱が起きた。")
    plain = store.load(path)
    own = store.load(path, user_dictionary=store.write("terms.csv", entries, "cp932"))
    assert cells(store.merge(plain)) == {("乱", "が 起きる"): 1}
    assert cells(store.merge(plain, own)) == {("元弘の乱", "が 起きる"): 1}


def test_listed_terms_beat_any_misreading(store):
    listed = ["ずんだ餅", "けものフレンズ 2", "さるぼぼ", "そば"]
    text = "\n".join(f"私は{term}を買う。" for term in listed)
    counts = store.count(text, user_dictionary=store.write("terms.csv", "\n".join(listed)))
    assert set(counts.nouns) == set(listed) and counts.is_term.all()


def test_a_bad_user_dictionary_is_refused(store):
    for name, text in (("a.dic", "犬"), ("a.csv", "犬,9999,1,1" + ",*" * 9), ("empty.csv", "")):
        with pytest.raises(InputError, match=name):
            store.count("犬", user_dictionary=store.write(name, text))


def conllu(*tokens):
    lines = (
        f"{n}\t{form}\t_\t_\t_\t_\t{head}\t_\t_\t_\n" for n, (form, head) in enumerate(tokens, 1)
    )
    return "# text\n" + "".join(lines) + "\n"


@pytest.mark.parametrize(("head", "verb"), [(4, "走る"), (7, "見る")])
def test_a_parsed_corpus_keeps_its_attachments(store, head, verb):
    words = [("柴", 2), ("犬", head), ("が", 2), ("走る", 5), ("猫", 7), ("を", 5), ("見る", 0)]
    counts = store.count(conllu(*words), "a.conllu")
    assert cells(counts) == {("柴犬", f"が {verb}"): 1, ("猫", "を 見る"): 1}


def test_a_counted_corpus_adds_to_text(store):
    table = "count\tnoun\tparticle\tverb\n5\tﾊﾟｿｺﾝ\tを\t買う\n5.0\tパソコン\tを\t買う\n"
    table += "2\tそれ\tを\t買う\n"
    loads = (
        store.load(store.write("a.tsv", table)),
        store.load(store.write("a.txt", "パソコンを買う")),
    )
    counts = store.merge(*loads)
    assert cells(counts) == {("パソコン", "を 買う"): 11, ("それ", "を 買う"): 2}
    assert counts.is_term.tolist() == [True, False]


def test_a_dump_that_stops_early_is_taken_only_on_request(store):
    path = store.write("a.xml", DUMP[: DUMP.index("日本の")])
    with pytest.raises(InputError, match="stops early"):
        store.load(path)
    assert store.load(path, partial=True).documents == 2


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", " \n\n", "no text"),
        ("a.csv", "", "no text"),
        ("a.jsonl", '{"text": "犬"}\n[1]', "line 2: this is no JSON object"),
        ("a.jsonl", '{"memo": "犬"}', "line 1.*'memo'.*--text-column"),
        ("a.csv", "id,memo\n1,犬", "'memo'.*--text-column"),
        ("a.csv", 'id,text\n1,犬\n2,"猫\n3,馬', "line 3: the quotes"),
        ("a.csv", "id,text\n1,犬,猫", "line 2: there are more cells"),
        ("a.tsv", "noun\tparticle\tverb\tcount\n犬\tが\t走る\t-1", "line 2: the count"),
        ("a.conllu", "1\t犬\n", "line 1: CoNLL-U has ten"),
        ("a.conllu", conllu(("犬", 5)), "line 2: a HEAD"),
        ("a.parquet", "犬", "Parquet"),
        ("a.pdf", "犬", "save it as text"),
        ("a.txt", "犬" * 101, "line 1: the line has over 100"),
    ],
)
def test_bad_input_is_named_and_leaves_no_load(store, monkeypatch, name, text, message):
    monkeypatch.setattr(documents, "MAX_LINE", 100)
    with pytest.raises(InputError, match=message):
        store.load(store.write(name, text))
    assert not list(store.path.rglob("*.parquet"))


def test_missing_and_damaged_files(store):
    (store.folder / "cut.txt.bz2").write_bytes(bz2.compress(PLAIN.encode())[:-9])
    (store.folder / "empty").mkdir()
    for name, message in (
        ("none", "no such"),
        ("cut.txt.bz2", "cut short"),
        ("empty", "no corpus"),
    ):
        with pytest.raises(InputError, match=message):
            store.load(store.folder / name)


def test_counts_written_by_hand(tmp_path):
    rows = [("犬", "が", "走る", 2), ("犬", "は", "走る", 1), ("それ", "が", "走る", 1)]
    counts = Counts.write(tmp_path / "c", rows, sentences=[["犬", "猫"]], not_terms={"それ"})
    assert cells(counts, "bare-verb") == {("犬", "走る"): 3, ("それ", "走る"): 1}
    assert cells(counts, "sentence")["猫", "犬"] == 1
    assert counts.is_term.tolist() == [True, False, True]


def test_extract_triples_prints_lines_from_one(store, capsys):
    extract_triples(store.write("a.txt", "犬が走る。\n\n京都にも本が送られた。"), form=Format.tsv)
    assert [line.split("\t") for line in capsys.readouterr().out.splitlines()] == [
        ["line", "noun", "particle", "verb", "role", "voice"],
        ["1", "犬", "が", "走る", "が", "active"],
        ["3", "京都", "にも", "送る", "に", "passive"],
        ["3", "本", "が", "送る", "を", "passive"],
    ]
