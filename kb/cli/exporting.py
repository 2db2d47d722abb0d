"""The `export` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kb import InputError, KnowledgeBase
from kb.cli.options import HomeOption
from kb.cli.output import say
from kb.export.options import (
    DEFAULT_BASE_URI,
    DEFAULT_DEPTH,
    DEFAULT_FAN_OUT,
    ExportFormat,
    Status,
)


def export(
    form: Annotated[
        ExportFormat,
        typer.Argument(
            metavar="FORMAT",
            help="tsv, jsonl, xlsx, skos, graphml or synonyms (Solr, Elasticsearch).",
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Default: standard output."),
    ] = None,
    under: Annotated[
        list[str] | None,
        typer.Option(metavar="TERM", help="Only what lies below this term. May repeat."),
    ] = None,
    status: Annotated[
        list[Status] | None,
        typer.Option(help="Only these pairs. May repeat. Default: taxonomy and accepted."),
    ] = None,
    acquired: Annotated[
        bool, typer.Option("--acquired", help="Add all unreviewed acquisitions.")
    ] = False,
    min_probability: Annotated[
        float | None,
        typer.Option(metavar="P", help="Add the unreviewed acquisitions that are this probable."),
    ] = None,
    depth: Annotated[
        int, typer.Option(min=1, help="synonyms: the most steps down from a term.")
    ] = DEFAULT_DEPTH,
    fan_out: Annotated[
        int, typer.Option(min=1, help="synonyms: the most kinds in one rule, nearest first.")
    ] = DEFAULT_FAN_OUT,
    base_uri: Annotated[
        str, typer.Option(metavar="URI", help="skos: the start of each concept's URI.")
    ] = DEFAULT_BASE_URI,
    home: HomeOption = None,
) -> None:
    """Write the taxonomy for other programs, in a stable order."""
    path = None if str(output) == "-" else output
    if form is ExportFormat.xlsx and path is None and sys.stdout.isatty():
        raise InputError("A workbook cannot be shown in a terminal. Give --output FILE.xlsx.")
    statuses = status or [Status.taxonomy, Status.accepted]
    with KnowledgeBase(home) as base:
        exported = base.export(
            form,
            path or sys.stdout.buffer,
            under=under or (),
            statuses=[*statuses, Status.acquired] if acquired else statuses,
            min_probability=min_probability,
            depth=depth,
            fan_out=fan_out,
            base_uri=base_uri,
        )
    say(f"Exported {exported.pairs:,} pairs{f' to {path}' if path else ''}.")
    for what, count in exported.left_out.items():
        say(f"  Left out, {what}: {count:,}")
