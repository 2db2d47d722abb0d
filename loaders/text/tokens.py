"""Morphemes from MeCab and IPADIC, each with a one-letter class for the phrase grammar."""

import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import local
from typing import NamedTuple

import fugashi
import ipadic

from kb.loaders.errors import InputError
from kb.loaders.text import lexicon
from kb.loaders.text.sentences import BREAKS, pieces


class Word(NamedTuple):
    """A morpheme as IPADIC tags it."""

    surface: str
    pos: str  # 名詞
    detail: str  # 固有名詞
    subdetail: str  # 人名
    form: str  # 連用形
    lemma: str
    known: bool  # False if MeCab guessed it
    letter: str  # its class; `phrases` lists them


USER_TERM = "利用者"  # the `subdetail` of a term from a user's list
END = Word("", "EOS", "*", "*", "*", "", True, "$")

# IPADIC knows these marks only in full width. It takes the ASCII ones for nouns, which spoils the
# tags of their neighbours, and it drops ASCII spaces.
_WIDE = {" ": "\u3000", "(": "（", ")": "）", "!": "！", "?": "？", ":": "：", "[": "［", "]": "］"}
# Likewise it knows ３月 but not 3月.
_MONTH = re.compile(r"(?<!\d)(?:1[0-2]|[1-9])月")
_WIDE_DIGITS = str.maketrans("0123456789", "０１２３４５６７８９")
_NARROW = str.maketrans({wide: narrow for narrow, wide in _WIDE.items()})
_NARROW |= {wide: chr(narrow) for narrow, wide in _WIDE_DIGITS.items()}
_WIDENED = re.compile(f"[{''.join(map(chr, _NARROW))}]")
_LATIN = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏΑ-ωА-я]+")
_KATAKANA = re.compile("[ァ-ー]+")
_KANJI = re.compile("[一-鿿]+")
_MARKS = {
    **dict.fromkeys("「([{【〈《〔“‘<", "("),
    **dict.fromkeys("」)]}】〉》〕”’>", ")"),
    **dict.fromkeys("-.&'/,‐−_", "j"),
    **dict.fromkeys("・=", "J"),
    **dict.fromkeys("。!?", "."),
    **dict.fromkeys(("+", "++", "#"), "+"),
    "『": "<",
    "』": ">",
    "、": ",",
    " ": "_",
    "%": "C",
    "々": "X",
}
_NOUNS = {
    "サ変接続": "S",
    "形容動詞語幹": "K",
    "ナイ形容詞語幹": "K",
    "副詞可能": "T",
    "数": "D",
    "代名詞": "R",
    "非自立": "F",
    "特殊": "x",
    "動詞非自立的": "v",
    "接続詞的": "p",
    "引用文字列": "x",
}
_SUFFIXES = {"助数詞": "C", "サ変接続": "Z", "助動詞語幹": "x"}


def _noun_letter(surface: str, detail: str, subdetail: str) -> str:
    if (surface in lexicon.ADVERBIAL_NOUNS and detail != "接尾") or (
        surface < "A" and _MONTH.fullmatch(surface)
    ):
        return "t"
    if surface in lexicon.DATE_UNITS and detail == "接尾":
        return "Y"
    if detail == "接尾":
        return _SUFFIXES.get(subdetail, "X")
    if subdetail == "助動詞語幹" or (detail == "非自立" and surface in ("の", "ん")):
        return "x"
    return _NOUNS.get(detail, "N")


def _letter(surface: str, pos: str, detail: str, subdetail: str, form: str, lemma: str) -> str:
    if subdetail == USER_TERM:
        return "N"
    if surface in _MARKS:
        return _MARKS[surface]
    if surface < "ぁ" and _LATIN.fullmatch(surface):
        return "L"
    if not surface.isalnum() and not any(map(str.isalnum, surface)):
        return "y"
    # MeCab reads the pieces of an unknown name as whatever fits: ホ|ビット, 乳|濁|液.
    katakana = surface < "一" and _KATAKANA.fullmatch(surface)
    if katakana and subdetail != "助数詞" and pos not in ("動詞", "形容詞"):
        return "G"
    if form in ("体言接続特殊２", "ガル接続") and _KANJI.fullmatch(surface):
        return "N"
    match pos:
        case "名詞":
            return _noun_letter(surface, detail, subdetail)
        case "動詞" if lemma in lexicon.LIGHT_VERBS:
            return "U" if detail == "自立" else "u"
        case "動詞" if detail == "自立":
            return "W" if form == "連用形" else "V"
        case "動詞":
            return "v"
        case "形容詞":
            return "A" if detail == "自立" else "x"
        case "助詞":
            return "c" if surface in ("を", "が", "の", "や") and detail != "接続助詞" else "p"
        case "助動詞":
            return "x"
        case "接頭詞":
            return "P"
    return "y" if pos == "記号" else "M"


