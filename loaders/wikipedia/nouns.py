"""What a noun's own form says: its head, its class, and whether it is a name."""

import re
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from kb.loaders.names import normalise
from kb.loaders.text.phrases import surface
from kb.loaders.text.tokens import Word, words
from kb.loaders.wikipedia.lexicon import CLASSES, ENDINGS, NO_CLASS, WordClass

CACHE_SIZE = 50_000
MAX_NAME = 60  # characters; anything longer in a list or heading is a sentence

_QUALIFIED = re.compile(r"(.+) \(([^()]+)\)")
_LIST_TITLE = re.compile(r"一覧|のリスト$")
PERSON_NAME, PLACE_NAME = 2, 3
_PROPER_KINDS = {"人名": PERSON_NAME, "地域": PLACE_NAME, "組織": 4}
_WORD_CODES = 2039
_PARTS_OF_SPEECH = {letter: number for number, letter in enumerate("NSKTLDCYXZWVAx", 1)}
_SCRIPT = re.compile(r"([ァ-ー・= ]++)|([一-鿿々]++)|([ -ɏ]++)|([^ぁ-ゖ]++)")
_LONGEST_PLACE = 8  # ニュージーランド
_PERSON_OR_PLACE = re.compile(r".{,3}|[一-鿿々]{4}|[ァ-ー]+(?:[共合]..|[王公]国)?")
_new = tuple.__new__  # a named tuple's own constructor takes twice as long
_UNCLASSED = "", NO_CLASS, NO_CLASS
_TAILS = {word[start:] for word in (*CLASSES, *ENDINGS) for start in range(len(word))}


class Form(NamedTuple):
    """The classifier's view of one term's morphemes and their parts of speech."""

    length: int
    morphemes: int
    script: int
    kind: int  # by its head, if that names a class
    ending_kind: int  # by how it ends, if names of some class end so
    is_class: bool
    last_word: int = 0  # the morpheme itself, hashed
    last_part: int = 0
    last_proper: int = 0
    first_proper: int = 0
    guessed: bool = False
    particles: int = 0
    verbs: bool = False
    numerals: bool = False
    marks: bool = False


_UNPARSED = tuple(Form._field_defaults.values())


class Noun(NamedTuple):
    name: str
    head: str  # 漫画家 for 日本の漫画家
    word_class: WordClass
    is_name: bool  # of one thing, which can have no hyponyms
    form: Form


def split_title(title: str) -> tuple[str, str]:
    """The name and the qualifier: `高瀬川 (小説)` gives `高瀬川` and `小説`."""
    title = normalise(title.replace("_", " "))
    match = _QUALIFIED.fullmatch(title) if title.endswith(")") else None
    return (match[1], match[2]) if match else (title, "")


def is_list_title(title: str) -> bool:
    return bool(_LIST_TITLE.search(title))


def proper_kind(word: Word) -> int:
    """0 unless the dictionary knows the word as a proper noun; MeCab's guesses mean little."""
    return _PROPER_KINDS.get(word.subdetail, 1) if word.detail == "固有名詞" and word.known else 0


def head_start(run: Sequence[Word]) -> int:
    """Where the last free-standing word starts: 家 alone is no head of 漫画家."""
    start = len(run) - 1
    while start > 0 and run[start].letter in "XZCYF":
        start -= 1
    return start


def analyse_title(name: str, closely: bool) -> Noun:
    """As `analyse`, for a listed article or work, which is no sentence and so needs no MeCab.

    `closely` still asks MeCab whether a short name is a person's or a place's.
    """
    if closely and len(name) <= _LONGEST_PLACE and _PERSON_OR_PLACE.fullmatch(name):
        return analyse(name)
    head, word_class, ending = _classes(reversed(name)) if name[-1] in _TAILS else _UNCLASSED
    form = len(name), 0, _script(name), word_class.kind, ending.kind, head == name, *_UNPARSED
    return _new(Noun, (name, head, word_class, False, _new(Form, form)))


def _classes(pieces: Iterable[str]) -> tuple[str, WordClass, WordClass]:
    """From a name's pieces, last first: its longest known head, its class and its ending's."""
    head = suffix = ""
    word_class = ending = NO_CLASS
    for piece in pieces:
        suffix = piece + suffix
        if suffix not in _TAILS:
            break
        if suffix in CLASSES:
            head, word_class = suffix, CLASSES[suffix]
        ending = ENDINGS.get(suffix, ending)
    return head, word_class, ending


def _script(name: str) -> int:
    match = _SCRIPT.fullmatch(name)
    return (match and match.lastindex) or 0


@lru_cache(CACHE_SIZE)
def analyse(name: str) -> Noun:
    """Read a normalised, non-empty name."""
    run = words(name) or words("?")
    head, word_class, ending = _classes([word.surface for word in reversed(run)])
    if ending is NO_CLASS:
        ending = ENDINGS.get(name[-1], NO_CLASS)
    letters = "".join([word.letter for word in run])
    last = run[-1]
    first_proper, last_proper = proper_kind(run[0]), proper_kind(last)
    particles = letters.count("c") + letters.count("p")
    is_class = head == name
    # 金沢大学 ends as its class's members do; 天台宗寺院 ends in a class that they do not.
    names_member = first_proper and not particles and ending.kind and (not head or head in ENDINGS)
    form = (
        len(name),
        len(run),
        _script(name),
        word_class.kind,
        ending.kind,
        is_class,
        zlib.crc32(last.surface.encode()) % _WORD_CODES,
        _PARTS_OF_SPEECH.get(letters[-1], 0),
        last_proper,
        first_proper,
        not last.known,
        particles,
        "V" in letters or "U" in letters or "x" in letters or "M" in letters,
        "D" in letters,
        "J" in letters or "," in letters or "_" in letters,
    )
    is_name = not is_class and bool(last_proper or names_member) and not name.endswith("人")
    head = head or surface(run[head_start(run) :])
    return _new(Noun, (name, head, word_class, is_name, _new(Form, form)))
