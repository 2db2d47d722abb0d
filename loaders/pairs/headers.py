"""What column names mean, and where the header is."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from kb.loaders.names import normalise
from kb.loaders.pairs.grid import Grid

SEARCHED_ROWS = 30

# Within a role, earlier words win: beside `hypernym`, `category` is just another column.
_WORDS = {
    "hypernym": "hypernym hypernyms hyperonym 上位語 上位概念 broader broaderterm parent "
    "parentname parentterm parentcategory 親カテゴリ 親カテゴリ名 親分類 superclass 上位 親",
    "hyponym": "hyponym hyponyms 下位語 下位概念 narrower narrowerterm child childname childterm "
    "childcategory 子カテゴリ 子カテゴリ名 子分類 subclass subcategory サブカテゴリ 下位 子",
    "name": "term terms 用語 見出し語 name 名称 名前 word words 単語 語 語句 keyword keywords "
    "キーワード 商品名 品名 productname label noun 名詞 query クエリ 検索語 見出し 表層形 表記",
    "category": "categoryname カテゴリ名 分類名 ジャンル名 category カテゴリ 分類 ジャンル class",
    "path": "path categorypath fullpath breadcrumb breadcrumbs パス カテゴリパス パンくず 階層",
    "id": "id categoryid カテゴリid ジャンルid 分類id code コード カテゴリコード 分類コード",
    "parent_id": "parentid parentcategoryid parentcode 親id 親カテゴリid 親ジャンルid 親分類id "
    "親コード 親カテゴリコード 親分類コード 上位id",
    "score": "score スコア probability 確率 confidence",
    "status": "status decision ステータス 採否 判定",
    "sense": "sense",
    "other": "count frequency freq note notes remarks comment source 頻度 件数 備考 メモ 読み no",
}
_ROLES = {w: (role, n) for role, words in _WORDS.items() for n, w in enumerate(words.split())}
# These are ordinary terms too, so they head a column only where a header is expected.
_PLAIN_WORDS = "親 子 上位 下位 語 名前 名称 単語 用語 名詞 語句 分類 見出し 表記 判定"
_LEVEL = re.compile(
    r"(?:([大中小細])(?:分類|カテゴリ|項目|ジャンル)|第(\d+)(?:階層|分類|カテゴリ)"
    r"|(?:level|lv|l|category|cat|カテゴリ|分類|階層|レベル|ジャンル)(\d+))"
    r"(?:名|名称|name|(id|コード|code|cd))?"
)


def key(cell: str) -> str:
    """A column name without its case, spacing or a remark in brackets."""
    name = normalise(cell[:200]).lower().replace("カテゴリー", "カテゴリ").removeprefix("skos:")
    return re.sub(r"[\s_.#-]|(?<=.)\(.*\)$", "", name)


def known_count(cells: Iterable[str]) -> int:
    """How many of these cells are column names that we know."""
    return sum(name in _ROLES or bool(_LEVEL.fullmatch(name)) for name in map(key, cells))


def is_plain_word(cell: str) -> bool:
    return key(cell) in _PLAIN_WORDS.split()


@dataclass(frozen=True)
class Header:
    """The names of a grid's columns; none if it has no header."""

    names: list[str]

    def find(self, role: str) -> int | None:
        """The column that plays a role."""
        known = [(_ROLES.get(key(name)), n) for n, name in enumerate(self.names)]
        ranked = sorted((about[1], n) for about, n in known if about and about[0] == role)
        return ranked[0][1] if ranked else None

    def levels(self) -> list[tuple[int, int | None]]:
        """The columns of a tree's levels from the top down, each with its column of IDs."""
        names, ids = {}, {}
        for position, name in enumerate(self.names):
            if match := _LEVEL.fullmatch(key(name)):
                depth = "大中小細".index(match[1]) if match[1] else int(match[2] or match[3])
                if match[4]:
                    ids[depth] = position
                else:
                    names[depth] = position
        return [(names[depth], ids.get(depth)) for depth in sorted(names)]

    def has(self, name: str) -> bool:
        return key(name) in map(key, self.names)

    def position(self, grid: Grid, column: str | int, option: str) -> int:
        """The column that the user named, by its header or its number."""
        if is_number(column):
            if 1 <= int(column) <= max(map(len, [self.names, *grid.rows])):
                return int(column) - 1
        elif self.has(str(column)):
            exact = normalise(str(column))
            if exact in self.names:
                return self.names.index(exact)
            return [key(name) for name in self.names].index(key(exact))
        first = self.names or grid.cells(0)
        there = ", ".join(f"{n} ({name[:20]})" for n, name in enumerate(first[:20], 1))
        raise grid.error(f"it has no column {column}. Give {option} one of: {there}.")

    def describe(self, position: int) -> str:
        named = position < len(self.names) and self.names[position]
        return f"column {position + 1}" + (f" ({named})" if named else "")


def is_number(column: str | int) -> bool:
    return bool(re.fullmatch("[0-9]{1,9}", str(column)))


def find_header(grid: Grid, line: int | None, fits: Callable[[Header], object]) -> int | None:
    """The index of the header's row: the one on the given line, or the first that fits."""
    if grid.keyed:
        return 0
    if line == 0:
        return None
    if line is not None:
        if line not in grid.lines:
            raise grid.error(f"line {line} is blank or past the end. Check --header-line.")
        return grid.lines.index(line)
    rows = range(min(len(grid.rows), SEARCHED_ROWS))
    return next((row for row in rows if fits(Header(grid.cells(row)))), None)


def split_at(grid: Grid, row: int | None) -> tuple[Header, Grid]:
    """The header, and the rows below it."""
    if row is None:
        return Header([]), grid
    return Header(grid.cells(row)), grid.part(row + 1)
