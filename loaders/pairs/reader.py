"""Read a pair file, whatever its form."""

import math
import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from kb.loaders import files
from kb.loaders.errors import InputError
from kb.loaders.memory import collector_paused
from kb.loaders.names import normalise
from kb.loaders.pairs import headers, layouts, trees
from kb.loaders.pairs.answers import Choice, choice_of
from kb.loaders.pairs.collector import Collector
from kb.loaders.pairs.grid import Grid
from kb.loaders.pairs.headers import Header
from kb.loaders.pairs.layouts import IdColumns, Layout, PairColumns, PathColumns
from kb.loaders.pairs.options import PairOptions, Underscores
from kb.loaders.pairs.tables import choose_grid, read_grids
from kb.loaders.rows import Pair, PairSet

__all__ = ["PairOptions", "read_pairs"]

_XML = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!--|!DOCTYPE|rdf:RDF)")
_RDF_NAMESPACE = b"http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_TURTLE = re.compile(
    rb"(\xef\xbb\xbf)?(\s|#[^\n]*+)*+(@?(prefix\s+\S*:|base)\s*<|<\w+:[^>\s]*>\s+(<|a\s))",
    re.IGNORECASE,
)


def read_pairs(path: Path | str, options: PairOptions | None = None) -> PairSet:
    """The pairs of a file, or of standard input for `-`, with what was set aside and why.

    Takes delimited text, workbooks, JSON and SKOS. Raises InputError if the file is
    damaged, past a limit or could be read in two ways.
    """
    options = options or PairOptions()
    if not normalise(options.path_separator):
        raise InputError("--path-separator is blank. Give the mark between levels, such as > or /.")
    options = replace(options, path_separator=normalise(options.path_separator))
    file = files.label(path)
    with files.open_bytes(path) as stream:
        if syntax := _rdf_syntax(files.suffix(path), stream.peek(1)):
            from kb.loaders.pairs.skos import read_skos

            collector = Collector(file)
            read_skos(stream.read(), syntax, options.language, collector)
            return collector.result
        with collector_paused():
            grids = read_grids(path, stream, options)
    # No error: NICT's tool leaves an empty file for a method that found nothing.
    if not any(grid.rows for grid in grids):
        return PairSet(notes=["the file is empty"])
    grid = choose_grid(
        grids,
        file,
        lambda sheet: layouts.header_row(sheet, replace(options, header_line=None)) is not None,
        lambda sheet: len(sheet.filled_columns()) >= 2,
    )
    return _read_grid(grid, options)


def _rdf_syntax(suffix: str, start: bytes) -> str | None:
    if _XML.match(start) and _RDF_NAMESPACE in start:
        return "xml"
    return "turtle" if suffix in (".ttl", ".nt") or _TURTLE.match(start) else None


@collector_paused()
def _read_grid(grid: Grid, options: PairOptions) -> PairSet:
    collector = Collector(grid.file, grid.mangled)
    row = layouts.header_row(grid, options)
    header, body = headers.split_at(grid, row)
    if header.has("decision") and header.has("other hypernym") and not options.hypernym_column:
        raise grid.error(
            "it is a review sheet, whose undecided rows would pass for true. "
            "Apply it with `kb review --from-sheet`, or give --hypernym-column to load it as pairs."
        )
    layout = layouts.find_layout(header, body, options)
    collector.note(
        f"{grid.form}, {'' if header.names else 'no header, '}{_describe(layout, header)}"
    )
    for above in range(row or 0):
        if sum(map(bool, grid.cells(above))) >= 2:
            collector.set_aside(grid.lines[above], "above the header", grid.text(above))
    if header.names:
        body = _without_misfits(header, body, collector)
    nict = isinstance(layout, PairColumns) and layout.nict
    body = _with_spaces(body, options.underscores, nict, collector)
    match layout:
        case PairColumns(chains=True):
            _read_chains(body, collector)
        case PairColumns():
            _read_columns(header, body, layout, collector)
            guessed = not (header.names or options.hypernym_column or options.hyponym_column)
            if guessed and layouts.looks_reversed(body, layout.hypernym, layout.hyponym):
                collector.note(
                    "there are far more hypernyms than hyponyms: if the hyponym comes first, "
                    f"give --hyponym-column {layout.hypernym + 1}"
                )
        case PathColumns():
            trees.read_paths(body, layout, options.path_separator, collector)
        case IdColumns():
            trees.read_ids(body, layout, collector)
    collector.result.set_aside.sort(key=lambda aside: aside.line)
    return collector.result


