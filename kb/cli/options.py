"""Options that many commands share."""

from pathlib import Path
from typing import Annotated

import typer

from kb.cli.output import Format

HomeOption = Annotated[
    Path | None,
    typer.Option("--home", metavar="FOLDER", help="The knowledge base's folder (or KB_HOME)."),
]
FormatOption = Annotated[
    Format | None,
    typer.Option("--format", help="Default: table on a terminal, tsv in a pipe."),
]
DryRunOption = Annotated[
    bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")
]
EncodingOption = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help="Such as cp932. Default: detected.")
]
MethodOption = Annotated[
    str | None,
    typer.Option(
        "--method",
        metavar="NAME",
        help="ranker (the default, once trained), yamada, yamada-dds, yamada-parents, "
        "nearest-hyponym, nearest-hypernym or nearest-children.",
    ),
]
SchedulerOption = Annotated[
    str | None,
    typer.Option(
        "--scheduler", metavar="ADDRESS", help="Run the heavy stages on this Dask cluster."
    ),
]
