"""Hypernyms from an article's opening: 〜は、…の一種。 and 〜は、…の漫画家、デザイナー。"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from kb.loaders.text.phrases import Phrase, phrases, surface
from kb.loaders.text.sentences import split_sentences
from kb.loaders.text.tokens import Word
from kb.loaders.wikipedia.lexicon import CLASSES, FACT_ENDINGS, NO_HYPERNYMS
from kb.loaders.wikipedia.nouns import Noun, analyse, proper_kind
from kb.loaders.wikipedia.wikitext import plain


class Topic(IntEnum):
    """Whom a sentence is about."""

    OTHER = 0
    UNSAID = 1
    SUBJECT = 2


class Predicate(IntEnum):
    """How a noun is said of the topic."""

    FINAL = 1  # …漫画家。
    COORDINATED = 2  # 漫画家、 just before another predicate
    CONTINUED = 3  # …漫画家であり、
    MEANT = 4  # …をいう
    BARE_DE = 5  # …漫画家で, which may as well be a place or a means
    COMMA = 6  # …の武将、江戸時代の大名
    ROLE = 7  # …として知られる
    RELATIVE = 8  # …楽器である尺八


class Definition(NamedTuple):
    hypernym: Noun
    sentence: int
    topic: Topic
    predicate: Predicate
    wrapper: int  # 1 …の一種, 2 …のこと, 3 …の総称, 4 …の一派
    phrases_after: int
    alternatives: int
    modified: bool


_SENTENCES = 3
_LONGEST_CLASS = 30  # characters
_LEAD_LENGTH = 1500  # characters of markup
_PARAGRAPH = re.compile(r"^[^\s*#:;=|!{}][^\n]++", re.M)
_HEADWORD = re.compile(r"'''[^\n]{1,200}?'''")
_SUBJECT = "〓"  # stands for the headword, whose own marks would cut the sentence
_TOPIC = re.compile(r"(.{,50}?)(?<![でにてのら])(?:と?は、|とは|は(?![ぁ-ゖ])|(?<=[〓』」)])は)")
_WRAPPERS = {
    noun: number
    for number, nouns in enumerate(
        (
            "一種 一つ ひとつ 1つ 1 一 1種 一人 ひとり 1人 一員 うち"
            " 一例 一品種 一尊 一柱 一社 一座",
            "こと 事 もの",
            "総称 名称 呼称 通称 俗称 呼び名 名前 名 称 尊称 愛称 全般 全体",
            "一派 一形態 一分野 一部門 一形式 一様式 一ジャンル 一流派 種類 一宗派 一系統",
        ),
        1,
    )
    for noun in nouns.split()
}
_COPULA = re.compile(r"[」』)]*(?:つ|など)?(?:であ(?:る|った)|だ(?:った)?|です|でした)?[。、)]*")
_CONTINUED = re.compile(r"[」』]?つ?(?:で、|であ(?:り|って|るが|ったが|ると)|だが|にして|でも)")
_MEANS = re.compile(r"(?:い[うい]|言[うい]|云う|[指さ][すし]|意味|総称)")
_KNOWN_AS = re.compile(r"知ら|活躍|有名|さ|いわ|言わ")
_AND_WORDS = frozenset(
    {
        "および",
        "及び",
        "または",
        "又は",
        "あるいは",
        "もしくは",
        "ならびに",
        "並びに",
        "かつ",
        "また",
    }
)
_VAGUE_PREFIX = re.compile(r"^(?:元(?=..)|初代|最後|一大|代表的)")


def read_definitions(subject: str, markup: str) -> list[Definition]:
    """What the first sentences of a page's `visible_markup` say that `subject` is."""
    found: dict[str, Definition] = {}
    for number, sentence in enumerate(split_sentences(_opening(subject, markup))[:_SENTENCES]):
        if number and not sentence.endswith("。"):
            break  # what stood in brackets comes after the sentences
        topic, comment = _split_topic(sentence, subject)
        if number and topic is Topic.OTHER:
            continue
        for definition in _read_comment(phrases(comment), number, topic):
            found.setdefault(definition.hypernym.name, definition)
    return list(found.values())


