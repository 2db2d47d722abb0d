import csv
import datetime
import io

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from kb import InputError
from kb.loaders.names import normalise
from kb.loaders.pairs.reader import PairOptions, read_pairs

CLEAN = [("百貨店", "髙島屋"), ("記号", "1"), ("犬", "柴犬")]
ROWS = "百貨店\t髙島屋\n記号\t①\n犬\t柴犬\n"
FLIPPED = "髙島屋\t百貨店\n①\t記号\n柴犬\t犬\n"
ODD = [
    "NULL",
    "NA",
    "007",
    "1.10",
    "Crohn's",
    '"Heroes"',
    "C++",
    "a,b",
    "=A1",
    "+1",
    "-x",
    "@y",
    "#z",
]


def pairs(path, **options):
    return [
        (pair.hypernym, pair.hyponym) for pair in read_pairs(path, PairOptions(**options)).pairs
    ]


@pytest.mark.parametrize("encoding", ["cp932", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("separator", ["\t", ",", ";"])
@pytest.mark.parametrize("header", ["", "上位語\t下位語\n"])
def test_files_saved_by_excel(saved, encoding, separator, header):
    text = (header + ROWS).replace("\t", separator).replace("\n", "\r\n")
    assert pairs(saved(text, encoding=encoding)) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        "hypernym\thyponym\n" + ROWS,
        "Hyponym\tHYPERNYM\n" + FLIPPED,
        "下位語\t上位語\n" + FLIPPED,
        "Child\tParent\n" + FLIPPED,
        "narrower\tbroader\n" + FLIPPED,
        "term\thypernym\n" + FLIPPED,
        "商品\t上位語\n" + FLIPPED,
        "子\t親\n" + FLIPPED,
        "一覧, 第2版\n\n下位語(必須)\t上位語 \n" + FLIPPED,
        "作成日\t2024\n下位語\t上位語\n" + FLIPPED,
        "一覧\n" + ROWS,
        "# made by hand\n" + ROWS.replace("\n", "\n\n \n\t\n"),
        ROWS.replace("\t", "\u3000\t ").replace("\n", " \n"),
        ROWS.replace("\n", "\r"),
        ROWS.replace("\n", "\t済\n"),
        "\t" + ROWS.replace("\n", "\t\n\t"),
        "sep=;\n" + ROWS.replace("\t", ";"),
        "```tsv\n" + ROWS + "```\n",
        "memo,hyponym,id,hypernym\nx,髙島屋,1,百貨店\n,①,2,記号\nz,柴犬,3,犬\n",
        '"parent"\t"child"\n"百貨店"\t"髙島屋"\n"記号"\t"①"\n"犬"\t"柴犬"\n',
        '"百貨店", "髙島屋"\n"記号", "①"\n"犬", "柴犬"',
        "".join(f'{{"hyponym": "{b}", "x": [1], "hypernym": "{a}"}}\n' for a, b in CLEAN),
        "[\n" + ",\n".join(f'{{"parent": "{a}", "child": "{b}"}}' for a, b in CLEAN) + "]",
    ],
)
def test_layouts_that_give_the_same_pairs(saved, text):
    assert pairs(saved(text)) == CLEAN


def test_standard_input_may_even_be_a_workbook(saved, monkeypatch):
    for path in (saved(ROWS, encoding="cp932"), saved({"a": CLEAN}, "a.xlsx")):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
        assert pairs("-") == CLEAN


def test_a_workbook_with_notes_a_title_and_numbers(saved):
    rows = [
        ["一覧"],
        [],
        ["", "上位語", "下位語"],
        ["", "記号", 7],
        ["", "記号", "007"],
        ["", "記号", 1.5],
    ]
    path = saved({"notes": [["作成", "山田"]], "data": rows}, "a.xlsx")
    assert pairs(path) == [("記号", "7"), ("記号", "007"), ("記号", "1.5")]
    assert [pair.line for pair in read_pairs(path).pairs] == [4, 5, 6]


def test_two_sheets_of_pairs_need_an_option(saved):
    path = saved({"a": CLEAN[:1], "b": CLEAN[1:]}, "a.xlsx")
    with pytest.raises(InputError, match="--sheet"):
        pairs(path)
    assert pairs(path, sheet="b") == CLEAN[1:]


def test_a_term_that_excel_made_a_date_is_set_aside(saved):
    found = read_pairs(saved({"a": [*CLEAN, ["記念日", datetime.date(2024, 11, 5)]]}, "a.xlsx"))
    assert len(found.pairs) == 3
    assert [(aside.line, "date" in aside.reason) for aside in found.set_aside] == [(4, True)]


