"""How large a pair file's parts may be. Each limit is above anything real."""

from kb.loaders.errors import InputError
from kb.loaders.names import MAX_TERM_LENGTH

MAX_ROW_LENGTH = 1_000_000  # characters in a line, or in a row that spans lines
MAX_COLUMNS = 16_384  # as many as Excel has
MAX_KEYS = 1_000  # different keys in a JSON file
MAX_LEVELS = 100  # in one path of a category tree
MAX_SHEET_CELLS = 50_000_000  # in the rectangle that a sheet spans
MAX_WORKBOOK_BYTES = 2_000_000_000  # unpacked


def require(file: str, line: int | None, size: int, limit: int, what: str, fix: str) -> None:
    """Refuse a size past its limit. `what` has a place for the limit."""
    if size > limit:
        raise InputError.at(file, line, f"{what.format(f'{limit:,}')}, which is the limit. {fix}")


def require_term(file: str, line: int | None, name: str) -> None:
    """Refuse a name that is too long to be stored."""
    fix = f"Shorten {name[:20]}…, or name the right column."
    require(file, line, len(name), MAX_TERM_LENGTH, "a term is longer than {} characters", fix)


def require_row(file: str, line: int, length: int) -> None:
    """Refuse a line or row that is too long to be one."""
    fix = "Check that this is a table, with one row a line and its quotes closed."
    require(file, line, length, MAX_ROW_LENGTH, "the row is longer than {} characters", fix)
