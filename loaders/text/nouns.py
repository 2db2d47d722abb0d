"""The name under which a compound noun is counted, and whether it is fit to be a term."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from kb.loaders.text import lexicon
from kb.loaders.text.phrases import surface
from kb.loaders.text.tokens import USER_TERM, Word

MAX_TERM = 30  # characters; a longer run of nouns is a heading or a list without its commas


class Sort(IntEnum):
    """How much a noun says, from least to most."""

    NONE = 0
    FUNCTION = 1  # number, date, pronoun, formal noun
    VAGUE = 2  # a noun, but no name for a kind or a thing: 天球上, 法第九十四条
    TERM = 3


class Noun(NamedTuple):
    written: str
    term: str  # as counted
    label: str  # the title that was cut off a person's name: 大統領
    sort: Sort
    doubtful: bool  # often a misreading or an adjective, so its particle must vouch for it


NO_NOUN = Noun("", "", "", Sort.NONE, False)

_FRAGMENT = re.compile(
    r"""^[ぁぃぅぇぉっゃゅょゎんをァィゥェォッャュョヮンヵヶー々ゝゞヽヾ〆] | [っッ]$
    | (.)\1\1 | ^([ぁ-ー]{2})\2\2 | [〓�] | ^[ァ-ヿA-Za-zΑ-я]$ | ^[a-z]{2}$ | ^[ぁ-ゖー]{1,2}$
    | つ(?:て|た|たの|たん)$ | ^つ[てた]            # なつた: a verb in the old spelling
    | (?:・.+){3}                                   # a list
    | \.(?:com|net|org|jp)$""",
    re.VERBOSE,
)
_PLAIN = re.compile("[一-鿿]+")  # most nouns; they skip the slower tests for fragments
_DOUBTFUL = re.compile("^.$|^[ぁ-ゖー]+$")
_NUMERAL = r"[\d〇一二三四五六七八九十百千万億兆数何幾]"
_NUMBER = re.compile(rf"{_NUMERAL}(?:[,.]?{_NUMERAL})*")
_DATE = re.compile(
    r"\d(?:年|年度|年代|世紀|月|日|時|分)(?:[春夏秋冬末頃朝夜]|[前後]半|[初中末]期|[上中下]旬|初頭)?$"
    rf"|^{_NUMERAL}+[つ月日人]$"
)
# 3cm, 女性2人, 第四条: an amount or a reference. カメハメハ1世, 三頭筋 and 3Dカメラ are names.
_AMOUNT = re.compile(
    rf"""^\d[\d,.]*(?:[a-zA-Z]{{1,3}}$|[^\dA-Za-z]) | \d[年月日円人件個名歳%]
    | 第{_NUMERAL}+[条項号章回節代] | {_NUMERAL}{{2}}[年月日円人件個名歳]| [兆億万千百]円
    | {_NUMERAL}[年月日円人件個名歳つ回度]$""",
    re.VERBOSE,
)
_ONLY_NUMBER = re.compile("P*D(?:j?D)*(?:[CY]+D*)*(?:T|(?<=[CY])X?T?)?")


def _is_person(word: Word) -> bool:
    return word.subdetail == "人名" and word.detail != "接尾"


def _without_title(run: Sequence[Word]) -> tuple[Sequence[Word], str]:
    """クリントン|大統領, 女優|深田恭子 and 山田|さん give the name and what it is called."""
    last = run[-1].surface
    if last in lexicon.HONORIFICS and run[-1].detail == "接尾":
        # A surname with 氏 is as often a clan: 藤原氏.
        clan = last == "氏" and len(run) == 2 and run[0].letter != "G"
        return (run, "") if clan else (run[:-1], last)
    if last in lexicon.TITLE_ENDINGS:
        end = max((at + 1 for at, word in enumerate(run) if _is_person(word)), default=0)
        if len(run) == 2 and run[0].letter == "G" and not run[0].known:
            end = 1
        if 0 < end < len(run) and len(surface(run[:end])) > 1 and len(surface(run[end:])) > 1:
            return run[:end], surface(run[end:])
    if len(run) > 2 and _is_person(run[-1]) and _is_person(run[-2]):
        label = run[:-2]
        if all(word.detail != "固有名詞" for word in label) and len(surface(label)) > 1:
            return (run[-2:], surface(label)) if label[-1].letter in "NX" else (run, "")
    return run, ""


def _without_affixes(run: Sequence[Word]) -> Sequence[Word]:
    """犬|たち and 同|大学 count for 犬 and 大学."""
    while len(run) > 1 and run[-1].surface in lexicon.LOOSE_SUFFIXES:
        run = run[:-1]
    if len(run) > 1 and len(run[1].surface) > 1:
        polite = run[0].surface in ("お", "御") and run[1].letter == "S"
        if polite or run[0].surface in lexicon.LOOSE_PREFIXES:
            return run[1:]
    return run


def _is_fragment(run: Sequence[Word], term: str) -> bool:
    # Kana that the dictionary lacks are nearly always a piece of a misread word.
    misread = any(not word.known and "ぁ" <= word.surface[0] <= "ゖ" for word in run)
    return misread or bool(_FRAGMENT.search(term))


def _sort(run: Sequence[Word], term: str) -> Sort:
    letters = "".join([word.letter for word in run])
    last = run[-1].surface
    if letters[0] in "Rt" or letters[-1] in "RFt" or letters == "T":
        return Sort.FUNCTION
    numbered = "D" in letters or "T" in letters or not last.isalpha()
    if numbered and (_ONLY_NUMBER.fullmatch(letters) or _DATE.search(term)):
        return Sort.FUNCTION
    taxon = last == "目" and letters == "GX"  # ペリカン目, unlike 二つ目
    vague = (
        letters[0] in "XZCY"
        or (letters[-1] == "T" and last not in lexicon.NAMING_TIME_NOUNS)
        or len(term) > MAX_TERM
        or term in lexicon.EMPTY_NOUNS
        or (len(run) > 1 and last in lexicon.RELATIONAL_ENDINGS and not taxon)
        or (numbered and _AMOUNT.search(term))
        or term.endswith("元年")
        or (len(run) > 1 and run[0].surface in lexicon.POINTING_WORDS and letters[:2] != "PG")
        or (len(term) > 3 and term == 2 * term[: len(term) // 2])  # ガサガサ, 先生先生
        or (not _PLAIN.fullmatch(term) and _is_fragment(run, term))
    )
    return Sort.VAGUE if vague else Sort.TERM


def read_noun(run: Sequence[Word]) -> Noun:
    """Describe the morphemes of a compound noun, or of a title with its closing 』."""
    if run[-1].letter == ">":
        title = surface(run[:-1]).strip()
        fit = any(map(str.isalpha, title)) and not _FRAGMENT.search(title)
        return Noun(title, title, "", Sort.TERM if fit else Sort.VAGUE, False)
    written = surface(run).strip("・")
    term, label = written, ""
    if (length := len(run)) > 1:
        run = _without_affixes(run)
        if len(run) > 1:
            run, label = _without_title(run)
        if len(run) < length:
            term = surface(run).strip("・")
    if len(run) == 1 and run[0].subdetail == USER_TERM:
        return Noun(written, term, label, Sort.TERM, False)
    sort = _sort(run, term) if term else Sort.NONE
    if sort is Sort.FUNCTION:
        term = (
            _NUMBER.sub("#", term)
            if any(word.letter == "D" for word in run) or term[0].isdigit()
            else term
        )
    doubtful = run[-1].letter == "K" or bool(_DOUBTFUL.match(term))
    return Noun(written, term, label, sort, doubtful)
