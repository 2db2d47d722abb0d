"""What a noun's own form says: its head, its class, and whether it is a name."""

import re
from collections.abc import Sequence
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
_PROPER_KINDS = {"人名": 2, "地域": 3, "組織": 4}
_PARTS_OF_SPEECH = {letter: number for number, letter in enumerate("NSKTLDCYXZWVAx", 1)}
_SCRIPT = re.compile(r"([ァ-ー・= ]+$)|([一-鿿々]+$)|([ -ɏ]+$)|([^ぁ-ゖ]+$)|")
_LONGEST_CLASS = 6  # morphemes


class Form(NamedTuple):
    """The classifier's view of one term's morphemes and their parts of speech."""

    length: int
    morphemes: int
    script: int
    last_part: int
    last_proper: int
    first_proper: int
    guessed: bool
    particles: int
    verbs: bool
    numerals: bool
    marks: bool
    kind: int  # by its head, if that names a class
    ending_kind: int  # by how it ends, if names of some class end so
    is_class: bool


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


@lru_cache(CACHE_SIZE)
def analyse(name: str) -> Noun:
    """Read a normalised, non-empty name."""
    run = words(name) or words("?")
    head = suffix = ""
    word_class = ending = NO_CLASS
    for word in run[: -_LONGEST_CLASS - 1 : -1]:
        suffix = word.surface + suffix
        if suffix in CLASSES:
            head, word_class = suffix, CLASSES[suffix]
        ending = ENDINGS.get(suffix, ending)
    if ending is NO_CLASS:
        ending = ENDINGS.get(name[-1], NO_CLASS)
    letters = "".join([word.letter for word in run])
    first_proper, last_proper = proper_kind(run[0]), proper_kind(run[-1])
    particles = letters.count("c") + letters.count("p")
    is_class = head == name
    # 金沢大学 ends as its class's members do; 天台宗寺院 ends in a class that they do not.
    names_member = first_proper and not particles and ending.kind and (not head or head in ENDINGS)
    script = _SCRIPT.match(name)
    form = Form(
        len(name),
        len(run),
        script.lastindex or 0 if script else 0,
        _PARTS_OF_SPEECH.get(letters[-1], 0),
        last_proper,
        first_proper,
        not run[-1].known,
        particles,
        "V" in letters or "U" in letters or "x" in letters,
        "D" in letters,
        "J" in letters or "," in letters or "_" in letters,
        word_class.kind,
        ending.kind,
        is_class,
    )
    is_name = not is_class and bool(last_proper or names_member) and not name.endswith("人")
    return Noun(name, head or surface(run[head_start(run) :]), word_class, is_name, form)
