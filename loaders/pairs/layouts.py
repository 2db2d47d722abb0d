"""Which columns of a grid mean what. What could be read two ways is refused."""

import re
from dataclasses import dataclass, field, replace

from kb.loaders.errors import InputError
from kb.loaders.names import normalise
from kb.loaders.pairs import headers
from kb.loaders.pairs.grid import Grid
from kb.loaders.pairs.headers import Header
from kb.loaders.pairs.options import PairOptions

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?")
_SAMPLE_ROWS = 5000
_PREAMBLE_ROWS = 4  # of export details or group names, right above a header
_AS_PAIRS = "--hypernym-column and --hyponym-column"


@dataclass(frozen=True)
class PairColumns:
    hypernym: int
    hyponym: int
    score: int | None = None
    nict: bool = False  # the output of NICT's extractor, which writes _ for a space
    chains: bool = False  # its `_expand` file: each cell is a kind of the one before


@dataclass(frozen=True)
class PathColumns:
    """Each row is a way down a tree: in one cell, or with a column for each level."""

    path: int | None = None
    levels: list[tuple[int, int | None]] = field(default_factory=list)  # (name, its ID)
    name: int | None = None  # one more level below
    id: int | None = None  # of the lowest level


@dataclass(frozen=True)
class IdColumns:
    id: int
    parent_id: int
    name: int


Layout = PairColumns | PathColumns | IdColumns


def _named_columns(options: PairOptions) -> dict[str, str | int]:
    roles = ("hypernym", "hyponym", "score", "path", "id", "parent_id", "name")
    named = {role: getattr(options, f"{role}_column") for role in roles}
    return {role: column for role, column in named.items() if column is not None}


def _level_names(options: PairOptions) -> list[str]:
    return [name.strip() for name in normalise(options.level_columns or "").split(",") if name]


def _first(*positions: int | None) -> int | None:
    return next((position for position in positions if position is not None), None)


def header_row(grid: Grid, options: PairOptions) -> int | None:
    """The index of the row that names the columns."""
    given = [*_named_columns(options).values(), *_level_names(options)]
    wanted = [str(column) for column in given if not headers.is_number(column)]

    def fits(header: Header) -> bool:
        if wanted:
            return all(map(header.has, wanted))
        has = {r for r in ("hypernym", "hyponym", "name", "category") if header.find(r) is not None}
        return len(has) >= 2 or len(header.levels()) >= 2 or header.find("parent_id") is not None

    row = headers.find_header(grid, options.header_line, fits)
    if options.header_line is not None:
        return row
    if row is None:
        return None if wanted else _partly_known_header(grid, options)
    if _could_be_a_pair(grid, row):
        raise grid.error(
            f"{grid.text(row)} could be the header or a pair. "
            f"Give --header-line {grid.lines[row]}, or --header-line 0 if there is no header.",
            row,
        )
    return row


def _could_be_a_pair(grid: Grid, row: int) -> bool:
    """Whether a row of column names goes on from rows of pairs, as 親, 子 might."""
    run = 0
    while (
        run < row
        and grid.lines[row - run - 1] + run + 1 == grid.lines[row]
        and sum(map(bool, grid.cells(row - run - 1))) >= 2
    ):
        run += 1
    plain = all(map(headers.is_plain_word, filter(None, grid.cells(row))))
    return run > (0 if plain else _PREAMBLE_ROWS)


def _partly_known_header(grid: Grid, options: PairOptions) -> int | None:
    """The first row of the table proper, if one of its cells can only be a column's name."""
    for row in range(min(len(grid.rows), headers.SEARCHED_ROWS)):
        cells = [cell for cell in grid.cells(row) if cell]
        if any(options.path_separator in cell for cell in cells):
            return None
        header = Header([cell for cell in cells if not headers.is_plain_word(cell)])
        if len(cells) >= 2:
            telling = _first(header.find("hypernym"), header.find("hyponym"), header.find("path"))
            below = grid.part(row + 1, _SAMPLE_ROWS)
            heads_paths = headers.known_count(cells) and _path_column(below, options) is not None
            known = telling is not None or heads_paths or headers.known_count(header.names) >= 2
            return row if known else None
        if header.find("path") is not None or headers.key("".join(cells)) in (
            "category",
            "カテゴリ",
        ):
            return row
    return None


