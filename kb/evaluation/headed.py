"""Read named columns from a table of any kind that `load pairs` reads."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from kb.loaders.pairs.tables import read_headed

# How people mark a row as right or wrong, in lower case.
VERDICTS = {
    **dict.fromkeys(("1", "y", "yes", "true", "o", "○", "◯", "〇", "はい", "正"), True),
    **dict.fromkeys(("0", "n", "no", "false", "x", "×", "✕", "いいえ", "誤"), False),
}


def read_columns(
    path: Path | str, names: Sequence[str], encoding: str | None = None
) -> Iterator[tuple[int, list[str]]]:
    """Each row's line, and its normalised cells under these headers. None may be empty."""
    header, body = read_headed(path, names, "Add one above the rows.", encoding)
    columns = [body.column(header.position(body, name, name)) for name in names]
    for number, cells in enumerate(zip(*columns, strict=True)):
        if not all(cells):
            empty = names[cells.index("")]
            raise body.error(f"the column {empty} is empty. Fill it in or remove the row.", number)
        yield body.lines[number], list(cells)
