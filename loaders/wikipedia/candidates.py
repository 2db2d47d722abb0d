"""Candidate pairs, and all that the classifier sees of each within its own page."""

import struct
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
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
    """How the two terms suit each other: a column of flags for each field."""

    ends_with_head: NDArray[Any]
    has_class_ending: NDArray[Any]
    same_kind: NDArray[Any]
    other_kind: NDArray[Any]
    stray_place: NDArray[Any]  # a place name under a class of other things, as its group's label
    contains_head: NDArray[Any]
    remark_has_head: NDArray[Any]


# A noun, its sense, the fields of `Mention` and the remark after it. Plain tuples are made faster.
Hyponym = tuple[Noun, str, tuple[int, ...], str]
Registered = list[tuple[int, str, str, str]]  # number, name, sense, remark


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


_HYPONYM = struct.Struct(f"{len(Form._fields) + len(Mention._fields)}i")
_HYPERNYM = struct.Struct(f"{len(Form._fields) + 1 + len(Setting._fields)}f")
# The hyponym's number, the hypernym's, and the fields of `Fit` that compare strings.
_PAIR = struct.Struct("6i")
_KIND, _ENDING_KIND, _LAST_PROPER = map(Form._fields.index, ("kind", "ending_kind", "last_proper"))


class Candidates:
    """Collects candidates. A list's items and a heading are stored once however often they pair.

    Numbers are packed as they come, since many small objects are slow to revisit and to free.
    """

    def __init__(self) -> None:
        self._names: list[str] = []
        self._senses: list[str] = []
        self._hypernyms: list[tuple[str, str, str, str, int]] = []
        self._lower, self._upper, self._pairs = bytearray(), bytearray(), bytearray()

    def __len__(self) -> int:
        return len(self._pairs) // _PAIR.size

    def columns(self, positions: NDArray[np.intp]) -> list[pa.Array]:
        """The fields of `Candidate` for some candidates. There must be at least one."""
        lower, upper = _matrix(self._pairs, _PAIR, np.int32)[positions, :2].T
        hyponym, sense = (pa.array(texts).take(lower) for texts in (self._names, self._senses))
        hypernym, origin, *rest = (
            pa.array(column).take(upper) for column in zip(*self._hypernyms, strict=True)
        )
        return [hyponym, hypernym, origin, sense, *rest]

    def rows(self, positions: Iterable[int]) -> Iterator[Candidate]:
        """Some candidates, one by one."""
        if len(chosen := np.fromiter(positions, np.intp)):
            yield from map(Candidate, *(column.to_pylist() for column in self.columns(chosen)))

    def register(self, hyponyms: Iterable[Hyponym]) -> Registered:
        """Store hyponyms for `pair`."""
        registered = []
        for number, (noun, sense, mention, remark) in enumerate(hyponyms, len(self._names)):
            self._names.append(noun.name)
            self._senses.append(sense)
            self._lower += _HYPONYM.pack(*(noun.form + mention))
            registered.append((number, noun.name, sense, remark))
        return registered

    def pair(self, hyponyms: Registered, hypernym: Noun, setting: Setting, article: str) -> None:
        """Propose one hypernym for each of the hyponyms."""
        upper = len(self._hypernyms)
        whole, head, (class_number, kind, endings), _, form = hypernym
        self._hypernyms.append((whole, ORIGINS[setting.origin], article, head, kind))
        self._upper += _HYPERNYM.pack(*form, class_number, *setting)
        for lower, name, sense, remark in hyponyms:
            if not whole.endswith(name):
                self._pairs += _PAIR.pack(
                    lower,
                    upper,
                    name.endswith(head),
                    name.endswith(endings),
                    head in name,
                    head in sense or head in remark,
                )

    def features(self, start: int = 0, stop: int | None = None) -> NDArray[np.float32]:
        """One row for each candidate in this range, with the columns of `FEATURES`."""
        pairs = _matrix(self._pairs, _PAIR, np.int32)[start:stop]
        lower = _matrix(self._lower, _HYPONYM, np.int32).take(pairs[:, 0], axis=0)
        upper = _matrix(self._upper, _HYPERNYM, np.float32).take(pairs[:, 1], axis=0)
        kind, own_kind = upper[:, _KIND], lower[:, _KIND]
        fit = Fit(
            ends_with_head=pairs[:, 2],
            has_class_ending=pairs[:, 3],
            same_kind=(kind > 0) & ((kind == own_kind) | (kind == lower[:, _ENDING_KIND])),
            other_kind=(kind > 0) & (own_kind > 0) & (kind != own_kind),
            stray_place=(lower[:, _LAST_PROPER] == PLACE_NAME) & (kind != PLACE),
            contains_head=pairs[:, 4],
            remark_has_head=pairs[:, 5],
        )
        return np.hstack([lower, upper, np.transpose(fit)], dtype=np.float32)


def _matrix(packed: bytearray, row: struct.Struct, number: type[np.generic]) -> NDArray[Any]:
    return np.frombuffer(packed, number).reshape(-1, row.size // np.dtype(number).itemsize)