def test_a_merged_cell_covers_its_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:A2", "犬")
        sheet.write_column("B1", ["柴犬", "秋田犬"])
    assert pairs(tmp_path / "a.xlsx") == [("犬", "柴犬"), ("犬", "秋田犬")]


def test_odd_terms_stay_text(saved):
    expected = [("語", term) for term in ODD] + [(term, "例") for term in ODD]
    assert pairs(saved("".join(f"{a}\t{b}\n" for a, b in expected))) == expected
    assert pairs(saved({"a": expected}, "a.xlsx")) == expected
    for separator in ",;\t":
        csv.writer(text := io.StringIO(), delimiter=separator).writerows(expected)
        assert pairs(saved(text.getvalue())) == expected


def test_stray_quotes_between_tabs_swallow_no_rows(saved):
    assert pairs(saved('曲\t"Hey\n盤\t12"\n')) == [("曲", '"Hey'), ("盤", '12"')]


def test_names_are_normalised_and_keep_their_marks(saved):
    text = "機械\tﾊﾟｿｺﾝ\n道具\tハ\u309aソコン\n機械\tＰＣ\n鳥\tカラス\n鳥\tガラス\n"
    assert [b for _, b in pairs(saved(text))] == ["パソコン", "パソコン", "PC", "カラス", "ガラス"]


def test_rows_that_give_no_pair_are_set_aside_with_line_and_reason(saved):
    text = "parent,child\n犬,柴犬\n\n犬,柴犬\n犬,犬\n猫\n記号,a,b\n犬,狆\0\nparent,child\n"
    found = read_pairs(saved(text))
    assert [pair[:2] for pair in found.pairs] == [("柴犬", "犬")]
    assert [(aside.line, aside.reason.split(";")[0]) for aside in found.set_aside] == [
        (4, "repeats line 2"),
        (5, "a term is not its own hypernym"),
        (6, "no hyponym"),
        (7, "more cells than the header"),
        (8, "a term holds a control character"),
        (9, "repeats the header"),
    ]


def test_underscores_are_spaces_only_in_nict_files(saved):
    (pair,) = read_pairs(saved("OS\tMac_OS\t1.07\n")).pairs
    assert (pair.hyponym, pair.score) == ("Mac OS", 1.07)
    assert pairs(saved("OS\tMac_OS\t1.07\n"), underscores="keep") == [("OS", "Mac_OS")]
    assert pairs(saved("記法\tsnake_case\n")) == [("記法", "snake_case")]


def test_options_name_the_columns(saved):
    assert pairs(saved(FLIPPED), hyponym_column=1) == CLEAN
    assert pairs(saved("甲\t乙\n" + FLIPPED), hypernym_column="乙", hyponym_column="甲") == CLEAN
    assert pairs(saved("甲\t乙\n" + ROWS), header_line=1) == CLEAN
    assert pairs(saved("親\t子\n" + ROWS), header_line=0) == [("親", "子"), *CLEAN]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("食品,飲料,茶\n食品,菓子,飴\n", "--level-columns 1,2,3"),
        ("1,,食品\n2,1,飲料\n", "--parent-id-column"),
        ("上位語,甲,乙\n犬,柴犬,狆\n", "--hyponym-column"),
        ("hypernym,hyponym,hyponym\n犬,柴犬,狆\n", "same name"),
        ("犬\t柴犬\n親\t子\n", "line 2: .*--header-line"),
        (ROWS * 2 + "class\tword\n", "line 7: .*--header-line"),
        ("柴犬\n秋田犬\n", "one column"),
        ("犬\t\t0.9\n猫\t\t0.8\n", "column 2, for the hyponyms, is blank"),
        ('犬,柴犬\n犬,"狆\n猫,三毛\n', "line 2: .*--quotes"),
        ('{"hypernym": "犬", "hyponym": "狆"}\n{"hyp\n', "line 2: this is not JSON"),
        ("PK\x03\x04 and no more", "workbook"),
    ],
)
def test_refusals_name_the_fix(saved, text, message):
    with pytest.raises(InputError, match=message):
        pairs(saved(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("犬\t柴犬\n犬\t" + "あ" * 1001, "line 2: a term is longer than 1,000"),
        ("犬\t柴犬\n" + "a" * 1_000_001, "line 2: the row is longer than 1,000,000"),
        ("犬,柴犬," + ('"' + ("a" * 999 + "\n") * 600 + '",') * 2, "line 1: the row is longer"),
        ("犬\t柴犬" + "\t" * 20_000, "more than 16,384 cells"),
        (" > ".join(map(str, range(101))), "more than 100 levels"),
    ],
    ids=["term", "line", "row", "columns", "levels"],
)
def test_limits(saved, text, message):
    with pytest.raises(InputError, match=message):
        pairs(saved(text), **({"separator": "comma"} if "," in text else {}))


