"""The options of every command that reads a pair file or a term list."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import fields
from typing import Annotated, Any, get_type_hints

import typer

from kb.loaders.pairs.options import TableOptions

_HELP = {
    "encoding": ("NAME", "The file's encoding, such as cp932. Default: detected."),
    "separator": (None, "What stands between cells. Default: detected."),
    "quotes": (None, "Whether quotes enclose cells or belong to the terms. Default: detected."),
    "sheet": ("NAME", "The workbook's sheet."),
    "header_line": ("N", "The line of the header, or 0 if there is none. Default: detected."),
    "column": ("COLUMN", "The column of the terms: a header name, or a number from 1."),
    "hypernym_column": ("COLUMN", "The column of hypernyms: a header name, or a number from 1."),
    "hyponym_column": ("COLUMN", "The column of hyponyms."),
    "score_column": ("COLUMN", "The column of scores."),
    "path_column": ("COLUMN", "The column of paths such as 食品 > 飲料 > 茶."),
    "path_separator": ("MARK", "What stands between the levels of a path."),
    "level_columns": ("A,B,C", "The columns of a tree's levels, from the top down."),
    "id_column": ("COLUMN", "The column of a tree's IDs."),
    "parent_id_column": ("COLUMN", "The column of the parents' IDs."),
    "name_column": ("COLUMN", "The column of names, beside IDs or below a path or levels."),
    "underscores": (None, "What _ in a term means. Default: a space only in NICT's files."),
    "language": ("TAG", "The language of SKOS labels."),
}

Command = Callable[..., None]


def with_file_options(command: Command) -> Command:
    """Turn a command's `PairOptions` or `TermOptions` parameter into one option for each field.

    @with_file_options
    def load(file: Path, options: PairOptions, home: HomeOption = None) -> None: ...
    """
    hints = get_type_hints(command, include_extras=True)
    name, kind = next(
        (name, hint)
        for name, hint in hints.items()
        if isinstance(hint, type) and issubclass(hint, TableOptions)
    )
    parameters = [
        parameter.replace(annotation=hints[parameter.name])
        for parameter in inspect.signature(command).parameters.values()
        if parameter.name != name
    ]
    # A command's own option of the same name, such as a shared --encoding, serves both.
    own = {parameter.name for parameter in parameters}
    added = [field for field in fields(kind) if field.name not in own]
    for field in added:
        metavar, text = _HELP[field.name]
        flag = "--" + field.name.replace("_", "-")
        option = typer.Option(flag, metavar=metavar, help=text, rich_help_panel="Reading the file")
        value = str | None if metavar == "COLUMN" else field.type
        annotation = Annotated[value, option]  # type: ignore[valid-type]
        parameters.append(
            inspect.Parameter(
                field.name,
                inspect.Parameter.KEYWORD_ONLY,
                default=field.default,
                annotation=annotation,
            )
        )

    @functools.wraps(command)
    def expanded(**arguments: Any) -> None:
        options = kind(**{field.name: arguments[field.name] for field in fields(kind)})
        command(**{key: arguments[key] for key in own}, **{name: options})

    expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return expanded
