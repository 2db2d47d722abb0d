"""Excel sheets in which text stays text."""

import datetime
import io
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO

import xlsxwriter

from kb.errors import InputError

MAX_ROWS = 1_048_575  # Excel's, less the header
_MAX_CELL_LENGTH = 32_767


def write_sheet(
    file: BinaryIO,
    title: str,
    widths: Mapping[str, int],
    rows: Sequence[Sequence[Any]],
    choices: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """Write one sheet. `widths` names its columns; `choices` gives some a drop-down list."""
    if len(rows) > MAX_ROWS:
        raise InputError(
            f"{len(rows):,} rows do not fit in an Excel sheet, which holds {MAX_ROWS:,}. "
            "Choose fewer, or another format."
        )
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        # With a fixed date, the same rows give the same bytes.
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})
        sheet = book.add_worksheet(title)
        # Under the Text format, Excel leaves 007 and =A alone even when they are typed in.
        text = book.add_format({"num_format": "@"})
        number = book.add_format({"num_format": "0.000"})
        bold = book.add_format({"bold": True, "bottom": 1})
        for column, (name, width) in enumerate(widths.items()):
            sheet.set_column(column, column, width, text)
            sheet.write_string(0, column, name, bold)
            if choices and name in choices:
                rule = {"validate": "list", "source": list(choices[name]), "error_type": "warning"}
                sheet.data_validation(1, column, max(len(rows), 1), column, rule)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), len(widths) - 1)
        for row, values in enumerate(rows, 1):
            for column, value in enumerate(values):
                if isinstance(value, int | float):
                    sheet.write_number(row, column, value, number)
                elif value and value.startswith("<r>"):  # XlsxWriter would take it for markup
                    sheet.write_rich_string(row, column, value[:1], value[1:2], value[2:], text)
                elif value:
                    sheet.write_string(row, column, value[:_MAX_CELL_LENGTH], text)
    file.write(data.getvalue())
