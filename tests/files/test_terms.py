import pytest

from kb import InputError
from kb.loaders.pairs.terms import TermOptions, read_terms

TERMS = ["深川めし", "パソコン"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "深川めし\r\n\r\n\u3000ﾊﾟｿｺﾝ \r\n深川めし"),
        ("a.txt", "# new this month\nTerm\n深川めし\nパソコン\n"),
        ("a.txt", "今月の新語\n\n用語\n深川めし\nパソコン\n"),
        ("a.txt", "今月の新語\n頻度;用語\n3;深川めし\n2;パソコン\n"),
        ("a.tsv", "深川めし\t3\nパソコン\t2\n"),
        ("a.csv", "深川めし,3\nパソコン,2\n"),
        ("a.csv", '"深川めし"\n"パソコン"\n'),
        ("a.csv", "term,count\n深川めし,3\nパソコン,2\nTotal,5\n"),
        ("a.jsonl", '{"id": 1, "term": "深川めし"}\n{"term": "パソコン"}\n'),
        ("a.json", '["深川めし", "パソコン"]'),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16"])
def test_forms_of_one_list(saved, name, text, encoding):
    assert read_terms(saved(text, name, encoding)) == TERMS


def test_a_workbook(saved):
    sheets = {"notes": [["作成"]], "list": [["No", "用語"], [1, "深川めし"], [2, "パソコン"]]}
    assert read_terms(saved(sheets, "a.xlsx")) == TERMS


def test_odd_terms_stay_text(saved):
    odd = ["NULL", "NA", "007", "1.10", "Crohn's", '"Heroes"', "C++", "a,b", "=A1", "#z", "名前"]
    assert read_terms(saved("\n".join(odd))) == odd
    for term in odd[:-1]:
        assert read_terms(saved(term)) == [term]
        assert read_terms(saved(f"犬\n{term}")) == ["犬", term]


def test_options_settle_what_is_unclear(saved):
    path = saved("a,b\nc,d\ne,f\n")
    with pytest.raises(InputError, match="--separator none"):
        read_terms(path)
    assert read_terms(path, TermOptions(separator="none")) == ["a,b", "c,d", "e,f"]
    assert read_terms(path, TermOptions(column=2)) == ["b", "d", "f"]
    assert read_terms(path, TermOptions(column="b")) == ["d", "f"]
    with pytest.raises(InputError, match="--column"):
        read_terms(saved("1\t深川めし\n2\tパソコン\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("犬\n" + "あ" * 1001, "line 2: a term is longer"),
        ("犬\n猫\0", "line 2: .*control"),
    ],
    ids=["empty", "long", "control"],
)
def test_refusals(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_terms(saved(text))
