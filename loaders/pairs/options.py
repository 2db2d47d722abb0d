"""What users can say about a file when its layout does not speak for itself."""

from dataclasses import dataclass
from enum import StrEnum

from kb.loaders.errors import InputError


class Separator(StrEnum):
    tab = "tab"
    comma = "comma"
    semicolon = "semicolon"
    none = "none"


class Quotes(StrEnum):
    csv = "csv"
    literal = "literal"


class Underscores(StrEnum):
    keep = "keep"
    space = "space"


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """How to cut a file into rows and cells. None means: go by the file."""

    encoding: str | None = None
    separator: Separator | None = None
    quotes: Quotes | None = None
    sheet: str | None = None
    header_line: int | None = None  # 0: there is no header

    def __post_init__(self) -> None:
        choices = {"separator": Separator, "quotes": Quotes, "underscores": Underscores}
        for name, kind in choices.items():
            if (value := getattr(self, name, None)) not in (None, *kind):
                raise InputError(f"{name} cannot be {value!r}. Give one of {', '.join(kind)}.")


@dataclass(frozen=True, kw_only=True)
class TermOptions(TableOptions):
    """How to read a term list. A column is a header name or a number from 1."""

    column: str | int | None = None


@dataclass(frozen=True, kw_only=True)
class PairOptions(TableOptions):
    """How to read a pair file. A column is a header name or a number from 1."""

    hypernym_column: str | int | None = None
    hyponym_column: str | int | None = None
    score_column: str | int | None = None
    path_column: str | int | None = None
    path_separator: str = ">"
    level_columns: str | None = None  # from the top down, with commas between
    id_column: str | int | None = None
    parent_id_column: str | int | None = None
    name_column: str | int | None = None
    underscores: Underscores | None = None
    language: str = "ja"  # of SKOS labels
