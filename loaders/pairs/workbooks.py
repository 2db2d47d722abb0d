"""Excel and OpenDocument workbooks."""

import datetime
import io
import re
import zipfile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from kb.loaders.errors import InputError
from kb.loaders.pairs import limits
from kb.loaders.pairs.grid import Grid

_SPAN = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')


def read_workbook(file: str, data: bytes, sheet: str | None) -> list[Grid]:
    """The named sheet, or else every visible one."""
    try:
        _check_size(file, data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            if sheet is not None and sheet not in book.sheet_names:
                message = f"it has no sheet {sheet}. Give --sheet one of: "
                raise InputError.at(file, None, message + ", ".join(book.sheet_names))
            visible = [
                about.name
                for about in book.sheets_metadata
                if about.visible == SheetVisibleEnum.Visible
                and about.typ == SheetTypeEnum.WorkSheet
            ]
            merges = b"opendocument" not in data[:100]  # calamine reads none from those
            return [
                _grid(file, book.get_sheet_by_name(name, load_merged_cells=merges))
                for name in ([sheet] if sheet else visible)
            ]
    except (CalamineError, zipfile.BadZipFile) as error:
        message = f"it cannot be read as a workbook ({error}). Save it as .xlsx, with no password."
        raise InputError.at(file, None, message) from error


def _check_size(file: str, data: bytes) -> None:
    """A sheet is read as a full rectangle, so one stray cell far away could exhaust memory."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
        what = "the workbook unpacks to more than {} bytes"
        limits.require(file, None, size, limits.MAX_WORKBOOK_BYTES, what, "Save it as CSV.")
        for name in archive.namelist():
            with archive.open(name) as part:
                span = _SPAN.search(part.read(4096))
            if span:
                width = sum((c - 64) * 26**n for n, c in enumerate(reversed(span[1])))
                fix = f"Delete the rows and columns out to {span[1].decode()}{int(span[2])}."
                what = "a sheet spans more than {} cells"
                limits.require(file, None, width * int(span[2]), limits.MAX_SHEET_CELLS, what, fix)


def _grid(file: str, sheet: CalamineSheet) -> Grid:
    mangled = set()

    def text(value: object) -> str:
        if isinstance(value, str):
            return value
        if isinstance(value, bool):
            return str(value).upper()
        if isinstance(value, int | float):
            return f"{value:.15g}"  # as Excel shows it
        shown = value.value if isinstance(value, CellError) else str(value)
        if isinstance(value, CellError | datetime.date | datetime.time | datetime.timedelta):
            mangled.add(shown)
        return shown

    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[text(value) for value in row] for row in values]
    filled = [n for n, row in enumerate(rows) if "".join(row).strip()]
    # A cell merged downwards speaks for each row that it covers.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]
    kept, lines = [rows[n] for n in filled], [n + 1 for n in filled]
    return Grid(file, f"sheet {sheet.name}", kept, lines, mangled=frozenset(mangled))
