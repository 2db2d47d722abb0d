"""`kb extract triples`."""

from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from kb.cli.loading import PartialOption, TextColumnOption, UserDictionaryOption
from kb.cli.options import EncodingOption, SchedulerOption
from kb.cli.output import Format, show_rows
from kb.cluster import on_cluster
from kb.loaders.corpus.options import TextOptions


def extract_triples(
    file: Annotated[Path, typer.Argument(help="A corpus file, or - for standard input.")],
    text_column: TextColumnOption = None,
    encoding: EncodingOption = None,
    user_dictionary: UserDictionaryOption = None,
    partial: PartialOption = False,
    scheduler: SchedulerOption = None,
    # TSV even on a terminal: a table would have to wait for the last row of a large corpus.
    form: Annotated[Format, typer.Option("--format")] = Format.tsv,
) -> None:
    """Print the <noun, particle, verb> dependencies of a text. Needs no database."""
    from kb.loaders.corpus.shards import TRIPLE_COLUMNS
    from kb.pipeline import corpus

    options = TextOptions(text_column, encoding, user_dictionary, partial=partial)
    with on_cluster(scheduler):
        rows = corpus.extract_triples([file], options)
        first = list(islice(rows, 1))  # so that an unreadable file fails before the header
        show_rows(TRIPLE_COLUMNS, chain(first, rows), form)
