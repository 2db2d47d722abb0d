"""Batches, their assertions, and which of them count."""

import getpass
import hashlib
import json
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import IntEnum, StrEnum
from typing import NamedTuple

# Followed by a measure, the property of the KnowledgeBase node that fingerprints its neighbours.
NEIGHBOURS_OF = "neighbours of "


class Kind(IntEnum):
    """What an assertion says. The numbers are stored, so they never change."""

    PAIR = 1
    ACQUIRED = 2
    REDIRECT = 3  # hyponym is a variant of hypernym, says a source
    ID = 4  # hypernym holds the hyponym's ID in a source
    ACCEPT = 5
    REJECT = 6
    REMOVE = 7
    ALIAS = 8  # hyponym is a variant of hypernym, says a person
    NOT_A_TERM = 9


DECISIONS = frozenset({Kind.ACCEPT, Kind.REJECT, Kind.REMOVE})
ABOUT_PAIRS = DECISIONS | {Kind.PAIR, Kind.ACQUIRED}
ALIASES = frozenset({Kind.REDIRECT, Kind.ALIAS})


class Assertion(NamedTuple):
    """One row of a batch."""

    hyponym: str
    hypernym: str = ""
    score: float | None = None
    origin: str = ""
    sense: str = ""
    article: str = ""
    line: int = 0
    kind: int = Kind.PAIR
    evidence: str = ""  # JSON: the method, probability and neighbours of an acquisition
    batch: int = 0


def digest(*parts: object) -> str:
    """A fingerprint of JSON-like values."""
    text = json.dumps(parts, ensure_ascii=False, sort_keys=True, default=str)
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:24]


def current_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


@dataclass(frozen=True)
class Batch:
    """One change: the unit of history and undo."""

    action: str
    source: str = ""
    file: str = ""
    digest: str = ""  # of the input, to tell a repeated load
    replaces: bool = False  # all earlier batches of its source
    undoes: int = 0
    text: str = ""  # the ID of the counted text that it brings
    rows: int = 0
    extracted: bool = False  # some of its pairs may be shortcuts
    kinds: list[int] = field(default_factory=list)
    id: int = 0
    token: str = field(default_factory=lambda: uuid.uuid4().hex)  # ties the files to the graph
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    user: str = field(default_factory=current_user)


class Standing(StrEnum):
    ACTIVE = "active"
    REPLACED = "replaced"
    UNDONE = "undone"


class History:
    """The batches up to some point. The newest is active, and each may cancel older ones."""

    def __init__(self, batches: Sequence[Batch]) -> None:
        self.batches = {batch.id: batch for batch in batches}
        self.standing: dict[int, Standing] = {}
        self.undone_by: dict[int, int] = {}
        replaced: set[str] = set()
        for batch in reversed(batches):
            if batch.id in self.undone_by:
                self.standing[batch.id] = Standing.UNDONE
            elif batch.source in replaced:
                self.standing[batch.id] = Standing.REPLACED
            else:
                self.standing[batch.id] = Standing.ACTIVE
                self.undone_by[batch.undoes] = batch.id
                if batch.replaces:
                    replaced.add(batch.source)
        self.active = [batch for batch in batches if self.standing[batch.id] is Standing.ACTIVE]
        self.active_ids = frozenset(batch.id for batch in self.active)
        self.kinds = frozenset(kind for batch in self.active for kind in batch.kinds)

    def until(self, batch_id: int) -> "History":
        """The history before this batch."""
        return History([batch for batch in self.batches.values() if batch.id < batch_id])

    def of_source(self, source: str) -> list[Batch]:
        return [batch for batch in self.active if batch.source == source and batch.rows]

    def holds(self, batch: Batch) -> bool:
        """Whether this batch would only repeat what its source already says."""
        if not batch.digest:
            return False
        digests = {known.digest for known in self.active if known.source == batch.source}
        return digests == {batch.digest} if batch.replaces else batch.digest in digests
