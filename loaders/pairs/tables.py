"""Any table file as grids: delimited text, JSON or a workbook, told apart by content."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from kb.loaders import files
from kb.loaders.errors import InputError
from kb.loaders.pairs import headers, limits
from kb.loaders.pairs.delimited import read_delimited
from kb.loaders.pairs.grid import Grid
from kb.loaders.pairs.headers import Header
from kb.loaders.pairs.options import TableOptions

_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKUP = re.compile(
    r"\s*<(\?xml\s|!doctype\s|!--|(html|table)[\s>]|[\w:]+\s+xmlns)", re.IGNORECASE
)
_JSON_LINES = re.compile(r'\s*\{\s*"')
_JSON_ARRAY = re.compile(r'\s*\[\s*(\{\s*"|"|\]?\s*$)')


def read_headed(
    path: Path | str, names: Sequence[str], fix: str, encoding: str | None = None
) -> tuple[Header, Grid]:
    """The header that has all these column names, and the rows below it."""

    def header_row(grid: Grid) -> int | None:
        return headers.find_header(grid, None, lambda header: all(map(header.has, names)))

    with files.open_bytes(path) as stream:
        grids = read_grids(path, stream, TableOptions(encoding=encoding))
    grid = choose_grid(grids, files.label(path), lambda sheet: header_row(sheet) is not None)
    header, body = headers.split_at(grid, header_row(grid))
    if not all(map(header.has, names)):
        raise grid.error(
            f"it needs a header row that names the columns {', '.join(names)}. {fix}", 0
        )
    return header, body


def read_grids(path: Path | str, stream: io.BufferedReader, options: TableOptions) -> list[Grid]:
    """The grids of a file opened with `open_bytes`: one, or one for each sheet."""
    file, suffix = files.label(path), files.suffix(path)
    if stream.peek(4).startswith(_WORKBOOK_MAGIC):
        from kb.loaders.pairs.workbooks import read_workbook

        return read_workbook(file, stream.read(), options.sheet)
    with files.decoded(stream, file, options.encoding, None) as text:
        first = text.readline(limits.MAX_ROW_LENGTH + 1)
        if _MARKUP.match(first) and not options.separator:
            message = (
                "it is XML or HTML, not a table. Save it as .xlsx or CSV or, if it is a "
                "Wikipedia dump, give it to `kb load wikipedia` or `kb build --wikipedia`."
            )
            raise InputError.at(file, None, message)
        may_be_json = suffix not in (".csv", ".tsv") and not options.separator
        if may_be_json and _JSON_ARRAY.match(first) and (suffix == ".json" or "\t" not in first):
            return [_records(file, enumerate(_parse(file, 1, first + text.read()), 1))]
        lines = list(_lines(file, first, text))
    if suffix in (".jsonl", ".ndjson") or (may_be_json and _JSON_LINES.match(first)):
        records = ((n, _parse(file, n, line)) for n, line in enumerate(lines, 1) if line.strip())
        return [_records(file, records)]
    return [read_delimited(file, lines, options, is_csv=suffix == ".csv")]


def choose_grid(grids: list[Grid], file: str, *tests: Callable[[Grid], object]) -> Grid:
    """The one sheet that passes the first test that any passes."""
    filled = [grid for grid in grids if grid.rows]
    if not filled:
        raise InputError.at(file, None, "it is empty. Check the step that wrote it.")
    if len(filled) > 1:
        filled = next(filter(None, ([g for g in filled if test(g)] for test in tests)), filled)
    if len(filled) > 1:
        names = ", ".join(grid.form for grid in filled)
        raise InputError.at(file, None, f"several sheets could be meant ({names}). Give --sheet.")
    return filled[0]


def _lines(file: str, first: str, text: TextIO) -> Iterator[str]:
    rest = iter(lambda: text.readline(limits.MAX_ROW_LENGTH + 1), "")
    for number, line in enumerate(chain([first], rest), 1):
        if len(line) > limits.MAX_ROW_LENGTH:
            limits.require_row(file, number, len(line.rstrip("\n")))
        yield line


def _parse(file: str, line: int, text: str) -> Any:
    try:
        # Numbers stay as they were written: 1.10 is a term.
        return json.loads(text.rstrip(), parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        message = f"this is not JSON ({error.msg}, column {error.colno}). Mend or remove the line."
        raise InputError.at(file, line + error.lineno - 1, message) from error
    except RecursionError as error:
        raise InputError.at(file, line, "the JSON is nested too deeply. Flatten it.") from error


def _records(file: str, records: Iterable[tuple[int, Any]]) -> Grid:
    """Objects as rows under their keys. A bare string is a term; a list is no cell."""
    keys: dict[str, int] = {}
    rows, lines = [], []
    for line, record in records:
        if isinstance(record, str):
            record = {"term": record}
        if not isinstance(record, dict):
            raise InputError.at(file, line, 'expected an object, like {"hyponym": "柴犬", ...}.')
        cells = {keys.setdefault(key, len(keys)): value for key, value in record.items()}
        what = "the objects have more than {} different keys"
        limits.require(file, line, len(keys), limits.MAX_KEYS, what, "Use keys as column names.")
        rows.append([cell if isinstance(cell := cells.get(n), str) else "" for n in keys.values()])
        lines.append(line)
    if not rows:
        return Grid(file, "JSON", [], [])
    return Grid(file, "JSON", [list(keys), *rows], [0, *lines], keyed=True)
