import bz2
import gzip
import lzma
import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from xopen import xopen

from kb.errors import InputError
from kb.loaders.wikipedia import blocks
from kb.loaders.wikipedia import dump as reader
from kb.loaders.wikipedia.articles import article_texts
from kb.loaders.wikipedia.dump import CutShortError, Page, is_dump, read_pages, read_shards

PAGES = {f"記事{number}": f"本文{number} <b> & </page>" for number in range(40)}
EXPECTED = [Page(title, 0, text) for title, text in PAGES.items()]


def multistream(xml, size=300):
    return b"".join(bz2.compress(xml[at : at + size]) for at in range(0, len(xml), size))


def read_until_error(path):
    pages = []
    with pytest.raises(InputError) as error:
        pages.extend(read_pages(path))
    return pages, error.value


@pytest.mark.parametrize("pack", [bytes, bz2.compress, gzip.compress, lzma.compress, multistream])
def test_every_compression_gives_the_same_pages(tmp_path, dump_xml, pack):
    path = tmp_path / "jawiki-pages-articles1.xml-p1p114794"
    path.write_bytes(pack(dump_xml(PAGES)))
    assert is_dump(path)
    assert list(read_pages(path)) == EXPECTED


def test_zstd(tmp_path, dump_xml):
    with xopen(tmp_path / "dump.zst", "wb") as file:
        file.write(dump_xml(PAGES))
    assert list(read_pages(tmp_path / "dump.zst")) == EXPECTED


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(stream=st.integers(100, 3000), block=st.integers(20, 500), shard=st.integers(700, 3000))
def test_no_cut_loses_a_page(tmp_path, dump_xml, stream, block, shard):
    xml = dump_xml(PAGES)
    path = tmp_path / "dump.bz2"
    path.write_bytes(bz2.compress(xml[:50]) + multistream(xml[50:], stream))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK_SIZE", block)
        patch.setattr(blocks, "_LONGEST_FIRST_STREAM", block + 120)
        shards = list(read_shards(path, shard))
    assert [page for one in shards for page in reader.parse_shard(one)] == EXPECTED


def test_export_formats_namespaces_and_revisions(tmp_path, dump_xml):
    path = tmp_path / "dump.xml"
    old = dump_xml(
        {"利用者:甲": "x", "Category:犬": "y", "Re:ゼロ": "z", "逃げ": "#転送 [[利用者:甲]]"}
    )
    new = """<page><title>Draft:乙</title><ns>118</ns><revision><text>x</text></revision></page>
    <page><title>いぬ</title><ns>0</ns><redirect title="犬" /><revision><text /></revision></page>
    <page><title>猫</title><ns>0</ns>
    <revision><text>旧</text></revision><revision><text>新</text></revision></page>"""
    path.write_bytes(old.replace(b"</mediawiki>", new.encode() + b"</mediawiki>"))
    assert list(read_pages(path)) == [
        Page("犬", 14, "y"),
        Page("Re:ゼロ", 0, "z"),
        Page("いぬ", 0, "", "犬"),
        Page("猫", 0, "新"),
    ]


@pytest.mark.parametrize("pack", [bytes, lzma.compress, multistream])
def test_a_dump_that_stops_early_gives_its_whole_pages_first(tmp_path, dump_xml, pack):
    packed = pack(dump_xml(PAGES))
    path = tmp_path / "dump"
    path.write_bytes(packed[: len(packed) * 3 // 4])
    pages, error = read_until_error(path)
    assert pages
    assert pages == EXPECTED[: len(pages)]
    assert isinstance(error, CutShortError)
    assert f"after the page 「{pages[-1].title}」" in str(error)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda xml: b"", "no MediaWiki XML dump"),
        (lambda xml: b"hypernym\thyponym\n", "no MediaWiki XML dump"),
        (lambda xml: xml.replace("本文3 ".encode(), b"<open>"), "line 18: broken XML"),
        (lambda xml: xml.replace("本文3 ".encode(), b"\xff"), "line 18: broken XML"),
        (lambda xml: bz2.compress(xml)[:60] + bytes(900), "damaged"),
        (lambda xml: multistream(xml)[:500] + multistream(xml)[520:], "damaged"),
    ],
)
def test_bad_files_are_named_with_the_cause(tmp_path, dump_xml, spoil, message):
    path = tmp_path / "bad"
    path.write_bytes(spoil(dump_xml(PAGES)))
    _, error = read_until_error(path)
    assert str(path) in str(error)
    assert message in str(error)


def test_entities_are_neither_fetched_nor_expanded(tmp_path, dump_xml):
    secret = tmp_path / "secret"
    secret.write_text("秘密")
    xml = dump_xml({"犬": "HERE"}).replace(b"HERE", b"&file;&b;")
    doctype = f"""<!DOCTYPE mediawiki [<!ENTITY file SYSTEM "{secret.as_uri()}">
    <!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>""".encode()
    path = tmp_path / "dump.xml"
    for content, cause in [(doctype + xml, "DOCTYPE"), (xml, "'file' not defined")]:
        path.write_bytes(content)
        pages, error = read_until_error(path)
        assert not pages
        assert cause in str(error)


def test_an_endless_page_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MAX_PAGE_SIZE", 1 << 20)
    path = tmp_path / "history.xml"
    path.write_bytes(b"<mediawiki><page>" + b"x" * (5 << 20))
    assert "longer than 1 MB" in str(read_until_error(path)[1])


def test_memory_does_not_grow_with_the_dump(dump):
    def peak(pages):
        path = dump({f"記事{number}": "x" * 50_000 for number in range(pages)})
        tracemalloc.start()
        assert sum(1 for _ in read_pages(path)) == pages
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    assert peak(1200) < 1.2 * peak(300)


def test_article_texts_are_prose_and_list_items(dump, tmp_path):
    text = (
        "'''犬'''は[[動物]]だ。\n== 種類 ==\n* [[柴犬|柴]]\n{|\n|表\n|}\n[[Category:犬]][[en:Dog]]"
    )
    path = dump({"犬": text, "いぬ": "#REDIRECT [[犬]]", "Category:犬": "説明"})
    assert list(article_texts(path)) == ["犬は動物だ。\n柴"]
    assert not is_dump(tmp_path / "absent")
