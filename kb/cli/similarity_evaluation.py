"""`eval similarity`, `eval phrases` and `eval draw-phrases`."""

from pathlib import Path
from typing import Annotated

import typer

from kb import KnowledgeBase, Table
from kb.api.similarity_evaluation import MIN_COUNT
from kb.cli.options import EncodingOption, FormatOption, HomeOption
from kb.cli.output import Format, choose, say, show

Measures = Annotated[
    list[str] | None,
    typer.Option("--measure", help="jaccard, simpson, tfidf, ppmi, dds, cds or hits. May repeat."),
]
Contexts = Annotated[
    list[str] | None,
    typer.Option(
        "--context", help="verb, bare-verb, noun or sentence, or some joined by +. May repeat."
    ),
]
Noises = Annotated[
    list[str] | None,
    typer.Option(
        "--noise",
        help="none, rare, filter or sample, at all levels or at one (filter=2). May repeat.",
    ),
]
MinCount = Annotated[
    int, typer.Option(min=1, help="How often each word must depend on a verb in the corpus.")
]
Plots = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Also draw frequency bias, and F against β and N."),
]


def evaluate_similarity(
    thesaurus: Annotated[Path, typer.Argument(help="A table with the columns word and class.")],
    measure: Measures = None,
    context: Contexts = None,
    noise: Noises = None,
    pairs: Annotated[
        str,
        typer.Option(
            help="Related pairs come from: phrases (AやBなどのC), reversible (AやB and BやA), "
            "all (any AやB), or auto (phrases, and reversible ones too if those are few)."
        ),
    ] = "auto",
    min_count: MinCount = MIN_COUNT,
    plots: Plots = None,
    encoding: EncodingOption = None,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Compare similarity measures on related and unrelated pairs (Aizawa's Task I)."""
    with KnowledgeBase(home) as base:
        table = base.evaluate_similarity(
            thesaurus,
            measures=measure or (),
            contexts=context or (),
            noises=noise or (),
            pairs=pairs,
            min_count=min_count,
            plots=plots,
            encoding=encoding,
        )
    _report(table, form)


def evaluate_phrases(
    file: Annotated[Path, typer.Argument(help="A table with the columns a, b, c and label.")],
    measure: Measures = None,
    context: Contexts = None,
    noise: Noises = None,
    min_count: MinCount = MIN_COUNT,
    plots: Plots = None,
    encoding: EncodingOption = None,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Compare similarity measures on labelled 「AやBなどのC」 (Aizawa's Task II).

    `kb eval draw-phrases` draws phrases to label.
    """
    with KnowledgeBase(home) as base:
        table = base.evaluate_phrases(
            file,
            measures=measure or (),
            contexts=context or (),
            noises=noise or (),
            min_count=min_count,
            plots=plots,
            encoding=encoding,
        )
    _report(table, form)


def draw_phrases(
    size: Annotated[int, typer.Option(min=1, help="How many phrases.")] = 500,
    thesaurus: Annotated[
        Path | None, typer.Option(help="Draw only phrases whose words are all in this thesaurus.")
    ] = None,
    min_count: MinCount = MIN_COUNT,
    encoding: EncodingOption = None,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Draw 「AやBなどのC」 from the loaded text, to label for `kb eval phrases`."""
    with KnowledgeBase(home) as base:
        table = base.draw_phrases(size, thesaurus=thesaurus, min_count=min_count, encoding=encoding)
    show(table, form)
    say(f"{len(table):,} phrases. Label each 1 (c is a hypernym of a and b), 0, or ? if unsure.")


def _report(table: Table, form: Format | None) -> None:
    show(_by_measure(table) if choose(form) is Format.table else table, form)
    fair = [row for row in table if "sentence" not in row["context"]]
    if len(fair) < len(table):
        say("Sentence contexts include the very phrases that chose the items, which flatters them.")
    if not fair:
        return
    best = max(fair, key=lambda row: row["f"])
    say(
        f"Best F: {best['f']:.3f} ({best['held_out_f']:.3f} held out) with --measure "
        f"{best['measure']} --context {best['context']} --noise {best['noise']}"
    )


def _by_measure(table: Table) -> Table:
    """The layout of the paper's table 4, with each F's level in brackets."""
    measures = list(dict.fromkeys(table.column("measure")))
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for row in table:
        method, _, level = row["noise"].partition("=")
        cell = f"{row['f']:.3f}" + (f" ({level})" if level else "")
        rows.setdefault((method, row["context"]), {})[row["measure"]] = cell
    return Table(
        ["noise", "context", *measures],
        [(*key, *map(cells.get, measures)) for key, cells in rows.items()],
    )