def find_layout(header: Header, body: Grid, options: PairOptions) -> Layout:
    """The layout that the options name, or else the one that the header or the cells show."""
    given = {
        role: header.position(body, column, f"--{role.replace('_', '-')}-column")
        for role, column in _named_columns(options).items()
    }
    levels = [header.position(body, name, "--level-columns") for name in _level_names(options)]
    used = [*given.values(), *levels]
    if len(set(used)) < len(used):
        raise body.error("two options name the same column. Give each its own.")
    as_pairs = "hypernym" in given or "hyponym" in given
    if as_pairs + ("path" in given) + ("parent_id" in given) + bool(levels) > 1:
        raise InputError(
            f"{_AS_PAIRS}, --path-column, --level-columns and --parent-id-column "
            "describe different layouts. Give the options of one."
        )
    sample = body.part(0, _SAMPLE_ROWS)
    layout: Layout
    if as_pairs:
        layout = _pair_columns(header, sample, given)
    elif "parent_id" in given:
        layout = _id_columns(header, sample, given, given["parent_id"])
    elif levels or "path" in given:
        ids = dict(header.levels())
        leaf_id = _first(given.get("id"), header.find("id"))
        steps = [(level, ids.get(level)) for level in levels]
        layout = PathColumns(given.get("path"), steps, given.get("name"), leaf_id)
    elif header.names:
        layout = _by_header(header, sample, given, options)
    else:
        layout = _by_cells(body, sample, options)
    if isinstance(layout, PairColumns) and "score" in given:
        return replace(layout, score=given["score"])
    return layout


def _pair_columns(header: Header, sample: Grid, given: dict[str, int]) -> PairColumns:
    def find(role: str, *alike: str) -> int | None:
        found = (header.find(name) for name in (role, *alike))
        return _first(given.get(role), *(n for n in found if n not in given.values()))

    hypernym, hyponym = find("hypernym", "category"), find("hyponym", "name", "category")
    if hyponym == hypernym:
        hyponym = None
    if hypernym is None or hyponym is None:
        others = [n for n in _text_columns(sample) if n not in (hypernym, hyponym)]
        if not header.names and {hypernym, hyponym} & {0, 1}:
            others = [1 if 0 in (hypernym, hyponym) else 0]
        if hypernym is None and hyponym is None and len(others) == 2:
            hypernym = others.pop(0)
        if len(others) != 1 or (hypernym is None and hyponym is None):
            names = ", ".join(filter(None, header.names[:20]))
            raise sample.error(
                f"it is not clear which columns hold the pairs{f' ({names})' if names else ''}. "
                f"Give {_AS_PAIRS}."
            )
        hypernym, hyponym = (others[0] if n is None else n for n in (hypernym, hyponym))
    return PairColumns(hypernym, hyponym, header.find("score"))


def _id_columns(header: Header, sample: Grid, given: dict[str, int], parent: int) -> IdColumns:
    own = _first(given.get("id"), header.find("id"))
    name = _first(given.get("name"), *map(header.find, ("name", "category", "hyponym")))
    if own is None or name is None:
        raise sample.error("it has parent IDs. Give --id-column and --name-column as well.")
    return IdColumns(own, parent, name)


def _by_header(header: Header, sample: Grid, given: dict[str, int], options: PairOptions) -> Layout:
    hypernym, hyponym = header.find("hypernym"), header.find("hyponym")
    own_id = _first(given.get("id"), header.find("id"))
    name = _first(given.get("name"), header.find("name"))
    levels = header.levels()
    if hypernym is not None and hyponym is not None:
        if len(levels) >= 2:
            raise sample.error(
                f"it has both pairs and levels. Give {_AS_PAIRS}, or --level-columns."
            )
        keys = [headers.key(cell) for cell in header.names]
        if keys.count(keys[hypernym]) > 1 or keys.count(keys[hyponym]) > 1:
            raise sample.error(f"two columns have the same name. Give {_AS_PAIRS} as numbers.")
        return PairColumns(hypernym, hyponym, header.find("score"))
    if (parent := header.find("parent_id")) is not None:
        return _id_columns(header, sample, given, parent)
    if len(levels) >= 2:
        return PathColumns(None, levels, name, own_id)
    if (path := _first(_path_column(sample, options), header.find("path"))) is not None:
        if not any(options.path_separator in cell for cell in sample.column(path)) and sample.rows:
            raise sample.error(
                f"no path in {header.describe(path)} holds {options.path_separator}. "
                "Give --path-separator."
            )
        return PathColumns(path, [], _first(name, hyponym), own_id)
    columns = _pair_columns(header, sample, {})
    if hypernym is not None and own_id is not None:
        parents = set(sample.column(hypernym)) - {""}
        as_ids = len(parents & set(sample.column(own_id)))
        as_names = len(parents & set(sample.column(columns.hyponym)))
        if as_ids and as_names:
            raise sample.error(
                f"{header.describe(hypernym)} could hold IDs or names. "
                "Give it as --parent-id-column or as --hypernym-column."
            )
        if as_ids:
            return IdColumns(own_id, hypernym, columns.hyponym)
    return columns