def _opening(subject: str, markup: str) -> str:
    """The lead from the paragraph that shows the headword, with that replaced by a sign."""
    end = markup.find("\n=")
    paragraphs = _PARAGRAPH.findall(markup, 0, end if end >= 0 else len(markup))
    first = next((n for n, paragraph in enumerate(paragraphs) if "'''" in paragraph), 0)
    lead = "\n".join(paragraphs[first : first + _SENTENCES])[:_LEAD_LENGTH]
    lead = plain(_HEADWORD.sub(_SUBJECT, lead, count=1))
    return _SUBJECT + lead[len(subject) :] if lead.startswith(subject) else lead


def _split_topic(sentence: str, subject: str) -> tuple[Topic, str]:
    match = _TOPIC.match(sentence)
    if not match:
        return Topic.UNSAID, sentence.lstrip(_SUBJECT)
    topic = match[1].replace(" ", "")
    same = _SUBJECT in topic or subject.replace(" ", "") in topic
    # A headword may be spelt with other forms of some characters: 澤 for 沢.
    similar = len(set(topic) & set(subject)) * 2 > max(len(topic), len(subject))
    return Topic.SUBJECT if same or similar else Topic.OTHER, sentence[match.end() :]


def _read_comment(run: Sequence[Phrase], sentence: int, topic: Topic) -> Iterator[Definition]:
    """Walk backwards, since a predicate passes its role on to the noun before it."""
    following: Predicate | None = None
    wrapper = 0
    for position in reversed(range(len(run))):
        phrase = run[position]
        noun, ending = phrase.noun, phrase.ending
        if surface(phrase.content) in _AND_WORDS:
            continue
        if following and wrapper and ending in ("の", "などの", "」の"):
            predicate: Predicate | None = following
        else:
            predicate, wrapper = _predicate(run, position, following), 0
        following = predicate if noun else None
        if not following:
            continue
        if noun in _WRAPPERS:
            wrapper = _WRAPPERS[noun]
            continue
        names = _class_names(phrase.content)
        after = len(run) - position - 1
        for name in names:
            hypernym, modified = analyse(name), name != noun and len(names) == 1
            if not hypernym.is_name:
                yield Definition(
                    hypernym, sentence, topic, following, wrapper, after, len(names), modified
                )
        wrapper = 0


def _predicate(
    run: Sequence[Phrase], position: int, following: Predicate | None
) -> Predicate | None:
    ending = run[position].ending
    if position == len(run) - 1:
        return Predicate.FINAL if _COPULA.fullmatch(ending) else None
    next_word = surface(run[position + 1].content)
    if ending in ("、", "", "・", "/", "や", " ") and following:
        return Predicate.COORDINATED if ending or next_word in _AND_WORDS else None
    if ending == "、" or (not ending and next_word in _AND_WORDS):
        return Predicate.COMMA
    if _CONTINUED.match(ending):
        return Predicate.CONTINUED
    if ending in ("で", "つで"):
        return Predicate.BARE_DE
    if ending in ("を", "などを") and _MEANS.match(next_word):
        return Predicate.MEANT
    if ending.startswith(("として", "と")) and _KNOWN_AS.match(next_word):
        return Predicate.ROLE
    if ending.startswith(("である", "であった")):
        return Predicate.RELATIVE
    return None


def _class_names(content: Sequence[Word]) -> list[str]:
    """武将・大名 gives two names, and 福知山藩第3代藩主 gives 藩主."""
    parts: list[list[Word]] = [[]]
    for word in content:
        if word.letter == "J":
            parts.append([])
        elif word.letter in "CY" and parts[-1] and parts[-1][-1].letter == "D":
            parts[-1] = [word] if word is content[-1] and word.surface in CLASSES else []
        elif word.letter not in "(<>":
            parts[-1].append(word)
    names = [_without_names(part) for part in parts if part]
    if len(names) > 1 and not all(n in CLASSES or analyse(n).form.script != 1 for n in names if n):
        names = ["・".join(names)]  # one foreign term: シンガー・ソングライター
    names = [name for name in names if 0 < len(name) <= _LONGEST_CLASS]
    return [name for name in names if name not in NO_HYPERNYMS and not name.endswith(FACT_ENDINGS)]


def _without_names(part: Sequence[Word]) -> str:
    """Drop dates and owners from before a class: 江戸時代前期大名 and 千葉氏当主."""
    start = 0
    for position, word in enumerate(part[:-1]):
        owner = word.surface in ("氏", "家", "藩", "国") and any(map(proper_kind, part[:position]))
        if (owner or word.surface in ("時代", "目")) and part[position + 1].letter != "X":
            start = position + 1
    return _VAGUE_PREFIX.sub("", surface(part[start:]))