def test_input_at_the_limits_is_read(saved):
    text = f'hypernym,hyponym,note\n犬,{"あ" * 1000},"{"a" * 990_000}"\n'
    assert pairs(saved(text)) == [("犬", "あ" * 1000)]


def test_a_stray_cell_far_away_is_refused_before_it_fills_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "犬")
        sheet.write("XFD9000", "x")
    with pytest.raises(InputError, match="XFD9000"):
        pairs(tmp_path / "a.xlsx")


NAMES = st.text("犬猫aA1.,;\"' \n#=>_\\", min_size=1, max_size=6).map(normalise).filter(bool)


@given(st.lists(st.tuples(NAMES, NAMES), unique=True), st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_writes_is_read_back(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "written.txt"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("hypernym", "hyponym"), *rows])
    assert pairs(path) == [(a, b) for a, b in rows if a != b]


PIECES = ["犬", "a", "1", "\t", ",", ";", "\n", "\n", '"', ">", "{", "[", "# ", "\0", "親"]
PIECES += ["id", "parent_id", "name", "hypernym", "path", "大分類", "中分類"]


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_gives_pairs_or_an_input_error(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_text("".join(pieces), encoding="utf-8")
    try:
        found = pairs(path)
    except InputError:
        return
    assert all(a and b and a != b for a, b in found)


def test_the_output_of_nicts_tool(shared):
    folder = shared / "data/pairs/nict-cheese-wine"
    assert read_pairs(folder / "res_cat_all_withWD_posWD").pairs[0][:3] == (
        "ワイン",
        "果実酒",
        0.999317,
    )
    assert len(pairs(folder / "res_hier_all_withWD_posWD")) == 98
    assert pairs(folder / "res_def_all_withWD_posWD") == []
    chain = {
        ("料理", "[発酵食品]の料理"),
        ("[発酵食品]の料理", "チーズの料理"),
        ("チーズの料理", "ピザ"),
    }
    assert chain < set(pairs(folder / "res_hier_all_withWD_posWD_expand"))


def test_a_real_file_with_the_hyponym_first(shared):
    path = shared / "data/pairs/ontology-instances.txt"
    with pytest.raises(InputError, match="--hyponym-column"):
        read_pairs(path)
    found = read_pairs(path, PairOptions(hyponym_column=1, underscores="space"))
    assert len(found.pairs) + len(found.set_aside) == 35_195
    assert {("標津川", "二級河川"), (".NET Framework", "プラットフォーム")} < {
        p[:2] for p in found.pairs
    }


@pytest.mark.parametrize("name", ["wordnet", "wikipedia"])
def test_real_taxonomies(shared, name):
    path = shared / "data/attach" / name / "taxonomy.tsv"
    lines = path.read_text(encoding="utf-8").splitlines()[1:]
    assert pairs(path) == [tuple(map(normalise, line.split("\t"))) for line in lines]


@pytest.mark.parametrize(
    "text",
    [
        '<mediawiki xmlns="http://example.org/">\n<page>\n<title>犬</title>\n</page>\n',
        '<?xml version="1.0"?>\n<graphml>\n<node id="犬"/>\n</graphml>\n',
        "<html>\n<table>\n<tr><td>犬</td><td>柴犬</td></tr>\n</table>\n",
    ],
)
def test_markup_is_not_read_as_paths(saved, text):
    with pytest.raises(InputError, match="XML or HTML"):
        read_pairs(saved(text))


@pytest.mark.parametrize("word", ["Rejected", "×", "却下", "Not a term"])
def test_a_dictionarys_sheet_keeps_its_rejected_rows_out(saved, word):
    text = f"表記,読み,上位語,判定\n柴犬,しばいぬ,犬,○\n三毛,みけ,犬,{word}\n狆,ちん,犬,\n"
    assert pairs(saved(text)) == [("犬", "柴犬"), ("犬", "狆")]


@pytest.mark.parametrize("option", [{"separator": ","}, {"quotes": "no"}, {"underscores": "_"}])
def test_an_unknown_choice_names_the_known_ones(option):
    with pytest.raises(InputError, match="Give one of"):
        PairOptions(**option)