def _describe(layout: Layout, header: Header) -> str:
    roles: dict[str, int | None]
    match layout:
        case PairColumns(chains=True):
            return "each cell a kind of the one before"
        case PairColumns():
            roles = {"hypernym": layout.hypernym, "hyponym": layout.hyponym, "score": layout.score}
        case PathColumns():
            roles = {f"level {n}": level for n, (level, _) in enumerate(layout.levels, 1)}
            roles |= {"path": layout.path, "lowest level": layout.name, "ID": layout.id}
        case IdColumns():
            roles = {"ID": layout.id, "parent's ID": layout.parent_id, "name": layout.name}
    return ", ".join(
        f"{role} in {header.describe(n)}" for role, n in roles.items() if n is not None
    )


def _without_misfits(header: Header, body: Grid, collector: Collector) -> Grid:
    """Drop the headers of files that were joined, and rows that an unquoted comma has shifted."""
    width = len(header.names)
    misfits = {}
    if body.separator in (",", ";"):
        wide = [
            n
            for n, row in enumerate(body.rows)
            if len(row) > width and "".join(row[width:]).strip()
        ]
        if 2 * len(wide) <= len(body.rows):  # or else it is a column without a name
            reason = f"more cells than the header; quote a term that holds {body.separator!r}"
            misfits = dict.fromkeys(wide, reason)
    last = header.names[-1]
    for n, row in enumerate(body.rows):
        if len(row) == width and row[-1].strip() == last and body.cells(n) == header.names:
            misfits[n] = "repeats the header"
    if not misfits:
        return body
    for n, reason in misfits.items():
        collector.set_aside(body.lines[n], reason, body.text(n))
    kept = [n for n in range(len(body.rows)) if n not in misfits]
    return replace(body, rows=[body.rows[n] for n in kept], lines=[body.lines[n] for n in kept])


def _with_spaces(body: Grid, choice: Underscores | None, nict: bool, collector: Collector) -> Grid:
    if choice is None and nict:
        # A file that has real spaces does not write _ for them.
        text = "".join(cell.strip() for row in body.rows for cell in row)
        if "_" in text and " " not in text:
            choice = Underscores.space
            collector.note("_ is read as a space, as NICT's tool writes (or --underscores keep)")
    if choice != Underscores.space:
        return body
    return replace(body, rows=[[cell.replace("_", " ") for cell in row] for row in body.rows])


def _read_columns(header: Header, body: Grid, columns: PairColumns, collector: Collector) -> None:
    cells = body.column(columns.score)
    scores = [_score(cell) if cell else None for cell in cells]
    if unread := scores.count(None) - cells.count(""):
        collector.note(f"{unread:,} scores are no numbers; their pairs are read without one")
    statuses = body.column(header.find("status"))
    if unreviewed := statuses.count("acquired"):
        collector.note(f"{unreviewed:,} rows are marked as acquired, and load for review")
    refusals = {s for s in set(statuses) if choice_of(s) in (Choice.reject, Choice.not_a_term)}
    hyponyms, hypernyms = body.column(columns.hyponym), body.column(columns.hypernym)
    senses = body.column(header.find("sense"))
    rows = zip(hyponyms, hypernyms, scores, senses, statuses, body.lines, strict=True)
    for row, (hyponym, hypernym, score, sense, status, line) in enumerate(rows):
        if status in refusals:
            collector.set_aside(line, "marked as rejected", body.text(row))
            continue
        for one in sense.split("; "):  # as an export joins them
            if reason := collector.add(pair := Pair(hyponym, hypernym, score, "", one, "", line)):
                collector.set_aside(line, reason, body.text(row))
                break
            if status == "acquired":
                collector.result.unreviewed.add(pair)


def _read_chains(body: Grid, collector: Collector) -> None:
    for row, line in enumerate(body.lines):
        names = [cell for cell in body.cells(row) if cell]
        if len(names) > 2 and _score(names[-1]) is not None and "." in names[-1]:
            names.pop()
        if len(names) < 2:
            collector.set_aside(line, "no hyponym", body.text(row))
        for hypernym, hyponym in pairwise(names):
            # Chains share their upper links, which is no fault.
            if len(names) > 2 and collector.has(hyponym, hypernym):
                continue
            if reason := collector.add(Pair(hyponym, hypernym, line=line)):
                collector.set_aside(line, reason, body.text(row))


def _score(cell: str) -> float | None:
    try:
        score = float(cell.replace(",", ".").removesuffix("%"))
    except ValueError:
        return None
    return (score / 100 if cell.endswith("%") else score) if math.isfinite(score) else None
