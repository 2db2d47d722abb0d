import pytest
import xlsxwriter


@pytest.fixture
def saved(tmp_path):
    """Save text, or a workbook given as {sheet: rows}."""

    def saved(content, name="file.txt", encoding="utf-8"):
        path = tmp_path / name
        if isinstance(content, str):
            path.write_bytes(content.encode(encoding))
            return path
        settings = {"strings_to_formulas": False, "default_date_format": "m/d"}
        with xlsxwriter.Workbook(path, settings) as book:
            for title, rows in content.items():
                sheet = book.add_worksheet(title)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return path

    return saved
