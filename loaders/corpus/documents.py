"""The documents of corpus files, one at a time and in bounded memory."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple, TextIO

from kb.loaders.corpus.options import TextOptions
from kb.loaders.corpus.parsed import Counted, is_counted, read_conllu, read_counted
from kb.loaders.errors import InputError
from kb.loaders.files import Advance, label, open_bytes, open_text, suffix
from kb.loaders.names import normalise
from kb.loaders.text.trees import Tree
from kb.loaders.wikipedia.dump import is_dump

MAX_LINE = 100_000_000  # characters in one line or record

_JSON_LINES = (".jsonl", ".ndjson", ".json")
_TABLES = (".csv", ".tsv")
_CONLLU = (".conllu", ".conll")
SUFFIXES = (".txt", ".text", ".md", *_JSON_LINES, *_TABLES, ".parquet", *_CONLLU, ".xml")

_TEXT_COLUMNS = ("text", "本文", "テキスト", "body", "content", "sentence")
_HEADER_ROWS = 20  # a title and notes may stand above a table's header

Body = str | Tree | Counted


class Document(NamedTuple):
    line: int  # where it starts, from 1; the row of a Parquet file or the article of a dump
    body: Body


class CorpusFiles(NamedTuple):
    files: list[Path]
    skipped: list[Path]  # in the folders, but of no known kind


def corpus_files(paths: Iterable[Path | str]) -> CorpusFiles:
    """The named files, and the corpus files in and below the named folders."""
    found = CorpusFiles([], [])
    for path in map(Path, paths):
        if path.is_dir():
            for file in sorted(path.rglob("*")):
                hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
                if file.is_file() and not hidden:
                    known = suffix(file) in SUFFIXES or suffix(file).startswith(
                        ".xml-p"
                    )  # a split dump
                    (found.files if known else found.skipped).append(file)
        elif path.exists() or str(path) == "-":
            found.files.append(path)
        else:
            raise InputError.at(path, None, "there is no such file or folder. Check the path.")
    return found


def is_wikipedia(path: Path) -> bool:
    """Whether a file is a MediaWiki dump, whose articles `kb.loaders.wikipedia` reads."""
    return suffix(path).startswith(".xml") or (path.is_file() and is_dump(path))


def read_documents(path: Path, options: TextOptions, advance: Advance) -> Iterator[Document]:
    """A file's documents: lines of plain text, records, parsed sentences or blocks of counts.

    The extension tells the format, and anything unknown is plain text. `advance` is told the
    bytes that have been read.
    """
    found: Iterable[tuple[int, Body]]
    if suffix(path) == ".parquet":
        found = enumerate(_parquet_texts(path, options.text_column, advance), 1)
    else:
        found = _text_documents(path, options, advance)
    for line, body in found:
        if not isinstance(body, str) or (body := body.strip()):
            yield Document(line, body)


def _text_documents(
    path: Path, options: TextOptions, advance: Advance
) -> Iterator[tuple[int, Body]]:
    kind, column = suffix(path), options.text_column
    name = label(path)
    if kind in (".xlsx", ".xls", ".docx", ".doc", ".pdf", ".zip", ".tar", ".tgz", ".7z"):
        raise InputError.at(name, None, "this format is not read. Unpack it or save it as text.")
    with open_text(path, options.encoding, advance=advance) as file:
        lines = _lines(file, name)
        if kind in _CONLLU:
            yield from read_conllu(lines, name)
        elif kind in _TABLES:
            yield from _table_documents(lines, name, column, kind)
        elif kind in _JSON_LINES or (column and str(path) == "-"):
            yield from _json_texts(lines, name, column)
        else:
            yield from enumerate(lines, 1)


def _lines(file: TextIO, name: str) -> Iterator[str]:
    for number in count(1):
        line = file.readline(MAX_LINE + 1)
        if len(line) > MAX_LINE:
            message = f"the line has over {MAX_LINE:,} characters. Split it into several."
            raise InputError.at(name, number, message)
        if not line:
            return
        yield line


def _text_column(names: Sequence[str], wanted: str | None) -> int | None:
    if wanted in names:
        return names.index(wanted)
    folded = [normalise(name).lower() for name in names]
    choices = [normalise(wanted).lower()] if wanted else _TEXT_COLUMNS
    return next((folded.index(choice) for choice in choices if choice in folded), None)


def _no_column(names: Iterable[str], wanted: str | None) -> str:
    shown = ", ".join(repr(name[:30]) for name in islice(names, 12))
    return f"there is no column {wanted or 'text'!r} among {shown}. Name one with --text-column."


def _json_texts(lines: Iterable[str], name: str, column: str | None) -> Iterator[tuple[int, str]]:
    key = None
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            record = json.loads(line, strict=False)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            message = "this is no JSON object. JSON Lines has one whole object on each line."
            raise InputError.at(name, number, message)
        if key not in record:
            position = _text_column(list(record), column or key)
            if position is None:
                raise InputError.at(name, number, _no_column(record, column or key))
            key = list(record)[position]
        text = record[key]
        if isinstance(text, list) and all(isinstance(part, str) for part in text):
            text = "\n".join(text)
        if isinstance(text, dict | list):
            message = f"{key!r} holds no text. Name another field with --text-column."
            raise InputError.at(name, number, message)
        yield number, "" if text is None else str(text)


def _rows(lines: Iterable[str], name: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(MAX_LINE)
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    start = 1
    try:
        for row in reader:
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        message = f'the quotes do not pair up ({error}). Quote the cell and write each " as "".'
        raise InputError.at(name, start, message) from error


def _find_header(
    top: Sequence[str], delimiters: str, fits: Callable[[list[str]], bool]
) -> tuple[int, str, list[str]] | None:
    for position, line in enumerate(top):
        splits = [
            (delimiter, next(csv.reader([line[:10_000]], delimiter=delimiter), []))
            for delimiter in delimiters
        ]
        for delimiter, cells in sorted(splits, key=lambda split: -len(split[1])):
            if fits(cells):
                return position, delimiter, cells
    return None


def _table_documents(
    lines: Iterator[str], name: str, column: str | None, kind: str
) -> Iterator[tuple[int, Body]]:
    top = list(islice(lines, _HEADER_ROWS))
    if not "".join(top).strip():
        return
    delimiters = "\t,;|" if kind == ".tsv" else ",\t;|"
    header = _find_header(
        top, delimiters, lambda cells: _text_column(cells, column) is not None or is_counted(cells)
    )
    if header is None:
        first = next(csv.reader([top[0][:10_000]], delimiter=delimiters[0]), [])
        counts = " For counts, head the columns noun, particle, verb, count."
        raise InputError.at(name, 1, _no_column(first, column) + counts)
    position, delimiter, names = header
    # Blank lines stand in for the header and what is above it, to keep the line numbers.
    rows = _rows(chain(["\n"] * (position + 1), top[position + 1 :], lines), name, delimiter)
    text = _text_column(names, column)
    if text is None:
        yield from read_counted(names, rows, name)
        return
    for number, row in rows:
        if any(map(str.strip, row[len(names) :])):
            message = (
                f"there are more cells than the header's {len(names)}. Put the text in quotes."
            )
            raise InputError.at(name, number, message)
        if text < len(row) and row[text] != names[text]:
            yield number, row[text]


def _parquet_texts(path: Path, column: str | None, advance: Advance) -> Iterator[str]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        if path.suffix.lower() == ".parquet":
            file = pq.ParquetFile(path)
        else:  # Parquet is read from its end, which a compressed stream cannot do.
            with open_bytes(path) as stream:
                file = pq.ParquetFile(io.BytesIO(stream.read()))
        size, names = path.stat().st_size, file.schema_arrow.names
        position = _text_column(names, column)
        if position is None:
            raise InputError.at(path, None, _no_column(names, column))
        for batch in file.iter_batches(256, columns=[names[position]]):
            advance(size * len(batch) / file.metadata.num_rows)
            yield from batch.column(0).cast(pa.large_string()).fill_null("").to_pylist()
    except (pa.ArrowException, OSError) as error:
        message = f"its text cannot be read as Parquet ({error}). Export it again."
        raise InputError.at(path, None, message) from error
