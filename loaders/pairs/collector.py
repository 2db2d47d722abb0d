"""Gather a file's pairs, and set aside what gives none."""

import re

from kb.loaders.names import MAX_TERM_LENGTH
from kb.loaders.pairs import limits
from kb.loaders.rows import Pair, PairSet, SetAside

# Control characters, and the code points that neither UTF-8 nor XML can hold.
_UNFIT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def flaw(name: str, mangled: frozenset[str] = frozenset()) -> str | None:
    """Why a cell cannot be a term."""
    if name in mangled:
        return "the spreadsheet holds a date or an error here; format the cell as text"
    if not name.isprintable() and _UNFIT.search(name):
        return "a term holds a control character"
    return None


class Collector:
    def __init__(self, file: str, mangled: frozenset[str] = frozenset()) -> None:
        self.file = file
        self.result = PairSet()
        self._mangled = mangled
        self._lines: dict[tuple[str, str, str], int] = {}

    def add(self, pair: Pair) -> str | None:
        """Keep a pair, or return the reason not to."""
        hyponym, hypernym = pair.hyponym, pair.hypernym
        if not hyponym or not hypernym:
            return "no hypernym" if hyponym else "no hyponym"
        both = hyponym + hypernym
        suspect = len(both) > MAX_TERM_LENGTH or not both.isprintable() or self._mangled
        if suspect and (why := self.check(hyponym, pair.line) or self.check(hypernym, pair.line)):
            return why
        if hyponym == hypernym:
            return "a term is not its own hypernym"
        key = (hyponym, hypernym, pair.sense)
        if key in self._lines:
            return f"repeats line {self._lines[key]}"
        self._lines[key] = pair.line
        self.result.pairs.append(pair)
        return None

    def has(self, hyponym: str, hypernym: str) -> bool:
        return (hyponym, hypernym, "") in self._lines

    def check(self, name: str, line: int) -> str | None:
        """Refuse a name past the limit; return any other reason why it is no term."""
        limits.require_term(self.file, line, name)
        return flaw(name, self._mangled)

    def set_aside(self, line: int, reason: str, text: str) -> None:
        storable = text[: 2 * MAX_TERM_LENGTH].encode("utf-8", "backslashreplace").decode()
        self.result.set_aside.append(SetAside(line, reason, storable))

    def note(self, text: str) -> None:
        self.result.notes.append(text)
