"""What the two parts of a phrase mean: the noun or verb of its content, the role of its tail."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from kb.loaders.text import lexicon
from kb.loaders.text.phrases import is_noun, surface
from kb.loaders.text.tokens import USER_TERM, Word

MAX_TERM = 30  # characters; a longer run of nouns is a heading or a list without its commas


class Sort(IntEnum):
    """How much a noun says, from least to most."""

    NONE = 0
    FUNCTION = 1  # number, date, pronoun, formal noun
    VAGUE = 2  # a noun, but no name for a kind or a thing: 天球上, 第3部隊
    TERM = 3


class Link(IntEnum):
    """How a tail ties its noun to the phrase that it depends on."""

    OTHER = 0
    CASE = 1  # を, には
    ADNOMINAL = 2  # の, による
    LISTING = 3  # や, と
    COMMA = 4  # 、 ・
    GAP = 5  # a space or a slash, as in product titles
    BARE = 6  # nothing at all
    COPULA = 7  # である, or a full stop
    ADJECTIVAL = 8  # な


class Content(NamedTuple):
    noun: str  # as written
    term: str  # as counted
    verb: str
    adjective: str
    word: str  # the text of a content part of one morpheme
    sort: Sort
    letter: int  # of the last morpheme
    opens: int  # brackets
    adverbial: bool  # with に it is an adverb: 一般的に
    features: tuple[str, ...]


class Tail(NamedTuple):
    text: str  # without punctuation
    case: str
    link: Link
    nominal: bool  # it makes a noun of a 連用形
    passive: bool
    causative: bool
    attributive: bool  # a verb with this tail can modify a noun
    comma: bool
    closes: int  # brackets
    last: bool  # in its sentence
    features: tuple[str, ...]


CONTENT_FEATURES = 7
TAIL_FEATURES = 5

_PUNCTUATION = frozenset(")>,.yjJ+_$")
_FRAGMENT = re.compile(
    r"^[ぁぃぅぇぉっゃゅょゎんをァィゥェォッャュョヮンヵヶー々ゝゞヽヾ〆]|[っッ]$"
    r"|^[ぁ-ヿA-Za-zΑ-я]$|^[ぁ-ゖ]ー*$|^[a-z]{2}$|(.)\1\1|[〓�]"
)
_NUMBERED = re.compile("^P*D+(?:jD+)*(?:[CYXT]|$)|D[CY][CYXTD]*$|[^LGj_D]D+$|DY")
_DIGITS = re.compile(r"[\d〇一二三四五六七八九十百千万億兆数何,.]+")
_DATE_OR_COUNT = re.compile(
    r"\d(?:年|年度|年代|世紀|月|日|時|分)(?:[春夏秋冬末頃朝夜]|[前後]半|[初中末]期|[上中下]旬|初頭)?$"
    r"|^[\d一二三四五六七八九十幾]+[つ月日人]$"
)
_COPULAS = re.compile("(?:であ[るりっ]|だ(?:った)?$|で(?:す|した|ございます)|でもあ|で$)")


def _trimmed(run: Sequence[Word]) -> Sequence[Word]:
    """A noun without its honorific, plural or pointing affixes."""
    while len(run) > 1 and run[-1].surface in lexicon.LOOSE_SUFFIXES:
        run = run[:-1]
    if len(run) > 1 and run[0].surface in lexicon.LOOSE_PREFIXES and len(run[1].surface) > 1:
        run = run[1:]
    return run


def _sort(run: Sequence[Word], term: str, letters: str) -> Sort:
    if run[-1].subdetail == USER_TERM and len(run) == 1:
        return Sort.TERM
    if _DATE_OR_COUNT.search(term):
        return Sort.FUNCTION
    if letters[-1] in "RFtDCY" and not (letters[-1] == "D" and letters[0] in "LG"):
        return Sort.FUNCTION if letters[0] in "RFtDP" or letters[-1] != "C" else Sort.VAGUE
    if letters[0] in "Rt" or letters == "T" or ("D" in letters and _NUMBERED.match(letters)):
        counted = letters[-1] in "NGS" and letters[0] in "PD" and "Y" not in letters
        return Sort.VAGUE if counted else Sort.FUNCTION
    vague = (
        letters[0] in "XZCY"
        or letters[-1] == "T"
        or len(term) > MAX_TERM
        or term in lexicon.EMPTY_NOUNS
        or (len(run) > 1 and run[-1].surface in lexicon.RELATIONAL_ENDINGS)
        or ("D" in letters and _NUMBERED.search(letters))
        or _FRAGMENT.search(term)
        # Kana that the dictionary lacks are nearly always a piece of a misread word.
        or any(not word.known and "ぁ" <= word.surface[0] <= "ゖ" for word in run)
    )
    return Sort.VAGUE if vague else Sort.TERM


def _noun(run: Sequence[Word], letters: str) -> tuple[str, str, Sort]:
    if letters[-1] == ">":
        title = surface(run[:-1]).strip()
        return title, title, Sort.VAGUE if _FRAGMENT.search(title) else Sort.TERM
    core = _trimmed(run)
    term = surface(core).strip("・")
    sort = _sort(core, term, "".join([word.letter for word in core]))
    if sort is Sort.FUNCTION and "D" in letters:
        term = _DIGITS.sub("#", term)  # 3本 and 五本 say the same about a noun
    return surface(run).strip("・"), term, sort


def read_content(content: Sequence[Word]) -> Content:
    """Describe a content part. A 連用形 gets both a noun and a verb; its tail decides."""
    opens = 0
    while opens < len(content) - 1 and content[opens].letter in "(<":
        opens += 1
    run = content[opens:]
    if not run:
        return Content("", "", "", "", "", Sort.NONE, 0, 0, False, ("",) * CONTENT_FEATURES)
    letters = "".join([word.letter for word in run])
    last = run[-1]
    noun, term, sort = "", "", Sort.NONE
    verb = adjective = ""
    if last.letter == "W" or is_noun(run):
        noun, term, sort = _noun(run, letters)
    if last.letter in "Uu":
        verb = surface(run[:-1]) + last.lemma
    elif last.letter in "VWv":
        verb = last.lemma
    elif last.letter == "A":
        adjective = last.lemma
    elif last.letter == "K" or last.surface == "的":
        adjective = noun
    features = (
        f"class {last.letter} {last.form}",
        f"tag {last.pos} {last.detail} {last.subdetail}",
        f"word {verb or last.lemma}",
        f"end {(noun or last.surface)[-1:]}",
        f"shape {letters[0]} {min(len(letters), 3)} {int(sort)}",
        f"start {run[0].detail} {run[0].subdetail}",
        f"opens {min(opens, 1)}",
    )
    opens -= last.letter == ">"
    adverbial = bool(adjective) or noun in lexicon.ADVERBS_WITH_NI
    verb = lexicon.VERB_SPELLINGS.get(verb, verb)
    word = last.surface if len(run) == 1 else ""
    return Content(
        noun, term, verb, adjective, word, sort, ord(last.letter), opens, adverbial, features
    )


def _case(particles: Sequence[Word]) -> str:
    plain = [word for word in particles if word.surface not in lexicon.FOCUS_PARTICLES]
    text = surface(plain or particles[-1:])
    text = lexicon.CASE_SPELLINGS.get(text, text)
    # とは defines a term, and でも is mostly "even".
    return text if text in lexicon.CASE_PARTICLES and surface(particles) != "とは" else ""


def _link(text: str, case: str, marks: str) -> Link:
    if text in lexicon.LISTING_PARTICLES:
        return Link.LISTING
    if case:
        return Link.CASE
    if text in lexicon.ADNOMINAL_PARTICLES:
        return Link.ADNOMINAL
    if text == "な":
        return Link.ADJECTIVAL
    if text:
        return Link.COPULA if _COPULAS.match(text) else Link.OTHER
    if "." in marks:
        return Link.COPULA
    if "," in marks or "J" in marks:
        return Link.COMMA
    return Link.GAP if marks.strip("$") else Link.BARE


def read_tail(tail: Sequence[Word]) -> Tail:
    """Describe the function words and punctuation that end a phrase."""
    run = [word for word in tail if word.letter not in _PUNCTUATION]
    marks = "".join([word.letter for word in tail if word.letter in _PUNCTUATION])
    text = surface(run)
    case = _case(run) if run and all(word.letter in "cp" for word in run) else ""
    lemmas = {word.lemma for word in run if word.pos == "動詞"}
    final = f"{run[-1].surface} {run[-1].detail} {run[-1].form}" if run else ""
    passive = not lemmas.isdisjoint(("れる", "られる"))
    features = (
        f"tail {text} {',' in marks}",
        f"final {final}",
        f"form {run[-1].pos} {run[-1].detail} {run[-1].form}" if run else "form",
        f"first {run[0].lemma} {run[0].pos}" if run else "first",
        f"marks {''.join(sorted(set(marks)))}",
    )
    return Tail(
        text=text,
        case=case,
        link=_link(text, case, marks),
        nominal=bool(tail) and tail[0].letter == "c",
        passive=passive,
        causative=not lemmas.isdisjoint(("せる", "させる", "しめる")),
        attributive=not marks and (not run or run[-1].form in ("基本形", "体言接続")),
        comma="," in marks,
        closes=marks.count(")") + marks.count(">"),
        last="$" in marks,
        features=features,
    )
