"""Read a heading as the class that it announces: 主なチーズ and チーズの一覧 give チーズ."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from kb.loaders.names import normalise
from kb.loaders.text.phrases import phrases
from kb.loaders.wikipedia.lexicon import ATTRIBUTES, BACK_MATTER, KIND_WORDS, NO_HYPERNYMS
from kb.loaders.wikipedia.nouns import CACHE_SIZE, MAX_NAME, Noun, analyse
from kb.loaders.wikipedia.wikitext import plain


class Role(IntEnum):
    CLASS = 1  # may name a class: 河川
    NAME = 2  # 金沢市
    INDEX = 3  # only sorts what is below: あ行, 1990年代, その他
    KINDS = 4  # 種類, 製法による分類
    ATTRIBUTE = 5  # 歴史
    BACK_MATTER = 6  # 関連項目
    OTHER = 7  # a sentence


class Heading(NamedTuple):
    role: Role
    classes: tuple[Noun, ...] = ()  # several for 博物館・美術館
    announces_list: bool = False  # 主な…, …の一覧
    modified: bool = False  # words before the noun were dropped: 県内に本社を置く企業
    alternatives: int = 1  # 2 for 文化・スポーツ, though only one of them may be a class


_MAX_ALTERNATIVES = 5
_ASIDE = re.compile(r" ?[(【〈\[][^()【】〈〉\[\]]*[)】〉\]]")
_INDEX = re.compile(
    r"(?:[ぁ-ゖァ-ヺA-Za-z0-9]行?(?:\W+|から|$))+|[ぁ-ゖァ-ヺ]{2}行|[\W\d]+"
    r"|(?:英?数字|記号|英字|アルファベット|五十音順?|その他|\W)+"
    r"|(?:紀元前|明治|大正|昭和|平成|令和)?[\d元]+(?:年|世紀|月)[\d\W年代度月日前後半以降まで]*"
)
_SELECTION = re.compile(
    r"(?:主|おも|主要|代表的|著名|有名|一般的|基本的|具体的|様々|さまざま)な|その[他ほ]か?の?"
    r"|^(?:各種|歴代|現在|現行|過去|上記以外|世界各?[地国]?|各[国地])の|^歴代|主要(?=..)"
)
_LIST_SUFFIX = re.compile(
    r"(?:の?タイトル|(?<=[曲品])名)?の?(?:一覧表?|(?<![ァ-ー])リスト)$|の(?:種類|分類|(?:代表|具体)?例)$"
)
_AND_SO_ON = re.compile(r"(?:など|(?<!高)等|(?<!の)他|ほか)$")
_CRITERION = re.compile(r"(?:分類|種類|区分|[^個特性差区]別)$")
_AND = re.compile(
    r" ?(?:[・、,/&]|および|及び|ならびに|(?<=[一-鿿ァ-ー])[とや](?=[一-鿿ァ-ー]+$)) ?"
)
_KATAKANA_NAME = re.compile(r"[ァ-ー]+(?:・[ァ-ー]+)+")
_RELATED = re.compile(r"^関連|関連$|以外$|関係$|時代$|地[方域区]$|[東西南北中]部$")


def read_heading(markup: str) -> Heading:
    """What a title, heading or list item means for the items below it."""
    return _read_heading(markup[: 8 * MAX_NAME].strip())


@lru_cache(CACHE_SIZE)
def _read_heading(markup: str) -> Heading:
    text = _ASIDE.sub("", normalise(plain(markup))).strip(": ")
    if len(text) > MAX_NAME:
        return Heading(Role.OTHER)
    if not text or _INDEX.fullmatch(text):
        return Heading(Role.INDEX)
    if text in ATTRIBUTES:
        return Heading(Role.ATTRIBUTE)
    pieces = _AND.split(text)
    if not BACK_MATTER.isdisjoint(pieces) or text.endswith("文献"):
        return Heading(Role.BACK_MATTER)
    core = _LIST_SUFFIX.sub("", _SELECTION.sub("", text))
    announces_list = core != text
    core = _AND_SO_ON.sub("", core)
    if not core or core in KIND_WORDS or _CRITERION.search(core[-2:]) or core.endswith("もの"):
        return Heading(Role.KINDS)
    whole_name = _KATAKANA_NAME.fullmatch(core) and not analyse(core).word_class.kind
    pieces = pieces if core == text else _AND.split(core)
    parts = [core] if whole_name else list(filter(None, map(normalise, pieces)))
    if len(parts) > _MAX_ALTERNATIVES:
        return Heading(Role.OTHER)
    readings = [_read_part(part) for part in parts]
    if len(readings) == 1:
        role, classes, _, modified, _ = readings[0]
        return Heading(role, classes, announces_list, modified)
    classes = tuple(noun for reading in readings for noun in reading.classes)
    role = min((reading.role for reading in readings), default=Role.OTHER)
    modified = any(reading.modified for reading in readings)
    return Heading(role, classes, announces_list, modified, len(parts))


def _read_part(text: str) -> Heading:
    if text in ATTRIBUTES:
        return Heading(Role.ATTRIBUTE)
    noun = analyse(text)
    if not noun.form.is_class and (noun.form.particles or noun.form.verbs or noun.form.marks):
        *before, last = phrases(text)
        if not last.noun or last.ending:
            return Heading(Role.OTHER)
        noun = analyse(last.noun)
        owner = before[0].noun if len(before) == 1 and before[0].ending == "の" else ""
        if owner and analyse(owner).is_name and noun.word_class.kind:
            noun = analyse(text)
    if noun.is_name or (not noun.word_class.kind and _RELATED.search(noun.name)):
        return Heading(Role.NAME)
    if noun.name in NO_HYPERNYMS or (noun.head in ATTRIBUTES and not noun.word_class.kind):
        return Heading(Role.ATTRIBUTE)
    return Heading(Role.CLASS, (noun,), modified=noun.name != text)
