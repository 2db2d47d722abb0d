"""Read a list of terms."""

from dataclasses import replace
from pathlib import Path

from kb.loaders import files
from kb.loaders.pairs import headers, limits
from kb.loaders.pairs.collector import flaw
from kb.loaders.pairs.grid import Grid
from kb.loaders.pairs.headers import Header
from kb.loaders.pairs.options import TermOptions
from kb.loaders.pairs.tables import choose_grid, read_grids

__all__ = ["TermOptions", "read_terms"]

_TOTALS = ("total", "合計", "総計")  # the last row under a column of counts


def read_terms(path: Path | str, options: TermOptions | None = None) -> list[str]:
    """The different terms of a file, or of standard input for `-`, normalised and in order.

    They come from the column headed `term`, `name`, `用語` or the like, or else from the first.
    """
    options = options or TermOptions()
    with files.open_bytes(path) as stream:
        grids = read_grids(path, stream, options)
    unplaced = replace(options, header_line=None)
    grid = choose_grid(grids, files.label(path), lambda g: _header_row(g, unplaced) is not None)
    header, body = headers.split_at(grid, _header_row(grid, options))
    if options.column is not None:
        column = header.position(grid, options.column, "--column")
    elif (found := _term_column(header)) is not None:
        column = found
    else:
        if body.separator in (",", ";") and not options.separator and files.suffix(path) != ".csv":
            body = _whole_lines(body, header)
        column = _only_choice(header, body)
    names = body.column(column)
    if names and names[-1].lower() in _TOTALS and any(map(str.isdecimal, body.cells(-1))):
        names.pop()
    for row, name in enumerate(names):
        limits.require_term(grid.file, body.lines[row], name)
        if reason := flaw(name, grid.mangled):
            raise body.error(f"{reason}: {name!r}. Mend or remove it.", row)
    return list(dict.fromkeys(filter(None, names)))


def _term_column(header: Header) -> int | None:
    return next((n for n in map(header.find, ("name", "hyponym")) if n is not None), None)


def _header_row(grid: Grid, options: TermOptions) -> int | None:
    if options.column is not None and not headers.is_number(options.column):
        return headers.find_header(grid, options.header_line, lambda h: h.has(str(options.column)))

    def fits(header: Header) -> bool:
        return _term_column(header) is not None or headers.known_count(header.names) >= 2

    row = headers.find_header(grid, options.header_line, fits)
    if not row or options.header_line is not None:
        return row
    # Further down, 名前 is a term like any other, unless all that is above it stands apart.
    cells = list(filter(None, grid.cells(row)))
    widest_above = max(sum(map(bool, grid.cells(above))) for above in range(row))
    after_title = row <= 3 and grid.lines[row] > grid.lines[row - 1] + 1
    under_title = row == 1 and headers.key(cells[0]) in ("term", "terms", "hyponym", "下位語")
    in_table = len(cells) > widest_above or headers.known_count(cells) >= 2
    return row if after_title or under_title or in_table else None


def _whole_lines(body: Grid, header: Header) -> Grid:
    """In a plain list, `a,b` is one term."""
    if header.names:
        return body
    if len(body.rows) >= 3 and all(len(row) > 1 for row in body.rows):
        raise body.error(
            f"every line holds {body.separator!r}. Give --separator none if each line is one "
            f"term, or --separator {body.form.partition('-')[0]} if it has columns."
        )
    return replace(body, rows=[[body.separator.join(row)] for row in body.rows])


def _only_choice(header: Header, body: Grid) -> int:
    filled = body.filled_columns()
    if len(filled) > 1:
        numbered = all(cell.isdecimal() for cell in body.column(filled[0]))
        if header.names or numbered:
            raise body.error("it is not clear which column holds the terms. Give --column.")
    return filled[0] if filled else 0
