"""Text with tabs, commas or semicolons between its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from kb.loaders.errors import InputError
from kb.loaders.pairs import headers, limits
from kb.loaders.pairs.grid import Grid
from kb.loaders.pairs.options import Quotes, Separator, TableOptions

_CHARACTERS = {Separator.tab: "\t", Separator.comma: ",", Separator.semicolon: ";"}
_SAMPLE_LINES = 200
_EXCEL_HINT = re.compile(r'"?sep=([\t,;])"?\s*$', re.IGNORECASE)
_COMMENT = re.compile(r"# |```\w*\s*$")
_OPENS_WITH_QUOTE = re.compile(r'(?<![^\t\n])"((?:[^"]++|"")*+)("(?![^\t\n]))?')
_ALL_QUOTED = re.compile(r'(?:(?:"(?:[^"]|"")*+"|[-+.\d]*+)(?:\t|$))++')


def read_delimited(file: str, lines: list[str], options: TableOptions, *, is_csv: bool) -> Grid:
    """Cut lines into cells. Blank rows and `# comments` are left out."""
    separator = options.separator
    if lines and (hint := _EXCEL_HINT.match(lines[0])):
        lines[0] = "\n"
        separator = separator or next(s for s, mark in _CHARACTERS.items() if mark == hint[1])
    separator = separator or _find_separator(lines)
    mark = _CHARACTERS.get(Separator(separator), "")
    quotes = options.quotes or _find_quotes(lines, mark, is_csv)
    rows, numbers = [], []
    for number, row in _split(file, lines, mark, quotes):
        if len(row) > limits.MAX_COLUMNS:
            what = "the row has more than {} cells"
            limits.require(file, number, len(row), limits.MAX_COLUMNS, what, "Check its line ends.")
        if "".join(row).strip() and not (_COMMENT.match(row[0]) and not "".join(row[1:]).strip()):
            rows.append(row)
            numbers.append(number)
    return Grid(file, f"{separator}-separated" if mark else "one column", rows, numbers, mark)


def _split(
    file: str, lines: list[str], mark: str, quotes: Quotes
) -> Iterator[tuple[int, list[str]]]:
    if quotes == Quotes.literal:
        for number, line in enumerate(lines, 1):
            yield number, line.rstrip("\n").split(mark or "\n")
        return
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_ROW_LENGTH))
    # No text holds a lone surrogate, so with that as its delimiter a line is one cell.
    reader = csv.reader(lines, delimiter=mark or "\ud800", skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            if reader.line_num > start:
                limits.require_row(file, start, sum(map(len, row)))
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        message = (
            f"a quoted cell does not end where it should ({error}). Close the quote, or give "
            "--quotes literal if quotes are part of the terms."
        )
        raise InputError.at(file, start, message) from error


def _find_separator(lines: list[str]) -> Separator:
    """The separator that reveals a header, or else the one that cuts most lines."""
    sample = [line for line in lines[:_SAMPLE_LINES] if line.strip() and not _COMMENT.match(line)]
    bare = [re.sub(r'"[^"\t]*"', lambda m: re.sub('[",;]', "", m[0]), line) for line in sample]
    for line in bare[: headers.SEARCHED_ROWS]:
        for separator, mark in _CHARACTERS.items():
            if mark in line and headers.known_count(line.split(mark)) >= 2:
                return separator
    if bare and headers.known_count([bare[0]]) and not any("\t" in line for line in bare):
        return Separator.none
    widths = {s: Counter(line.count(mark) for line in bare) for s, mark in _CHARACTERS.items()}
    cut = {separator: len(bare) - counts[0] for separator, counts in widths.items()}
    # Terms hold commas, but never tabs.
    if cut[Separator.tab] and 2 * cut[Separator.tab] >= max(cut.values()):
        return Separator.tab
    best = max(cut, key=lambda s: (cut[s], -len(widths[s])))
    commas_in_paths = widths[best][0] and 2 * sum(" > " in line for line in bare) > len(bare)
    return (
        best if cut[best] and 2 * cut[best] >= len(bare) and not commas_in_paths else Separator.none
    )


def _find_quotes(lines: list[str], mark: str, is_csv: bool) -> Quotes:
    """Between tabs, quotes are syntax only if a CSV writer could have put every one there."""
    if not any('"' in line for line in lines):
        return Quotes.literal
    if mark in (",", ";") or (is_csv and not mark):
        return Quotes.csv
    needless = False
    for match in _OPENS_WITH_QUOTE.finditer("".join(lines)):
        if not match[2] or ("\n" in match[1] and "\t" in match[1]):
            return Quotes.literal
        needless = needless or not re.search('[",\t\n]', match[1])
    if not needless:
        return Quotes.csv
    full = [line for line in lines[:_SAMPLE_LINES] if line.strip() and not _COMMENT.match(line)]
    quoted = sum(bool(_ALL_QUOTED.fullmatch(line.rstrip("\n"))) for line in full if '"' in line)
    return Quotes.csv if quoted > max(0.8 * len(full), not mark) else Quotes.literal
