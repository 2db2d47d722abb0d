from types import SimpleNamespace
from xml.sax.saxutils import escape

import pytest

from kb.cli import main
from kb.pipeline.wikipedia import extract_pairs

HEADER = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">
<siteinfo><namespaces><namespace key="0" /><namespace key="2">利用者</namespace>
<namespace key="14">Category</namespace></namespaces></siteinfo>
"""


@pytest.fixture
def dump_xml():
    """The bytes of a dump of {title: wikitext}."""

    def dump_xml(pages):
        body = "".join(
            f"<page>\n<title>{escape(title)}</title>\n"
            f"<revision><text>{escape(text)}</text></revision>\n</page>\n"
            for title, text in pages.items()
        )
        return f"{HEADER}{body}</mediawiki>\n".encode()

    return dump_xml


@pytest.fixture
def dump(tmp_path, dump_xml):
    def dump(pages, name="dump.xml"):
        (tmp_path / name).write_bytes(dump_xml(pages))
        return tmp_path / name

    return dump


@pytest.fixture
def links(dump):
    """The (hyponym, hypernym) pairs that some pages give."""

    def links(pages, threshold=None):
        found = extract_pairs([dump(pages)], threshold=threshold, deepen=False)
        return {(pair.hyponym, pair.hypernym) for pair in found.pairs}

    return links


@pytest.fixture
def kb(capsys):
    """Run a command that needs no database."""

    def kb(*words):
        code = main.run([str(word) for word in words])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return kb
