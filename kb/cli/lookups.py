"""The look-up commands: trees for people, TSV or JSON for pipes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Annotated

import typer

from kb.cli.options import FormatOption, HomeOption
from kb.cli.output import Format, choose, printable, readable, say, show
from kb.knowledge_base import KnowledgeBase
from kb.table import Table

Term = Annotated[str, typer.Argument(metavar="TERM", help="A name or alias, in any width or case.")]
Limit = Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="The most rows.")]
Depth = Annotated[
    int | None, typer.Option(min=1, max=10**9, metavar="N", help="The most steps. Default: all.")
]
Acquired = Annotated[
    bool, typer.Option("--acquired/--no-acquired", help="Include unreviewed acquisitions, marked.")
]

_ACQUIRED_MARK = " (acquired)"


def hypernyms(
    term: Term,
    depth: Depth = None,
    acquired: Acquired = True,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Show all that a term is a kind of."""
    with KnowledgeBase(home) as base:
        table = base.hypernyms(term, depth=depth, acquired=acquired)
        if choose(form) is Format.table:
            top = base.resolve(term)
            listed = set(table.column("name"))
            branches = {row["name"]: [n for n in row["parents"] if n in listed] for row in table}
            branches[top] = [row["name"] for row in table if row["depth"] == 1]
            _show_tree(top, branches, table)
        else:
            show(table, form)
    if not table:
        say(f"{term} has no hypernym. `kb suggest` proposes some.")


def hyponyms(
    term: Term,
    depth: Depth = None,
    acquired: Acquired = False,
    limit: Limit = 100,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Show the kinds of a term, nearest first."""
    with KnowledgeBase(home) as base:
        table = base.hyponyms(term, depth=depth, acquired=acquired, limit=limit)
        if choose(form) is Format.table:
            branches = defaultdict(list)
            for row in table:
                for parent in row["parents"]:
                    branches[parent].append(row["name"])
            _show_tree(base.resolve(term), branches, table)
        else:
            show(table, form)
    _say_extent(table, limit, f"{term} has no hyponym.")


def siblings(
    term: Term,
    acquired: Acquired = True,
    limit: Limit = 100,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Show the other kinds of a term's parents."""
    with KnowledgeBase(home) as base:
        table = base.siblings(term, acquired=acquired, limit=limit)
    show(table, form)
    _say_extent(table, limit, f"{term} has no sibling.")


def similar(
    term: Term,
    measure: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Such as dds or cds. Default: the stored one."),
    ] = None,
    limit: Limit = 20,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Show the taxonomy terms that the text uses most like a term."""
    with KnowledgeBase(home) as base:
        table = base.similar(term, measure=measure, limit=limit)
    show(table, form)
    if not table:
        say(f"{term} shares no context with a taxonomy term. Load text that uses it.")


def path(
    term: Term,
    other: Annotated[str, typer.Argument(metavar="OTHER", help="Where the path ends.")],
    acquired: Acquired = True,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Show the way from one term up to a common hypernym and down to another.

    Exits with 1 if there is none.
    """
    with KnowledgeBase(home) as base:
        table = base.path(term, other, acquired=acquired)
    if choose(form) is not Format.table:
        show(table, form)
    elif table:
        arrows = {None: "", "up": " →", "down": " ←"}
        steps = (
            f"{arrows[row['direction']]}{_ACQUIRED_MARK * row['acquired']} {row['name']}"
            for row in table
        )
        print(printable("".join(steps).lstrip()))
    if not table:
        say(f"{term} and {other} have no common hypernym.")
        raise typer.Exit(1)


def search(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="One character or more.")],
    limit: Limit = 50,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Find terms that start with a text, then terms that contain it."""
    with KnowledgeBase(home) as base:
        table = base.search(text, limit=limit)
    show(table, form)
    _say_extent(table, limit, f"No term contains {text}.")


def _say_extent(table: Table, limit: int, if_empty: str) -> None:
    if not table:
        say(if_empty)
    elif len(table) == limit:
        say(f"Stopped at {limit:,} rows. --limit raises that.")


def _show_tree(top: str, branches: Mapping[str, Sequence[str]], table: Table) -> None:
    """Draw a graph as a tree. A term that is met again is not unfolded again."""
    acquired = {row["name"] for row in table if row["acquired"]}
    unfolded = set()
    stack = [(top, "", "")]
    while stack:
        name, lead, indent = stack.pop()
        children = branches.get(name, ())
        again = name in unfolded and bool(children)
        print(lead + readable(name) + _ACQUIRED_MARK * (name in acquired) + " …" * again)
        if not again:
            unfolded.add(name)
            for position, child in enumerate(reversed(children)):
                fork, bar = ("├── ", "│   ") if position else ("└── ", "    ")
                stack.append((child, indent + fork, indent + bar))
