import pytest

from kb import InputError
from kb.loaders.pairs.reader import PairOptions, read_pairs

SHOP = {
    ("食品", "飲料"),
    ("飲料", "茶"),
    ("飲料", "その他 (飲料)"),
    ("食品", "その他 (食品)"),
}
SKOS = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .\n"


def edges(found):
    return {(pair.hypernym, pair.hyponym) for pair in found.pairs}


@pytest.mark.parametrize(
    "text",
    [
        "食品 > 飲料 > 茶\n食品 > 飲料 > その他\n食品 > その他\n",
        "category\n食品\n食品＞飲料＞茶\n食品＞飲料＞その他\n食品＞その他\n",
        "商品名,カテゴリ\n茶,食品 > 飲料\nその他,食品 > 飲料\nその他,食品\n",
        "大分類,中分類,小分類\n食品,飲料,茶\n食品,飲料,その他\n食品,その他,\n",
        "小分類,中分類,大分類\n茶,飲料,食品\nその他,,\nその他,その他,\n",
        "Level 1;Level 2;Level 3\n食品;;\n;飲料;\n;;茶\n;;その他\n;その他;\n",
        "id,parent_id,name\n3,2,茶\n1,,食品\n2,1,飲料\n4,2,その他\n5,1,その他\n",
        "ID,Parent,Name\n1,NULL,食品\n2,1,飲料\n3,2,茶\n4,2,その他\n5,1,その他\n",
        "id,parent_id,name\n1,,食品\n2,1.0,飲料\n3,2.0,茶\n4,2.0,その他\n5,1.0,その他\n",
    ],
)
def test_forms_of_one_tree(saved, text):
    found = read_pairs(saved(text))
    assert (edges(found), found.set_aside) == (SHOP, [])


@pytest.mark.parametrize(
    "text",
    [
        "id,parent_id,name\n01,0,食品\n007,01,茶\n",
        "id\tpath\n01\t食品\n007\t食品 > 茶\n",
        "01\t食品\n007\t食品 > 茶\n",
        "# version 1\n01 - 食品\n007 - 食品 > 茶\n",
        "大分類コード,大分類名,中分類コード,中分類名\n01,食品,007,茶\n",
    ],
)
def test_ids_are_kept(saved, text):
    found = read_pairs(saved(text))
    assert edges(found) == {("食品", "茶")}
    assert found.ids == [("食品", "01"), ("茶", "007")]


def test_a_repeated_name_gets_as_much_of_its_path_as_it_needs(saved):
    found = read_pairs(saved("男 > 靴 > その他\n女 > 靴 > その他\n"))
    assert {("靴 (男)", "その他 (男 > 靴)"), ("女", "靴 (女)")} < edges(found)


def test_commas_in_paths_separate_nothing(saved):
    found = read_pairs(saved("Food, Drink > Tea\nFood, Drink > Rice\nToys > Dolls\n"))
    assert ("Food, Drink", "Tea") in edges(found)


def test_one_id_under_two_parents_is_one_term(saved):
    for text in (
        "id,parent_id,name\n1,,薬\n2,,酒\n3,1,屠蘇\n3,2,屠蘇\n",
        "id,path\n3,薬>屠蘇\n3,酒>屠蘇\n",
    ):
        assert edges(read_pairs(saved(text))) == {("薬", "屠蘇"), ("酒", "屠蘇")}


def test_options_settle_a_file_without_a_header(saved):
    levels = saved("食品,飲料,茶\n食品,飲料,その他\n食品,その他,\n")
    assert edges(read_pairs(levels, PairOptions(level_columns="1,2,3"))) == SHOP
    by_id = PairOptions(id_column=1, parent_id_column=2, name_column=3)
    assert edges(read_pairs(saved("1,,食品\n2,1,茶\n"), by_id)) == {("食品", "茶")}
    assert edges(read_pairs(saved("食品/茶\n"), PairOptions(path_separator="/"))) == {
        ("食品", "茶")
    }


def test_a_missing_parent_is_set_aside(saved):
    found = read_pairs(saved("id,parent_id,name\n1,,食品\n2,1,茶\n3,9,飴\n"))
    assert [aside[:2] for aside in found.set_aside] == [(4, "no row has the parent's ID 9")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,parent_id,name\n1,,食品\n1,,家電\n", "line 3: ID 1 is both"),
        ("id,parent,name\n1,,2\n2,1,茶\n3,2,飴\n", "--parent-id-column or as --hypernym-column"),
        ("大分類,中分類,上位語,下位語\na,b,c,d\n", "--level-columns"),
        ("食品 > 飲料\t茶\n", "--path-column"),
        ("path\n食品/茶\n", "--path-separator"),
        (SKOS + ":a skos:broader", "not valid RDF"),
        (SKOS + ":a :b :c .", "no skos:broader"),
    ],
)
def test_refusals_name_the_fix(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_pairs(saved(text))


def test_skos(saved):
    text = """
    :dog skos:prefLabel "dog"@en, "いぬ"@ja-Hrkt, "犬"@ja ; skos:altLabel "イヌ"@ja, "hound"@en ;
         skos:narrower :shiba ; skos:notation "007" .
    :shiba skos:prefLabel "柴犬" ; skos:broader :dog ; skos:altLabel "わんこ"@ja .
    :chin skos:prefLabel "狆"@ja ; skos:broader :dog, :unlabelled ; skos:altLabel "わんこ"@ja .
    """
    found = read_pairs(saved(SKOS + text))
    assert edges(found) == {("犬", "柴犬"), ("犬", "狆")}
    assert (found.aliases, found.ids) == ([("イヌ", "犬")], [("犬", "007")])
    assert [aside.reason for aside in found.set_aside] == [
        "a concept has no prefLabel",
        "an altLabel of several concepts",
    ]
    assert ("dog", "柴犬") in edges(read_pairs(saved(SKOS + text), PairOptions(language="en")))


def test_skos_in_xml(saved):
    text = """<?xml version="1.0"?>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
             xmlns="http://www.w3.org/2004/02/skos/core#">
      <Concept rdf:about="urn:a"><prefLabel>犬</prefLabel><narrower rdf:resource="urn:b"/></Concept>
      <Concept rdf:about="urn:b"><prefLabel>柴犬</prefLabel></Concept>
    </rdf:RDF>"""
    assert edges(read_pairs(saved(text))) == {("犬", "柴犬")}
