"""Take the markup off wikitext, in time linear in its length however broken it is."""

import html
import re

from kb.loaders.wikipedia.templates import expand_templates

_HIDDEN_TAGS = (
    "ref|references|math|chem|ce|gallery|imagemap|timeline|score|graph|mapframe|hiero"
    "|syntaxhighlight|source|pre|templatedata|includeonly|rt|rp|sup"
)
_HIDDEN_START = re.compile(rf"<(?:!--|(?i:({_HIDDEN_TAGS}|nowiki))(?=[\s/>])[^<>]*+>)")
_HIDDEN_END = {
    name: re.compile(rf"</(?i:{name})\s*+>") for name in (*_HIDDEN_TAGS.split("|"), "nowiki")
} | {"": re.compile("-->")}
_ESCAPES = {ord(sign): f"&#{ord(sign)};" for sign in "[]{}|'<>*#=:;"}

_FILE = re.compile(
    r"\[\[ *+(?i:file|image|media|ファイル|画像|メディア) *+:"
    r"(?:[^\[\]]++|\[\[[^\[\]]*+\]\]|\[[^\[\]]*+\])*+\]\]"
)
_CATEGORY = re.compile(r"\[\[ *+(?i:category|カテゴリ) *+:([^\[\]|\n]++)(?:\|([^\[\]\n]*+))?\]\]")
_OTHER_LANGUAGE = re.compile(r"\[\[(?:[a-z]{2,3}(?:-[a-z]++)*+|simple):[^\[\]|\n]*+\]\]")
LINK = re.compile(r"\[\[(?:([^\[\]|\n]*+)\|)?([^\[\]\n]*+)\]\]")
_LINK_START = re.compile(r"\[\[(?:[^\[\]|\n]*+\|)?")
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ ?([^\[\]\n]*+)\]")
_LINE_BREAK = re.compile(r"<(?i:br)[ /]*+>")
_TAG = re.compile(r"</?[a-zA-Z][^<>\n]*+>")
_QUOTES = re.compile("''++")
_SWITCH = re.compile(r"__[A-Z]{3,30}+__")
_ENTITY = re.compile(r"&#?\w{1,10};")


def visible_markup(text: str) -> str:
    """Drop comments, notes, files and templates that show no text. Links and layout stay."""
    return _FILE.sub("", expand_templates(_drop_hidden(text)))


def categories(markup: str) -> list[tuple[str, str]]:
    """The page's categories, each with its sort key."""
    return _CATEGORY.findall(markup)


def without_page_links(markup: str) -> str:
    """Drop the links that show beside the page and not in it: categories and other languages."""
    return _OTHER_LANGUAGE.sub("", _CATEGORY.sub("", markup))


def plain(markup: str) -> str:
    """What a reader sees of `visible_markup`: `'''[[イヌ|犬]]'''` gives `犬`."""
    if "[" in markup:
        if ":" in markup:
            markup = without_page_links(markup)
        markup = _LINK_START.sub("", markup).replace("]]", "")
        if "//" in markup:
            markup = _EXTERNAL_LINK.sub(r"\1", markup)
    if "''" in markup:
        markup = _QUOTES.sub("", markup)
    if "<" in markup:
        markup = _TAG.sub("", _LINE_BREAK.sub("\n", markup))
    if "__" in markup:
        markup = _SWITCH.sub("", markup)
    if "&" in markup:
        markup = _ENTITY.sub(lambda entity: html.unescape(entity[0]), markup)
    return markup


def _drop_hidden(text: str) -> str:
    parts: list[str] = []
    never_closed: set[str] = set()  # searching for each of these again would be quadratic
    position = 0
    while start := _HIDDEN_START.search(text, position):
        parts.append(text[position : start.start()])
        position = start.end()
        name = (start[1] or "").lower()
        if start[0].endswith("/>") or name in never_closed or name not in _HIDDEN_END:
            continue
        if end := _HIDDEN_END[name].search(text, position):
            if name == "nowiki":
                parts.append(text[position : end.start()].translate(_ESCAPES))
            position = end.end()
        elif name:
            never_closed.add(name)
        else:
            position = len(text)  # as in MediaWiki, an open comment hides the rest
    parts.append(text[position:])
    return "".join(parts)
