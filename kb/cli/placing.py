"""suggest and explain."""

from pathlib import Path
from typing import Annotated

import typer

from kb import KnowledgeBase
from kb.cli.light import hidden
from kb.cli.options import FormatOption, HomeOption, MethodOption
from kb.cli.output import Format, choose, say, show
from kb.cli.pair_options import with_file_options
from kb.errors import InputError
from kb.loaders.pairs.options import TermOptions
from kb.table import Table

TermsArgument = Annotated[list[str] | None, typer.Argument(help="Terms, such as 深川めし.")]
TermFileOption = Annotated[
    Path | None, typer.Option("--file", help="A list of terms; - for standard input.")
]


_ONLY_FOR_WRAPPERS = "sklearn"  # LightGBM imports it if it can, which takes longer than the answer


def gather_terms(terms: list[str] | None, file: Path | None, options: TermOptions) -> list[str]:
    """The terms of the command line and of the file."""
    if file is None:
        return terms or []
    from kb.loaders.pairs.terms import read_terms

    return [*(terms or ()), *read_terms(file, options)]


@with_file_options
def suggest(
    options: TermOptions,
    terms: TermsArgument = None,
    file: TermFileOption = None,
    method: MethodOption = None,
    top: Annotated[int, typer.Option(min=1, help="Hypernyms for each term.")] = 3,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Rank hypernyms for any term. Writes nothing."""
    if not (terms := gather_terms(terms, file, options)):
        raise InputError("Give one or more terms, or a list of them with --file.")
    with hidden(_ONLY_FOR_WRAPPERS), KnowledgeBase(home) as base:
        suggestions = base.suggest(terms, method, top)
    if choose(form) is Format.table:
        rows = [
            (row["term"], row["hypernym"], row["score"], row["reason"] or row["neighbours"])
            for row in suggestions
        ]
        suggestions = Table(("term", "hypernym", "score", "why"), rows)
    show(suggestions, form)


def explain(
    term: str,
    hypernym: Annotated[str | None, typer.Argument(help="Default: the best suggestion.")] = None,
    method: MethodOption = None,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Show the evidence that a term belongs under a hypernym."""
    with hidden(_ONLY_FOR_WRAPPERS), KnowledgeBase(home) as base:
        evidence = base.explain(term, hypernym, method)
    if not evidence:
        say(f"Nothing supports 「{term} is a {hypernym}」.")
    elif choose(form) is Format.table:
        say(f"「{term} is a {evidence.rows[0][0]}」")
        evidence = Table(evidence.columns[1:], [row[1:] for row in evidence.rows])
    show(evidence, form)
