"""The shipped word lists: nouns that name classes, and words with a fixed role in articles."""

from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple


class WordClass(NamedTuple):
    """One line of `data/classes.txt`."""

    number: int
    kind: int  # a position in KINDS
    endings: tuple[str, ...]  # of its members' names: 川 for 河川


def _lines(name: str) -> Iterator[list[str]]:
    text = files(__package__).joinpath("data", name).read_text("utf-8")
    return (line.split(" ", 1) for line in text.splitlines() if not line.startswith("#"))


KINDS = ["", *dict.fromkeys(kind for kind, _ in _lines("classes.txt"))]
PERSON, PLACE = KINDS.index("person"), KINDS.index("place")
NO_CLASS = WordClass(0, 0, ())

CLASSES: dict[str, WordClass] = {}
OWNED: set[str] = set()  # classes that mean little without their article's subject
ENDINGS: dict[str, WordClass] = {}
for _number, (_kind, _line) in enumerate(_lines("classes.txt"), 1):
    _nouns, _, _endings = (part.split() for part in _line.partition("|"))
    _class = WordClass(_number, KINDS.index(_kind), tuple(_endings))
    CLASSES |= {noun.lstrip("*"): _class for noun in _nouns}
    OWNED |= {noun[1:] for noun in _nouns if noun.startswith("*")}
    ENDINGS = dict.fromkeys(_endings, _class) | ENDINGS

_ROLES = {role: frozenset(line.split()) for role, line in _lines("words.txt")}
BACK_MATTER = _ROLES["back"]
ATTRIBUTES = _ROLES["attribute"]
KIND_WORDS = _ROLES["kinds"]
FACT_ENDINGS = tuple(sorted(_ROLES["fact"]))
NO_HYPERNYMS = _ROLES["empty"] | _ROLES["kin"]
