"""Find the name that a list item, heading or table cell starts with."""

import re
from enum import IntEnum
from typing import NamedTuple

from kb.loaders.names import normalise
from kb.loaders.wikipedia.lexicon import ATTRIBUTES, BACK_MATTER, KIND_WORDS
from kb.loaders.wikipedia.nouns import MAX_NAME, split_title
from kb.loaders.wikipedia.wikitext import LINK, plain


class Link(IntEnum):
    NONE = 0
    PART = 1  # of the name
    ELSEWHERE = 2  # the name links to an article of another name
    WHOLE = 3


class Item(NamedTuple):
    name: str
    sense: str
    link: Link
    quoted: bool
    rest: str  # the markup after the name
    in_series: bool = False  # one of several names on its line


_MAX_LINE = 4000  # characters read of a line
_LINKED = r"\[\[[^\[\]]*+\]\]"
_ASIDE = r"[（(][^（()）]*+[)）]"
_LINK_ALONE = re.compile(r"\[\[([^\[\]|:#&<]++)\]\]((?:[（(][^\[]*+)?)")
_ORDINAL = re.compile(r"(?:第?\d{1,3}|初)[代位][ :：　]++|[・●○■◆★☆※] *+")
_QUOTED = re.compile(r"[『「]([^『』「」]++|[^『』]++(?=』))[』」]")
_NAME = re.compile(
    rf"(?:[^\[（(：:、，,。　【〈『「<…→/／※=＝ ]++|{_LINKED}|(?<=[ァ-ー])[=＝]"
    r"|[:,/](?=[0-9A-Za-z])| (?![-–—−－―~〜～:]|\d{4}年|全\d))++"
)
_SERIES_STEP = re.compile(
    rf"[ 　]*+({_LINKED})[ 　]*+(?:{_ASIDE})?[ 　]*+(?:[、，,・/／|]|[-–](?= )|$|など)"
)
_LABEL_END = re.compile(rf"(?:{_ASIDE})?[ 　]*+[-–—−－―:：…]++")
_NO_NAME = re.compile(
    r"[\W\d_]*$|.$(?<![一-鿿])|[^\w『「\"'.@#&]|.*(?:一覧|参照|を除く|について|該当なし)"
    r"|(?:紀元前|明治|大正|昭和|平成|令和)?[\d元]+(?:[年月日][\d\W年代度月日頃]*|世紀.{,2})(?:$| )"
)
_NO_TERMS = ATTRIBUTES | BACK_MATTER | KIND_WORDS
_OTHER_PAGE = re.compile(r":|#|[A-Za-z]{1,12}:(?! )|(?:プロジェクト|利用者|ノート|特別):")


def read_items(markup: str) -> tuple[list[Item], list[Item]]:
    """The names that a line lists, and those after a label: `東部 - [[A]]、[[B]]`."""
    markup = markup[:_MAX_LINE].replace("'''", "").replace("''", "").strip()
    if alone := _LINK_ALONE.fullmatch(markup):  # most lines, so worth a short cut
        return _checked(*split_title(alone[1]), Link.WHOLE, False, alone[2]), []
    several = markup.count("[[") > 1
    if several and markup.startswith("[[") and (series := _read_series(markup)):
        return series, []
    items = _read_item(markup)
    label_end = _LABEL_END.match(items[0].rest) if several and items else None
    return items, _read_series(items[0].rest[label_end.end() :]) if label_end else []


def _read_series(markup: str) -> list[Item]:
    links: list[str] = []
    position = 0
    while step := _SERIES_STEP.match(markup, position):
        links.append(step[1])
        position = step.end()
    # `[[A]] - [[B]]` is more often a name and a remark than two names.
    if len(links) < (3 if "]] - " in markup else 2):
        return []
    return [Item._make((*item[:-1], True)) for link in links for item in _read_item(link)]


def _read_item(markup: str) -> list[Item]:
    """One item, or none."""
    if ordinal := _ORDINAL.match(markup):
        markup = markup[ordinal.end() :]
    quoted = _QUOTED.match(markup)
    found = quoted or _NAME.match(markup)
    if not found:
        return []
    text, rest = (found[1] if quoted else found[0]).strip(), markup[found.end() :]
    link = LINK.match(text)
    if link and text[link.end() : link.end() + 1] in ("", " ", "-"):
        rest = text[link.end() :] + rest
        if _OTHER_PAGE.match(link[1] or link[2]):
            return []
        name, sense, how = _linked_name(link[1], link[2])
    elif "//" in text or text.startswith("[http"):
        return []
    elif not quoted and rest[:1] in ("、", "。", "，") and "ぁ" <= text[-1:] <= "ゖ":
        return []  # the start of a sentence
    else:
        name, sense, how = normalise(plain(text)), "", Link.PART if "[[" in text else Link.NONE
    return _checked(name, sense, how, bool(quoted), rest)


def _checked(name: str, sense: str, link: Link, quoted: bool, rest: str) -> list[Item]:
    if len(name) > MAX_NAME or name in _NO_TERMS or _NO_NAME.match(name):
        return []
    return [tuple.__new__(Item, (name, sense, link, quoted, rest, False))]  # skips a slow __new__


def _linked_name(target: str | None, label: str) -> tuple[str, str, Link]:
    """Prefer the article's title where the label only shortens it: 北陸鉄道石川線 for 石川線."""
    shown, sense = split_title(plain(label))
    if not target:
        return (shown, sense, Link.WHOLE) if "#" not in shown else ("", "", Link.NONE)
    title, sense = split_title(target)
    if "#" not in target and title.endswith(shown):
        return title, sense, Link.WHOLE
    return shown, "", Link.ELSEWHERE
