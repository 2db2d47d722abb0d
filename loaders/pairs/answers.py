"""A reviewer's answers, and the sheet that brings them back."""

import hashlib
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from kb.loaders.pairs import headers, limits
from kb.loaders.pairs.collector import flaw
from kb.loaders.pairs.tables import read_headed

# name: width in the sheet
SHEET_COLUMNS = {
    "term": 28,
    "hypernym": 22,
    "decision": 12,
    "other hypernym": 22,
    "probability": 13,
    "score": 9,
    "method": 10,
    "neighbours": 70,
    "check": 11,
}
_REQUIRED = ("term", "hypernym", "decision")


class Choice(StrEnum):
    accept = "accept"
    reject = "reject"
    other = "other"
    not_a_term = "not a term"
    skip = "skip"


_SPELLINGS = {
    Choice.accept: "accept accepted a yes y ok ○ ◯ 〇 採用 承認",
    Choice.reject: "reject rejected r no ng x × ✕ ✗ 却下 不採用",
    Choice.other: "other otherparent otherhypernym 変更",
    Choice.not_a_term: "notaterm 非用語",
    Choice.skip: "skip s ? 保留",
}
_CHOICES = {word: choice for choice, words in _SPELLINGS.items() for word in words.split()}


class Answer(NamedTuple):
    """What was said about the acquisition "`term` is a `hypernym`"."""

    term: str
    hypernym: str
    choice: Choice
    other: str = ""  # a hypernym to accept in its place or, with accept, beside it
    line: int = 0


class Unapplied(NamedTuple):
    """An answer that changed nothing, and why."""

    line: int
    term: str
    hypernym: str
    reason: str


def choice_of(word: str) -> Choice | None:
    """What a word such as ○ or Rejected means."""
    return _CHOICES.get(headers.key(word))


def check_code(term: str, hypernym: str) -> str:
    """Ties a row to its pair. The letter keeps a spreadsheet from seeing a number."""
    return "k" + hashlib.sha256(f"{term}\t{hypernym}".encode()).hexdigest()[:8]


def read_answers(path: Path | str) -> tuple[list[Answer], list[Unapplied]]:
    """Every row of a review sheet, a blank as a skip, and the rows that cannot be understood."""
    header, body = read_headed(
        path, _REQUIRED, "Start from a sheet made by `kb review --to-sheet`."
    )
    columns = [
        body.column(header.position(body, name, "") if header.has(name) else None)
        for name in (*_REQUIRED, "other hypernym", "check")
    ]
    answers, unapplied = [], []
    for line, term, hypernym, word, other, code in zip(body.lines, *columns, strict=True):
        for name in (term, hypernym, other):
            limits.require_term(body.file, line, name)
        choice = choice_of(word) if word else Choice.other if other else Choice.skip
        if choice is None:
            reason = f"{word[:50]} is not one of: {', '.join(Choice)}"
        elif choice is Choice.skip:
            reason = None
        elif code and code != check_code(term, hypernym):
            reason = "its term or hypernym was edited; put a better one under other hypernym"
        elif choice is Choice.other and not other:
            reason = "other hypernym is blank"
        elif choice is Choice.not_a_term and other:
            reason = "it is marked as not a term, and also given a hypernym"
        else:
            reason = flaw(other, body.mangled)
        if choice is None or reason:
            unapplied.append(Unapplied(line, term, hypernym, reason or ""))
        else:
            answers.append(Answer(term, hypernym, choice, other, line))
    return answers, unapplied
