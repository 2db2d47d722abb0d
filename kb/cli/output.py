"""Results go to standard output, messages to standard error."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any

from kb.table import Table

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Format(StrEnum):
    table = "table"
    tsv = "tsv"
    json = "json"


def choose(form: Format | None) -> Format:
    """The format that was asked for, or the one that suits standard output."""
    return form or (Format.table if sys.stdout.isatty() else Format.tsv)


def printable(text: str) -> str:
    """Spell out control characters, so that no term can steer the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def say(message: str) -> None:
    """Tell the user something that is not the result."""
    print(printable(message), file=sys.stderr, flush=True)


def show(table: Table, form: Format | None) -> None:
    """Print a result."""
    show_rows(table.columns, table.rows, form)


def show_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], form: Format | None) -> None:
    """Print rows; TSV and JSON are written as they come."""
    match choose(form):
        case Format.tsv:
            _write_tsv(columns, rows)
        case Format.json:
            _write_json(columns, rows)
        case Format.table:
            _write_table(columns, rows)


def _json(value: Any) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, default=str, allow_nan=False)
    except ValueError:  # JSON has no NaN or Infinity
        return _json(json.loads(json.dumps(value, default=str), parse_constant=lambda _: None))


def _write_tsv(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    writer.writerow(columns)
    terminal = sys.stdout.isatty()
    for row in rows:
        cells = [_json(cell) if isinstance(cell, list | dict) else cell for cell in row]
        if terminal:
            cells = [printable(cell) if isinstance(cell, str) else cell for cell in cells]
        writer.writerow(cells)


def _write_json(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    separator = "["
    for row in rows:
        print(separator, _json(dict(zip(columns, row, strict=True))), sep="\n", end="")
        separator = ","
    print("[]" if separator == "[" else "\n]")


def readable(value: Any) -> str:
    """A value as a person would like to read it."""
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, list | tuple):
        return ", ".join(map(readable, value))
    return printable(_json(value) if isinstance(value, dict) else str(value))


def _write_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        grid.add_column(Text(printable(column)), overflow="fold")
    for row in rows:
        grid.add_row(*(Text(readable(cell)) for cell in row))
    Console().print(grid)
