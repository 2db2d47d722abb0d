"""Cut raw text into the sentences that MeCab reads."""

import html
import re
import unicodedata
from collections.abc import Iterator

MAX_SENTENCE = 500  # characters; longer runs are cut, as attachment is quadratic in a sentence

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]")
# NUL would end MeCab's input without a word, and lone surrogates cannot be encoded for it.
BREAKS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
# NFKC is slow, so it sees only the runs outside ASCII, kana and common kanji.
_UNUSUAL = re.compile("[^\x00-\x7f、。「-』ぁ-ゖァ-ー一-鿿]+")
_COMBINING = re.compile("[\u0300-\u036f\u3099\u309a]")
_ATTRIBUTES = r"(?: [^<>\n]{0,500})?/?>"
_BLOCK_TAG = re.compile(r"</?(?:br|p|div|li|[uo]l|t[dhr]|table|h[1-6r])" + _ATTRIBUTES, re.I)
_INLINE_MARKUP = re.compile(
    r"\x1b\[[\d;]{0,20}m|</?(?:[abiu]|em|strong|span|font|img|su[bp]|small)" + _ATTRIBUTES, re.I
)
_ENTITY = re.compile(r"&#?\w{2,8};", re.A)
_ADDRESS = re.compile(r"https?://[!-~]+")
_FULL_STOP = re.compile(r"\.(?:(?<![0-9A-Za-z.]\.)(?!\.)|(?<![A-Z.]\.)(?=[ぁ-ヺ一-鿿]|$))", re.M)
_COMMA = re.compile(r",(?:(?<!\d,)|(?!\d{3}))")
_LOOSE_SPACE = re.compile(r" (?: +|(?<=[、。「『(・] )|(?=[、。」』)・(]))")
_ASIDE = re.compile(r"\(([^()\n]{0,200})\)")
_SENTENCE = re.compile(r"[^\n。!?]+(?:[!?]+(?=[」』]|[とをがの])[^\n。!?]+)*[。!?]*[」』]*")
_CLAUSE = re.compile(rf".{{1,{MAX_SENTENCE - 1}}}(?:[、 ]|$)|.{{1,{MAX_SENTENCE}}}")


def _compatible(match: re.Match[str]) -> str:
    run = _INVISIBLE.sub("", match[0])
    return unicodedata.normalize("NFKC", run)


def _unescaped(match: re.Match[str]) -> str:
    return html.unescape(match[0])


def clean(text: str) -> str:
    """NFKC text with one kind of comma and full stop, and no controls, HTML or URLs."""
    if "<" in text or "&" in text or "\x1b" in text:
        text = _ENTITY.sub(_unescaped, _INLINE_MARKUP.sub("", _BLOCK_TAG.sub("\n", text)))
    text = _UNUSUAL.sub(_compatible, BREAKS.sub("\n", text))
    if _COMBINING.search(text):
        text = unicodedata.normalize("NFKC", text)
    text = _ADDRESS.sub(" ", text)
    text = _COMMA.sub("、", _FULL_STOP.sub("。", text))
    return _LOOSE_SPACE.sub(lambda match: " " if len(match[0]) > 1 else "", text)


def split_sentences(text: str) -> list[str]:
    """The sentences of a text. What stands in round brackets follows as sentences of its own.

    >>> split_sentences("柴犬（しばいぬ）は犬だ．走る！")
    ['柴犬は犬だ。', '走る!', 'しばいぬ']
    """
    text = clean(text)
    asides: list[str] = []
    for _depth in range(3):
        if "(" not in text:
            break
        parts = _ASIDE.split(text)
        text = "".join(parts[::2])
        asides += parts[1::2]
    found: list[str] = _SENTENCE.findall("\n".join([text, *asides]))
    if max(map(len, found), default=0) > MAX_SENTENCE:
        found = [clause for sentence in found for clause in _CLAUSE.findall(sentence)]
    return list(filter(None, map(str.strip, found)))


def pieces(text: str, size: int) -> Iterator[str]:
    """Cut a long text into parts of at most `size` characters, between sentences if it can."""
    start = 0
    while len(text) - start > size:
        middle, end = start + size // 2, start + size
        cuts = (text.rfind(mark, middle, end) + 1 for mark in "\n。．！？!?、 ")
        cut = next(filter(None, cuts), end)
        yield text[start:cut]
        start = cut
    yield text[start:]
