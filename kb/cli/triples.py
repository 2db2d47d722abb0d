"""`kb extract triples`."""

from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from kb.cli.options import FormatOption
from kb.cli.output import Format, show_rows
from kb.loaders.corpus.options import TextOptions


def extract_triples(
    file: Annotated[Path, typer.Argument(help="A corpus file or folder, or - for standard input.")],
    text_column: Annotated[
        str | None, typer.Option(help="The column or field that holds the text.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="Default: found from the file.")] = None,
    user_dictionary: Annotated[
        Path | None, typer.Option(help="Terms to keep whole: one a line, MeCab CSV or .dic.")
    ] = None,
    form: FormatOption = None,
) -> None:
    """Print the <noun, particle, verb> dependencies of a text. Needs no database."""
    from kb.loaders.corpus.shards import TRIPLE_COLUMNS
    from kb.pipeline import corpus

    rows = corpus.extract_triples([file], TextOptions(text_column, encoding, user_dictionary))
    # A file that cannot be read should fail before the header is printed.
    first = list(islice(rows, 1))
    # A table is laid out only when all its rows are there, which a large corpus cannot wait for.
    show_rows(TRIPLE_COLUMNS, chain(first, rows), form or Format.tsv)