def _read_word(line: str) -> Word:
    if line == "EOS":
        return END
    surface, _, features = line.partition("\t")
    cells = features.split(",")
    cells += "*" * (7 - len(cells))  # a user's compiled dictionary may have fewer
    pos, detail, subdetail, _, _, form, lemma, *readings = cells
    if _WIDENED.search(surface):
        surface = surface.translate(_NARROW)
    pos, detail, subdetail, form = map(sys.intern, (pos, detail, subdetail, form))
    if lemma == "*" or pos == "記号":
        lemma = surface
    letter = _letter(surface, pos, detail, subdetail, form, lemma)
    return Word(surface, pos, detail, subdetail, form, lemma, bool(readings), letter)


def _tagger(dictionary: Path | None) -> fugashi.GenericTagger:
    if not dictionary:
        return fugashi.GenericTagger(ipadic.MECAB_ARGS)
    dictionary.stat()  # a missing file is not a damaged one
    # MeCab takes a comma in the path for the start of a second dictionary.
    with TemporaryDirectory() as scratch:
        link = Path(scratch, "user.dic")
        link.symlink_to(dictionary.resolve())
        try:
            return fugashi.GenericTagger(f"{ipadic.MECAB_ARGS} -u {shlex.quote(str(link))}")
        except RuntimeError as error:
            message = "MeCab cannot use this dictionary. Compile it for IPADIC in UTF-8."
            raise InputError.at(dictionary, None, message) from error


class Tokeniser(dict[str, int]):
    """Gives each line that MeCab prints a number, its code, which stands for its morpheme.

    Reading fugashi's nodes costs several times the parse, and they go stale at the next one. So
    MeCab's printed lines are looked up here, and each distinct line is read only once.
    """

    def __init__(self, dictionary: Path | None = None) -> None:
        super().__init__()
        self.words: list[Word] = []  # by code
        self.letters = bytearray()  # likewise
        self._parse = _tagger(dictionary).parse

    def __missing__(self, line: str) -> int:
        word = _read_word(line)
        code = self[line] = len(self.words)
        self.words.append(word)
        self.letters.append(ord(word.letter))
        return code

    def forget(self) -> None:
        """Free the vocabulary. Earlier codes lose their meaning."""
        self.clear()
        self.words.clear()
        self.letters.clear()

    def printed(self, sentences: Iterable[str]) -> list[str]:
        """MeCab's lines for each clean, one-line sentence. The last line stands for `END`."""
        return list(map(self._parse, widen("\n".join(sentences)).split("\n")))

    def decode(self, codes: Iterable[int]) -> list[Word]:
        """The morphemes that codes stand for."""
        return list(map(self.words.__getitem__, codes))


def widen(text: str) -> str:
    """Spell a text as MeCab gets it."""
    for narrow, wide in _WIDE.items():
        text = text.replace(narrow, wide)
    return _MONTH.sub(lambda month: month[0].translate(_WIDE_DIGITS), text)


MAX_VOCABULARY = 200_000  # distinct morphemes kept
# MeCab gives up when a path's cost passes 2**31, at up to 2**16 a word, and fugashi then crashes.
_MAX_INPUT = 30_000  # characters

_kept = local()  # a tokeniser serves one thread


def words(text: str) -> list[Word]:
    """The morphemes of one normalised term or sentence.

    >>> [word.surface for word in words("大分麦焼酎")]
    ['大分', '麦', '焼酎']
    """
    if not hasattr(_kept, "tokeniser"):
        _kept.tokeniser = Tokeniser()
    tokeniser: Tokeniser = _kept.tokeniser
    if len(tokeniser) > MAX_VOCABULARY:
        tokeniser.forget()
    printed = tokeniser.printed(pieces(" ".join(BREAKS.sub(" ", text).split()), _MAX_INPUT))
    return tokeniser.decode(tokeniser[line] for lines in printed for line in lines.split("\n")[:-1])
