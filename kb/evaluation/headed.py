"""Read named columns from a table of any kind that `load pairs` reads."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from kb.loaders import files
from kb.loaders.pairs import headers
from kb.loaders.pairs.grid import Grid
from kb.loaders.pairs.options import TableOptions
from kb.loaders.pairs.tables import choose_grid, read_grids


def read_columns(
    path: Path | str, names: Sequence[str], encoding: str | None = None
) -> Iterator[tuple[int, list[str]]]:
    """Each row's line, and its normalised cells under these headers. None may be empty."""

    def header_row(grid: Grid) -> int | None:
        return headers.find_header(grid, None, lambda header: all(map(header.has, names)))

    with files.open_bytes(path) as stream:
        grids = read_grids(path, stream, TableOptions(encoding=encoding))
    grid = choose_grid(grids, files.label(path), lambda sheet: header_row(sheet) is not None)
    if (row := header_row(grid)) is None:
        raise grid.error(f"it needs a header row that names the columns {', '.join(names)}.", 0)
    header, body = headers.split_at(grid, row)
    columns = [body.column(header.position(grid, name, name)) for name in names]
    for number, cells in enumerate(zip(*columns, strict=True)):
        if not all(cells):
            empty = names[cells.index("")]
            raise body.error(f"the column {empty} is empty. Fill it in or remove the row.", number)
        yield body.lines[number], list(cells)
