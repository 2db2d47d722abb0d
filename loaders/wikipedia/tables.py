"""Find the column of a table that names its rows."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from kb.loaders.wikipedia.lexicon import KIND_WORDS
from kb.loaders.wikipedia.wikitext import plain

MAX_COLUMNS = 30  # names stand near the left; the limit keeps row and column spans linear

_CELL_BREAK = re.compile(r"\n *+[|!]|\|\||!!")
_ATTRIBUTES = re.compile(r"[^|\[\n]*+\|")
_SPAN = re.compile(r"(row|col)span *+= *+[\"']?(\d{1,4})")
_NAME_HEADER = re.compile(
    r"名称|名前|氏名|人名|和名|タイトル|題名|書名|表題|(?:作品|曲|番組)名?|邦題"
)


def name_cells(table: str, heads: tuple[str, ...], guess: bool) -> list[str]:
    """The markup of each row's name: the column headed 名称 or, for a head 河川, 河川(名).

    With `guess`, a table that has no such header gives its first column of distinct links.
    """
    rows = _rows(table)
    for header in islice(rows, 1):
        titles = ["".join(plain(cell).split()) for cell in header.values()]
        for column, title in zip(header, titles, strict=True):
            if _NAME_HEADER.fullmatch(title) or title.removesuffix("名").endswith(heads):
                # A header may span a picture and a colour as well as the name.
                return max(_columns_under(list(rows), column, header), key=len)
        if titles[0] in KIND_WORDS:  # a classification, with a column for each level
            return list(chain(*_columns_under(list(rows), min(header), header)))
    if guess:
        body = list(rows)
        for column in range(MAX_COLUMNS):
            cells = [row[column] for row in body if column in row]
            links = {cell for cell in cells if cell.lstrip("' ").startswith("[[")}
            if sum(not plain(cell)[:1].isdigit() for cell in links) > 0.6 * len(body):
                return cells
    return []


def _columns_under(
    body: list[dict[int, str]], first: int, header: dict[int, str]
) -> list[list[str]]:
    end = min((column for column in header if column > first), default=first + 1)
    return [[row[column] for row in body if row.get(column)] for column in range(first, end)]


def _rows(table: str) -> Iterator[dict[int, str]]:
    """Each row's cells by the column that they start in. Rows of one wide cell are left out."""
    taken_until = [0] * MAX_COLUMNS
    for number, text in enumerate(table.split("\n|-")):
        row: dict[int, str] = {}
        column = width = 0
        for cell in _CELL_BREAK.split(text)[1:]:
            while column < MAX_COLUMNS and taken_until[column] > number:
                column += 1
            if column >= MAX_COLUMNS or (number == 0 and cell.startswith("+")):
                continue
            spans: dict[str, str] = {}
            if "|" in cell and (attributes := _ATTRIBUTES.match(cell)):
                spans, cell = dict(_SPAN.findall(attributes[0])), cell[attributes.end() :]
            row[column] = cell.strip()
            width = min(int(spans.get("col", 1)) or 1, MAX_COLUMNS - column)
            if "row" in spans:
                taken_until[column : column + width] = [number + int(spans["row"])] * width
            column += width
        if len(row) > 1 or (row and width == 1):
            yield row
