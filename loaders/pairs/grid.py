"""A table of text, whatever file it came from."""

from dataclasses import dataclass, field, replace
from typing import Self

from kb.loaders.errors import InputError
from kb.loaders.names import normalise


@dataclass(frozen=True)
class Grid:
    """The rows that are not blank, as they were written, and the line of each."""

    file: str
    form: str  # for the summary: "tab-separated", "sheet 商品"
    rows: list[list[str]]
    lines: list[int]
    separator: str = ""
    keyed: bool = False  # the first row holds the keys of JSON objects
    # The text of cells in which a spreadsheet holds a date or an error in place of what was typed.
    mangled: frozenset[str] = field(default_factory=frozenset)

    def cells(self, row: int) -> list[str]:
        """One row, normalised."""
        return [normalise(cell) for cell in self.rows[row]]

    def column(self, position: int | None) -> list[str]:
        """One column, normalised. Short rows, and a position of None, give empty cells."""
        if position is None:
            return [""] * len(self.rows)
        return [normalise(row[position]) if position < len(row) else "" for row in self.rows]

    def filled_columns(self) -> list[int]:
        """The positions of the columns that hold anything."""
        return sorted({n for row in self.rows for n, cell in enumerate(row) if cell.strip()})

    def text(self, row: int) -> str:
        """One row for a report."""
        return (self.separator or "\t").join(self.rows[row]).strip()

    def part(self, start: int, stop: int | None = None) -> Self:
        return replace(self, rows=self.rows[start:stop], lines=self.lines[start:stop])

    def error(self, message: str, row: int | None = None) -> InputError:
        return InputError.at(self.file, None if row is None else self.lines[row], message)