def _by_cells(body: Grid, sample: Grid, options: PairOptions) -> Layout:
    filled, texts = sample.filled_columns(), _text_columns(sample)
    if (path := _path_column(sample, options)) is not None:
        others = [n for n in filled if n != path]
        if len(others) > 1 or set(others) & set(texts):
            raise body.error(
                f"column {path + 1} holds paths, and no header says what the others hold. Give "
                f"--path-column {path + 1} (with --name-column or --id-column), or {_AS_PAIRS}."
            )
        return PathColumns(path, id=others[0] if others else None)
    if len(filled) < 2:
        raise body.error(
            "it has one column, and a pair needs two. Put a tab or a comma between hypernym and "
            "hyponym, or give --separator, or --path-separator for paths."
        )
    first, second, *rest = filled
    if _is_expanded(body):
        return PairColumns(first, second, nict=True, chains=True)
    if second > first + 1 and second not in texts:
        raise body.error(f"column {first + 2}, for the hyponyms, is blank. Give {_AS_PAIRS}.")
    if not rest:
        return PairColumns(first, second)
    if rest[0] not in texts:
        return PairColumns(first, second, rest[0], nict=body.separator == "\t")
    third = [cell for cell in sample.column(rest[0]) if cell]
    # A level's names are mostly different ones; remarks such as "checked" repeat.
    if (
        2 * len(set(third)) > len(third)
        or first not in texts
        or looks_reversed(body, first, second)
    ):
        raise body.error(
            f"it has no header, and its {len(filled)} columns could be read in several ways. "
            f"For pairs give --hypernym-column and --hyponym-column ({first + 1} and {second + 1}, "
            f"or {second + 1} and {first + 1}); for a tree, --level-columns "
            f"{','.join(str(n + 1) for n in filled[:6])}, or --id-column, --parent-id-column and "
            "--name-column."
        )
    return PairColumns(first, second)


def looks_reversed(body: Grid, hypernym: int, hyponym: int) -> bool:
    """A taxonomy has fewer hypernyms than hyponyms."""
    sample = replace(body, rows=body.rows[:: 1 + len(body.rows) // _SAMPLE_ROWS])
    return len(set(sample.column(hypernym))) > 20 + 2 * len(set(sample.column(hyponym)))


def _is_expanded(body: Grid) -> bool:
    """NICT's lines 料理, [発酵食品]の料理, チーズの料理, パン, among plain pairs."""
    if body.separator != "\t":
        return False
    return "_expand" in body.file.rpartition("/")[2] or any(
        len(row) == 4 and row[1].startswith("[") and row[1].endswith(f"]の{row[0]}")
        for row in body.rows
    )


def _text_columns(sample: Grid) -> list[int]:
    """The columns in which at least a fifth of the cells are no numbers."""
    counts: dict[int, list[int]] = {}
    for row in sample.rows:
        for position, cell in enumerate(row):
            if cell := cell.strip():
                counts.setdefault(position, [0, 0])[bool(_NUMBER.fullmatch(cell[:50]))] += 1
    return sorted(position for position, (words, numbers) in counts.items() if 4 * words >= numbers)


def _path_column(sample: Grid, options: PairOptions) -> int | None:
    """The first column in which paths are the rule. A tree's top level has no separator."""
    counts: dict[int, list[int]] = {}
    for row in range(min(len(sample.rows), 500)):
        for position, cell in enumerate(sample.cells(row)):
            if cell:
                counts.setdefault(position, [0, 0])[options.path_separator in cell[1:-1]] += 1
    found = [
        n for n, (plain, paths) in counts.items() if paths and (paths >= plain or len(counts) == 1)
    ]
    return min(found, default=None)
