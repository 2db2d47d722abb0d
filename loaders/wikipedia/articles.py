"""A dump as a corpus: the running text of its articles."""

import re
from collections.abc import Iterator
from pathlib import Path

from kb.loaders.wikipedia.dump import ARTICLE, Shard, is_dump, parse_shard, read_shards
from kb.loaders.wikipedia.wikitext import plain, visible_markup

__all__ = ["article_text", "article_texts", "is_dump", "shard_texts"]

_TABLE_OR_HEADING = re.compile(r"\n(?:[ :]*+\{\|| *+[|!]|=|----)[^\n]*+")
_LIST_MARK = re.compile(r"\n[*#:; ]++")
_BLANK_LINES = re.compile(r"\n\s++")


def article_texts(path: Path) -> Iterator[str]:
    """One text for each article. A dump that stops early ends in `CutShortError`."""
    for shard in read_shards(path):
        yield from shard_texts(shard)


def shard_texts(shard: Shard) -> Iterator[str]:
    """The texts of one shard's articles."""
    for page in parse_shard(shard):
        if page.namespace == ARTICLE and not page.redirect and (text := article_text(page.text)):
            yield text


def article_text(wikitext: str) -> str:
    """Paragraphs and list items, one a line, without headings and tables."""
    markup = _TABLE_OR_HEADING.sub("", "\n" + visible_markup(wikitext))
    return _BLANK_LINES.sub("\n", plain(_LIST_MARK.sub("\n", markup))).strip()
