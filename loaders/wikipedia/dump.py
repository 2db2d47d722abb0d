"""Read a MediaWiki XML dump as shards of whole pages, which any process can parse."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from kb.loaders.errors import InputError
from kb.loaders.wikipedia.blocks import first_bytes, read_blocks

ARTICLE, CATEGORY = 0, 14
SHARD_SIZE = 4 << 20
# MediaWiki allows 2 MB of text a page, and XML escapes make it at most six times as long.
MAX_PAGE_SIZE = 32 << 20

_HEAD_SIZE = 4096
_ROOT = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s|<\?[^>]*>|<!--(?:[^-]|-(?!->))*+-->)*+<(!DOCTYPE\s+)?mediawiki\b"
)
_NAMESPACE = re.compile(rb'<namespace key="(-?\d{1,9})"[^<>]*>([^<]+)</namespace>')
_STANDARD_NAMESPACES = {"Category": CATEGORY, "カテゴリ": CATEGORY, "Wikipedia": 4, "Template": 10}
_TITLE = re.compile(rb"<title>([^<]*)</title>")
_REDIRECT = re.compile(r"\s*+[#＃](?:REDIRECT|転送|リダイレクト)[\s:]*+\[\[:?([^\[\]|]+)", re.I)


class CutShortError(InputError):
    """The dump stops early. Every whole page before the cut has been handed over."""


class Page(NamedTuple):
    """An article or a category page. A category's title comes without its prefix."""

    title: str
    namespace: int
    text: str
    redirect: str = ""


class Shard(NamedTuple):
    """Whole pages, as XML."""

    xml: bytes
    file: str
    line: int
    namespaces: dict[str, int]  # old export formats tell a page's namespace only by its title
    file_bytes: int  # how much of the file was read for it, for progress


def is_dump(path: Path) -> bool:
    """Whether a plain or compressed file starts as a MediaWiki export does."""
    try:
        return bool(_ROOT.match(first_bytes(path, _HEAD_SIZE)))
    except Exception:  # unreadable, so no dump; whoever reads it next reports why
        return False


def read_pages(path: Path) -> Iterator[Page]:
    """The articles and category pages of a dump, in one process."""
    for shard in read_shards(path):
        yield from parse_shard(shard)


def read_shards(path: Path, size: int = SHARD_SIZE) -> Iterator[Shard]:
    """Cut a dump after a page about every `size` bytes."""
    line, last_title = 1, ""
    namespaces: dict[str, int] = {}
    held = bytearray()
    unreported = 0
    for block, file_bytes in _gathered(path, size):
        held += block
        unreported += file_bytes
        if not namespaces:
            _require_dump(path, held)
            declared = _NAMESPACE.findall(held.partition(b"<page>")[0])
            namespaces = {name.decode(errors="replace"): int(key) for key, name in declared}
            namespaces |= _STANDARD_NAMESPACES
        end = held.rfind(b"</page>")
        if end >= 0:
            xml = bytes(held[: end + len(b"</page>")])
            del held[: len(xml)]
            yield Shard(xml, str(path), line, namespaces, unreported)
            line, unreported = line + xml.count(b"\n"), 0
            if title := _TITLE.match(xml, max(xml.rfind(b"<title>"), 0)):
                last_title = html.unescape(title[1].decode(errors="replace"))
        elif len(held) > MAX_PAGE_SIZE:
            message = (
                f"a page is longer than {MAX_PAGE_SIZE >> 20} MB. "
                "Use a pages-articles dump, not one with every revision."
            )
            raise InputError.at(path, line, message)
    if b"</mediawiki>" not in held:
        place = f"after the page 「{last_title}」" if last_title else "before its first whole page"
        message = f"the dump stops early, {place}. Download it again."
        raise CutShortError.at(path, line + held.count(b"\n"), message)


def _gathered(path: Path, size: int) -> Iterator[tuple[bytes, int]]:
    """At least `size` unpacked bytes at a time, each with the bytes of the file that it took."""
    blocks: list[bytes] = []
    length = position = 0
    try:
        with path.open("rb") as file:
            for block in read_blocks(file):
                blocks.append(block)
                length += len(block)
                if length >= size:
                    before, position = position, file.tell() if file.seekable() else 0
                    yield b"".join(blocks), position - before
                    blocks, length = [], 0
    except EOFError:
        if not (blocks or position):
            raise CutShortError.at(path, None, "the dump stops early. Download it again.") from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError.at(path, None, f"{error.strerror}. Give a dump file.") from error
    except Exception as error:  # each decompressor has error classes of its own
        raise InputError.at(path, None, f"it is damaged ({error}). Download it again.") from error
    yield b"".join(blocks), max(path.stat().st_size - position, 0)


def _require_dump(path: Path, start: bytearray) -> None:
    root = _ROOT.match(start[:_HEAD_SIZE])
    if not root:
        message = (
            "this is no MediaWiki XML dump. Give a file such as jawiki-…-pages-articles.xml.bz2."
        )
        raise InputError.at(path, None, message)
    if root[1]:
        message = "it has a DOCTYPE, which no dump has and whose entities are not read. Remove it."
        raise InputError.at(path, None, message)


def parse_shard(shard: Shard) -> Iterator[Page]:
    """The shard's articles and category pages, each in its last revision."""
    # Each page is a document of its own with no DTD, so no entity can even be declared.
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
    xml, end = shard.xml, 0
    while (start := xml.find(b"<page>", end)) >= 0:
        end = xml.index(b"</page>", start) + len(b"</page>")
        try:
            element = etree.fromstring(xml[start:end], parser)
        except etree.XMLSyntaxError as error:
            line = shard.line + xml.count(b"\n", 0, start) + error.lineno - 1
            cause = error.msg.partition(", line")[0]
            message = f"broken XML ({cause}). Download the dump again."
            raise InputError.at(shard.file, line, message) from None
        if page := _page(element, shard.namespaces):
            yield page


def _page(element: etree._Element, namespaces: dict[str, int]) -> Page | None:
    fields = {child.tag: child for child in element}  # of several revisions, the last stays
    if "title" not in fields or "revision" not in fields:
        return None
    title = fields["title"].text or ""
    prefix, colon, rest = title.partition(":")
    number = (fields["ns"].text or "").strip() if "ns" in fields else ""
    number = number or str(namespaces.get(prefix, ARTICLE) if colon else ARTICLE)
    if number not in (str(ARTICLE), str(CATEGORY)):
        return None
    text = fields["revision"].findtext("text") or ""
    # The text knows a redirect's section; the <redirect> element does not.
    written = _REDIRECT.match(text)
    declared = fields["redirect"].get("title", "") if "redirect" in fields else ""
    redirect = written[1] if written else declared
    target_prefix, leaves, _ = redirect.partition(":")
    if leaves and target_prefix in namespaces:
        return None
    namespace = int(number)
    name = rest if namespace == CATEGORY and colon else title
    return Page(name, namespace, text, redirect)
