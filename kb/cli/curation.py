"""Decisions, history and undo."""

from typing import Annotated

import typer

from kb import KnowledgeBase
from kb.cli.options import DryRunOption, FormatOption, HomeOption
from kb.cli.output import show
from kb.cli.summaries import tell_change

Term = Annotated[str, typer.Argument(help="The narrower term, such as 柴犬.")]
Hypernym = Annotated[str, typer.Argument(help="The broader term, such as 犬.")]


def accept(term: Term, hypernym: Hypernym, home: HomeOption = None) -> None:
    """Make a pair part of the taxonomy. An acquisition keeps its evidence."""
    with KnowledgeBase(home) as base:
        tell_change(base.accept(term, hypernym))


def reject(term: Term, hypernym: Hypernym, home: HomeOption = None) -> None:
    """Say a lasting no to a pair. No later load or run brings it back."""
    with KnowledgeBase(home) as base:
        tell_change(base.reject(term, hypernym))


def not_a_term(
    names: Annotated[list[str], typer.Argument(help="Fragments or other noise.")],
    home: HomeOption = None,
) -> None:
    """Strike names out for good. They lose their pairs and are never acquired again."""
    with KnowledgeBase(home) as base:
        tell_change(base.not_a_term(*names))


def add(
    term: Term,
    hypernyms: Annotated[list[str], typer.Argument(help="What it is a kind of.")],
    home: HomeOption = None,
) -> None:
    """Put a term under one or more hypernyms."""
    with KnowledgeBase(home) as base:
        tell_change(base.add(term, *hypernyms))


def move(
    term: Term,
    hypernym: Annotated[str, typer.Argument(help="Its new hypernym.")],
    old: Annotated[
        str | None, typer.Option("--from", help="The hypernym to leave. Default: all of them.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Move a term, with all below it, under another hypernym."""
    with KnowledgeBase(home) as base:
        tell_change(base.move(term, hypernym, old))


def remove(
    term: Term,
    hypernym: Annotated[str | None, typer.Argument(help="Remove only this pair.")] = None,
    home: HomeOption = None,
) -> None:
    """Take out a pair, an alias, or a whole term, whose children then move up a level."""
    with KnowledgeBase(home) as base:
        tell_change(base.remove(term, hypernym))


def alias(
    variant: Annotated[str, typer.Argument(help="The other spelling, such as イヌ.")],
    term: Annotated[str, typer.Argument(help="The term that it stands for, such as 犬.")],
    home: HomeOption = None,
) -> None:
    """Make one name a variant of another, which takes over its pairs."""
    with KnowledgeBase(home) as base:
        tell_change(base.alias(variant, term))


def history(
    limit: Annotated[int | None, typer.Option(min=1, help="Only this many.")] = None,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """List every change, newest first."""
    with KnowledgeBase(home) as base:
        show(base.history(limit), form)


def undo(
    batch: Annotated[int, typer.Argument(help="A number from `kb history`.")],
    dry_run: DryRunOption = False,
    home: HomeOption = None,
) -> None:
    """Take back any batch. Pairs that another batch also gave stay."""
    with KnowledgeBase(home) as base:
        tell_change(base.undo(batch, dry_run))
