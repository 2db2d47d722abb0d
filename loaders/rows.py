"""What the taxonomy loaders hand over. All names are normalised."""

from dataclasses import dataclass, field
from typing import NamedTuple

# How a SKOS export marks an acquisition, by its hypernym.
UNREVIEWED_NOTE = "Acquired under {}, not reviewed"


class Pair(NamedTuple):
    """`hyponym` is a `hypernym`."""

    hyponym: str
    hypernym: str
    score: float | None = None
    # How it was extracted (layout, definition, category, qualifier, head); empty if it was given.
    origin: str = ""
    # The qualifier of the hyponym's title: 小説 for 高瀬川 (小説).
    sense: str = ""
    article: str = ""
    line: int = 0


class Alias(NamedTuple):
    variant: str
    term: str


class SetAside(NamedTuple):
    """A row that gives no edge, and why."""

    line: int
    reason: str
    text: str


@dataclass
class PairSet:
    """All that one pair file or dump says."""

    pairs: list[Pair] = field(default_factory=list)
    aliases: list[Alias] = field(default_factory=list)
    ids: list[tuple[str, str]] = field(default_factory=list)  # (term, its ID in the file)
    set_aside: list[SetAside] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # how the file was read, for the summary
    unreviewed: set[Pair] = field(default_factory=set)  # the pairs that are marked as acquired
