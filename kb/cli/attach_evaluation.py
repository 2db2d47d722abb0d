"""`eval attach`, `eval sample` and `eval judged`."""

from pathlib import Path
from typing import Annotated

import typer

from kb import KnowledgeBase, Table
from kb.acquisition.methods import BASELINES, METHODS
from kb.api.attach_evaluation import JUDGES, SAMPLE_SIZE, TOPS
from kb.cli.options import FormatOption, HomeOption
from kb.cli.output import Format, choose, say, show

Methods = Annotated[
    list[str] | None,
    typer.Option("--method", help=f"{', '.join((*METHODS, *BASELINES))}. May repeat."),
]


def evaluate_attachment(
    gold: Annotated[Path, typer.Argument(help="A pair file with each term's right hypernyms.")],
    method: Methods = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw precision against coverage.")
    ] = None,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Compare the methods on terms whose hypernyms you know."""
    with KnowledgeBase(home) as base:
        table = base.evaluate_attachment(gold, methods=method or (), plot=plot)
    show(_narrow(table) if choose(form) == Format.table else table, form)


def _narrow(table: Table) -> Table:
    """The main figures with their intervals, to fit a terminal."""
    names, measures = ("method", "subset", "terms"), ("p_at_1", "mrr", "p_top15")
    rows = [
        [
            *(row[name] for name in names),
            *(f"{row[m]:.3f} ({row[m + '_low']:.2f}–{row[m + '_high']:.2f})" for m in measures),
            row["ece"],
        ]
        for row in table
    ]
    say("In brackets: 95% intervals. --format tsv adds the top 1.5% and 50%.")
    return Table((*names, *measures, "ece"), rows)


def draw_sample(
    folder: Annotated[Path, typer.Argument(help="A new folder for the sheets and their key.")],
    method: Methods = None,
    top: Annotated[
        list[int] | None,
        typer.Option(min=0, help="Draw from the N best; 0 is all. May repeat. Default: 10000, 0."),
    ] = None,
    size: Annotated[
        int, typer.Option(min=1, help="Pairs from each method and top N.")
    ] = SAMPLE_SIZE,
    judges: Annotated[int, typer.Option(min=1, max=100, help="How many sheets.")] = JUDGES,
    seed: Annotated[int, typer.Option(help="Another seed gives another sample.")] = 0,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Write shuffled sheets of acquisitions for blind judging."""
    tops = [n or None for n in top] if top else TOPS
    with KnowledgeBase(home) as base:
        table = base.draw_sample(
            folder, methods=method or (), tops=tops, size=size, judges=judges, seed=seed
        )
    show(table, form)
    say(f"Give each judge a sheet and README.txt, not key.csv. Then run: kb eval judged {folder}")


def evaluate_judged(
    folder: Annotated[Path, typer.Argument(help="The folder that `eval sample` wrote.")],
    sheets: Annotated[
        list[Path] | None, typer.Argument(help="Filled-in sheets. Default: the folder's sheet-*.")
    ] = None,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Score filled-in sheets: precision by majority, Fleiss' kappa and Fisher's test."""
    with KnowledgeBase(home) as base:
        show(base.evaluate_judged(folder, sheets or ()), form)
