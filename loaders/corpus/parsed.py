"""Corpora that another tool has already parsed (CoNLL-U) or counted."""

import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import chain, islice
from typing import NamedTuple

from kb.loaders.errors import InputError
from kb.loaders.names import MAX_TERM_LENGTH, normalise
from kb.loaders.text.trees import Tree

MAX_TREE_LENGTH = 10_000  # characters in one parsed sentence
MAX_COUNT = 10**12
_BLOCK_ROWS = 100_000
# 1200, 1200.0, 1,200 and 1.2E+03, but not 1.000, which may be one or a thousand.
_NUMBER = re.compile(r"\d+(?:\.00?)?|\d{1,3}(?:,\d{3})+|\d(?:\.\d+)?[eE]\+?\d\d?")

_COUNTED_COLUMNS = (
    ("noun", "名詞"),
    ("particle", "助詞"),
    ("verb", "動詞"),
    ("count", "frequency", "freq", "頻度"),
)


class Counted(NamedTuple):
    """A block of rows (noun, particle, verb, count), which counts as one document."""

    rows: list[tuple[str, str, str, int]]
    digest: bytes  # of these rows and all before them, so that equal blocks stay apart


def _counted_columns(header: Sequence[str]) -> list[int | None]:
    folded = [normalise(cell).lower() for cell in header]
    return [
        next((folded.index(name) for name in names if name in folded), None)
        for names in _COUNTED_COLUMNS
    ]


def is_counted(header: Sequence[str]) -> bool:
    """Whether a header names a noun, a particle and a verb column."""
    return None not in _counted_columns(header)[:3]


def _counted_rows(
    header: Sequence[str], rows: Iterable[tuple[int, list[str]]], name: str
) -> Iterator[tuple[int, tuple[str, str, str, int]]]:
    columns = [column for column in _counted_columns(header) if column is not None]
    for line, row in rows:
        if not any(map(str.strip, row)) or row == header:
            continue
        cells = [normalise(row[column]) if column < len(row) else "" for column in columns]
        noun, particle, verb, amount = [*cells, "1"][:4]
        if not (noun and particle and verb) or max(map(len, cells)) > MAX_TERM_LENGTH:
            message = f"give a noun, a particle and a verb of 1 to {MAX_TERM_LENGTH} characters."
            raise InputError.at(name, line, message)
        count = float(amount.replace(",", "")) if _NUMBER.fullmatch(amount) else -1.0
        if not (0 <= count <= MAX_COUNT and count.is_integer()):
            message = (
                f"the count {amount!r} is no whole number up to {MAX_COUNT:,}. Use digits only."
            )
            raise InputError.at(name, line, message)
        if count:
            yield line, (noun, particle, verb, int(count))


def read_counted(
    header: Sequence[str], rows: Iterable[tuple[int, list[str]]], name: str
) -> Iterator[tuple[int, Counted]]:
    """The blocks of a table of counts. Without a count column, each row counts once."""
    counted = _counted_rows(header, rows, name)
    digest = blake2b()
    while block := list(islice(counted, _BLOCK_ROWS)):
        values = [row for _line, row in block]
        digest.update(repr(values).encode())
        yield block[0][0], Counted(values, digest.digest())


def _tree(tokens: Sequence[list[str]], name: str, line: int) -> Tree:
    if [token[0] for token in tokens] != [str(number + 1) for number in range(len(tokens))]:
        message = "the IDs do not run 1, 2, 3. Leave an empty line after each sentence."
        raise InputError.at(name, line, message)
    heads = [int(token[6]) - 1 for token in tokens]
    forms = [token[1] for token in tokens]
    if max(heads) >= len(tokens):
        raise InputError.at(name, line, "a HEAD lies outside its sentence. Parse the text again.")
    if sum(map(len, forms)) > MAX_TREE_LENGTH:
        message = f"the sentence has over {MAX_TREE_LENGTH:,} characters. Split it."
        raise InputError.at(name, line, message)
    for position, token in enumerate(tokens[:-1]):
        between_latin = (forms[position][-1:] + forms[position + 1][:1]).isascii()
        if between_latin and "SpaceAfter=No" not in token[9]:
            forms[position] += " "
    return Tree.of(forms, heads)


def read_conllu(lines: Iterable[str], name: str) -> Iterator[tuple[int, Tree]]:
    """Each sentence's words and heads. Tags and labels are not needed, so any tag set will do."""
    tokens: list[list[str]] = []
    start = 0
    for number, line in enumerate(chain(lines, [""]), 1):
        if not line.strip():
            if tokens:
                yield start, _tree(tokens, name, start)
            tokens = []
        elif not line.startswith("#"):
            fields = line.rstrip("\n").split("\t")
            if len(fields) >= 10 and ("-" in fields[0] or "." in fields[0]):
                continue  # a range of words, or an empty node
            if len(fields) < 10 or not fields[6].isdecimal() or len(fields[6]) > 9:
                message = (
                    "CoNLL-U has ten columns between tabs, with a number in HEAD, the seventh."
                )
                raise InputError.at(name, number, message)
            start = start if tokens else number
            tokens.append(fields)
