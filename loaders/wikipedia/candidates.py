"""Candidate pairs, and all that the classifier sees of each within its own page."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kb.loaders.wikipedia.lexicon import PLACE
from kb.loaders.wikipedia.nouns import PLACE_NAME, Form, Noun

ORIGINS = ("layout", "definition", "category", "qualifier", "head")
LAYOUT, DEFINITION, CATEGORY, QUALIFIER, HEAD = range(len(ORIGINS))


class Mention(NamedTuple):
    """How the hyponym is written."""

    element: int = 0
    link: int = 0
    quoted: bool = False
    in_series: bool = False
    next_mark: int = 0  # what follows the name: nothing, a bracket, a dash, ...
    rest_length: int = 0
    children: int = 0
    qualified: bool = False


class Setting(NamedTuple):
    """Where the hypernym stands, and what the hyponyms that it gets there have in common."""

    origin: int
    page_kind: int = 0
    alternatives: int = 1  # 2 for each half of 博物館・美術館
    modified: bool = False
    has_endings: bool = False
    # Layout
    hypernym_element: int = 0
    announces_list: bool = False
    in_title: bool = False
    distance: int = 0
    classes_between: int = 0
    names_between: int = 0
    attributes_between: int = 0
    kinds_between: int = 0
    items_between: int = 0
    same_kind_between: bool = False
    other_kind_between: bool = False
    member_between: bool = False
    other_subject_between: bool = False  # 料理 under 用途, in the article on an ingredient
    same_kind_above: bool = False
    parent_role: int = 0
    prose: int = 0
    siblings: int = 0
    linked_share: float = 0
    quoted_share: float = 0
    sentence_share: float = 0
    place_share: float = 0
    person_share: float = 0
    ending_share: float = 0
    fitting_share: float = 0
    rival_share: float = 0
    # Definitions
    sentence: int = 0
    topic: int = 0
    predicate: int = 0
    wrapper: int = 0
    phrases_after: int = 0
    # Categories and qualifiers
    main_article: bool = False
    defined_so: bool = False
    same_kind_as_page: bool = False


class Fit(NamedTuple):
    """How the two terms suit each other."""

    ends_with_head: bool
    has_class_ending: bool
    same_kind: bool
    other_kind: bool
    stray_place: bool  # a place name under a class of other things, as a label of its group
    contains_head: bool
    remark_has_head: bool


class Hyponym(NamedTuple):
    noun: Noun
    sense: str
    mention: Mention
    remark: str = ""


class Candidate(NamedTuple):
    hyponym: str
    hypernym: str
    origin: str
    sense: str
    article: str
    head: str
    kind: int


FEATURES = (
    *(f"hyponym_{name}" for name in Form._fields),
    *Mention._fields,
    *(f"hypernym_{name}" for name in Form._fields),
    "hypernym_class",
    *Setting._fields,
    *Fit._fields,
)


class Candidates:
    """Collects candidates. A list's items and a heading are stored once however often they pair."""

    def __init__(self) -> None:
        self._hyponyms: list[Hyponym] = []
        self._hypernyms: list[tuple[Noun, Setting, str]] = []
        self._pairs: list[tuple[int, ...]] = []  # hyponym, hypernym, then the fields of Fit

    def __len__(self) -> int:
        return len(self._pairs)

    def rows(self, positions: Iterable[int]) -> Iterator[tuple[str, str, str, str, str, str, int]]:
        """The fields of `Candidate` for some candidates."""
        for position in positions:
            pair = self._pairs[position]
            hyponym = self._hyponyms[pair[0]]
            noun, setting, article = self._hypernyms[pair[1]]
            origin, kind = ORIGINS[setting.origin], noun.word_class.kind
            yield hyponym.noun.name, noun.name, origin, hyponym.sense, article, noun.head, kind

    def register(self, hyponyms: Sequence[Hyponym]) -> range:
        """Store hyponyms for `pair`."""
        self._hyponyms += hyponyms
        return range(len(self._hyponyms) - len(hyponyms), len(self._hyponyms))

    def pair(self, hyponyms: range, hypernym: Noun, setting: Setting, article: str) -> None:
        """Propose one hypernym for each of the hyponyms."""
        number = len(self._hypernyms)
        self._hypernyms.append((hypernym, setting, article))
        head, (_, kind, endings) = hypernym.head, hypernym.word_class
        for position in hyponyms:
            noun, sense, _, remark = self._hyponyms[position]
            name, form = noun.name, noun.form
            if not hypernym.name.endswith(name):
                same_kind = kind > 0 and kind in (form.kind, form.ending_kind)
                self._pairs.append(
                    (
                        position,
                        number,
                        name.endswith(head),
                        name.endswith(endings),
                        same_kind,
                        0 < kind != form.kind > 0,
                        form.last_proper == PLACE_NAME and kind != PLACE,
                        head in name,
                        head in sense or head in remark,
                    )
                )

    def features(self) -> NDArray[np.float32]:
        """One row a candidate, with the columns of `FEATURES`."""
        if not self._pairs:
            return np.empty((0, len(FEATURES)), np.float32)
        pairs = _matrix(self._pairs, "i")
        lower = _matrix([item.noun.form + item.mention for item in self._hyponyms])
        upper = _matrix(
            [(*noun.form, noun.word_class.number, *where) for noun, where, _ in self._hypernyms]
        )
        rows = pairs[:, :2]
        return np.hstack([lower[rows[:, 0]], upper[rows[:, 1]], pairs[:, 2:]], dtype=np.float32)


def _matrix(rows: Sequence[tuple[float, ...]], code: str = "f") -> NDArray[Any]:
    """`struct` reads Python's numbers several times as fast as NumPy does."""
    pack = struct.Struct(f"{len(rows[0])}{code}").pack
    return np.frombuffer(b"".join(starmap(pack, rows)), code).reshape(len(rows), -1)
