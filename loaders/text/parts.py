"""What the two parts of a phrase mean: the noun or verb of its content, the role of its tail."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from kb.loaders.text import lexicon
from kb.loaders.text.nouns import NO_NOUN, Sort, read_noun
from kb.loaders.text.phrases import is_noun, surface
from kb.loaders.text.tokens import Word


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
    label: str
    verb: str
    adjective: str
    word: str  # the text of a content part of one morpheme
    sort: Sort
    doubtful: bool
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
_COPULAS = re.compile("(?:であ[るりっ]|だ(?:った)?$|で(?:す|した|ございます)|でもあ|で$)")


def read_content(content: Sequence[Word]) -> Content:
    """Describe a content part. A 連用形 gets both a noun and a verb; its tail decides."""
    opens = 0
    while opens < len(content) - 1 and content[opens].letter in "(<":
        opens += 1
    run = content[opens:]
    if not run:
        return Content(
            "", "", "", "", "", "", Sort.NONE, False, 0, 0, False, ("",) * CONTENT_FEATURES
        )
    last = run[-1]
    named = last.letter == "W" or is_noun(run)
    noun, term, label, sort, doubtful = read_noun(run) if named else NO_NOUN
    verb = adjective = ""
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
        f"shape {run[0].letter} {min(len(run), 3)} {int(sort)}",
        f"start {run[0].detail} {run[0].subdetail}",
        f"opens {min(opens, 1)}",
    )
    opens -= last.letter == ">"
    adverbial = bool(adjective) or noun in lexicon.ADVERBS_WITH_NI
    verb = lexicon.VERB_SPELLINGS.get(verb, verb)
    word = last.surface if len(run) == 1 else ""
    texts = noun, term, label, verb, adjective, word
    return Content(*texts, sort, doubtful, ord(last.letter), opens, adverbial, features)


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
