"""build, its stages one at a time, and status."""

from pathlib import Path
from typing import Annotated

import typer

from kb import KnowledgeBase
from kb.cli.loading import (
    DeepenOption,
    PartialOption,
    SentencesOption,
    TextColumnOption,
    UserDictionaryOption,
)
from kb.cli.options import DryRunOption, FormatOption, HomeOption, MethodOption, SchedulerOption
from kb.cli.output import Format, choose, readable, say, show
from kb.cli.pair_options import with_file_options
from kb.cli.placing import TermFileOption, TermsArgument, gather_terms
from kb.cli.summaries import tell_change, tell_source
from kb.cluster import on_cluster
from kb.loaders.corpus.options import TextOptions
from kb.loaders.pairs.options import PairOptions, TermOptions
from kb.pipeline.offers import ACQUISITIONS_SOURCE
from kb.pipeline.settings import MOST_NEIGHBOURS, Settings
from kb.pipeline.stages import Report
from kb.table import Table

Threshold = Annotated[
    float | None, typer.Option(min=0, max=1, help="The least probability that is stored.")
]
Share = Annotated[
    float | None,
    typer.Option(
        min=0, max=1, help="For methods without probabilities: the best share to store (0.15)."
    ),
]
Targets = Annotated[
    int | None,
    typer.Option(min=1, help="How many unknown terms to place, those with most contexts first."),
]
Measure = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Of the stored neighbours: dds, cds, jaccard, simpson, tfidf, ppmi, hits.",
    ),
]
Neighbours = Annotated[
    int | None,
    typer.Option(
        "--neighbours",
        "-k",
        min=1,
        max=MOST_NEIGHBOURS,
        help="Stored for each term. Default: tuned.",
    ),
]
Classes = Annotated[
    int | None, typer.Option(min=2, max=2000, help="Latent classes of CDS. Default: by size.")
]
AnyEvidence = Annotated[
    bool | None,
    typer.Option(
        "--any-evidence/--no-any-evidence",
        help="Store all that passes the threshold, even if the taxonomy covers little of the text.",
    ),
]
Vectors = Annotated[
    Path | None, typer.Option(help="Word vectors in word2vec text format, for the ranker.")
]


@with_file_options
def build(
    options: PairOptions,
    wikipedia: Annotated[
        list[Path] | None, typer.Option(metavar="DUMP", help="A dump, or a part of one.")
    ] = None,
    pairs: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="A pair file.")] = None,
    corpus: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Text: a file or a folder. Default: the dump's own."),
    ] = None,
    method: MethodOption = None,
    threshold: Threshold = None,
    share: Share = None,
    targets: Targets = None,
    measure: Measure = None,
    neighbours: Neighbours = None,
    classes: Classes = None,
    vectors: Vectors = None,
    any_evidence: AnyEvidence = None,
    deepen: DeepenOption = False,
    partial: PartialOption = False,
    text_column: TextColumnOption = None,
    user_dictionary: UserDictionaryOption = None,
    sentences: SentencesOption = False,
    scheduler: SchedulerOption = None,
    home: HomeOption = None,
) -> None:
    """Load, count, tune, find neighbours and acquire. A re-run redoes only what changed.

    Each input option may repeat. With none, what is loaded is brought up to date.
    """
    settings = Settings(
        method, threshold, share, targets, measure, neighbours, classes, vectors, any_evidence
    )
    with KnowledgeBase(home) as base, on_cluster(scheduler):
        report = base.build(
            wikipedia=wikipedia or (),
            pairs=pairs or (),
            corpus=corpus or (),
            settings=settings,
            pair_options=options,
            text_options=TextOptions(
                text_column=text_column,
                user_dictionary=user_dictionary,
                sentences=sentences,
                partial=partial,
            ),
            deepen=deepen,
            partial=partial,
        )
        tell_build(report, base)
    say("Next: `kb suggest TERM`, `kb review` or `kb browse`.")


def tell_build(report: Report, base: KnowledgeBase) -> None:
    """The closing summary."""
    assert report.change
    for source in report.change.sources:
        if source.source != ACQUISITIONS_SOURCE:
            tell_source(source)
    if report.change.difference_file:
        say(f"What came and went is listed in {report.change.difference_file}")
    _tell_stages(report)
    totals = base.totals()
    print(
        f"{totals['pairs']:,} is-a pairs, {totals['similar']:,} neighbours and "
        f"{totals['acquired']:,} acquisitions ({report.method}) over {totals['terms']:,} terms."
    )


def _tell_stages(report: Report) -> None:
    if report.unchanged:
        say(f"Unchanged: {', '.join(report.unchanged)}.")
    stages = ", ".join(f"{name} {seconds:.0f} s" for name, seconds in report.seconds.items())
    say(f"Took {sum(report.seconds.values()):.0f} s: {stages}.")


def tune(
    method: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this method; may repeat.")
    ] = None,
    classes: Classes = None,
    vectors: Vectors = None,
    form: FormatOption = None,
    scheduler: SchedulerOption = None,
    home: HomeOption = None,
) -> None:
    """Choose k, Smin and d, and train the ranker, on terms hidden from your taxonomy."""
    with KnowledgeBase(home) as base, on_cluster(scheduler):
        report = base.tune(method or (), Settings(classes=classes, vectors=vectors))
    assert report.tuning is not None
    show(report.tuning, form)
    _tell_stages(report)


def similarity(
    measure: Measure = None,
    context: Annotated[
        str | None,
        typer.Option(
            metavar="KINDS", help="verb, bare-verb, noun, coordination or sentence; join with +."
        ),
    ] = None,
    noise: Annotated[
        str | None, typer.Option(metavar="HOW", help="none, rare=2, filter=2 or sample=1000.")
    ] = None,
    neighbours: Neighbours = None,
    targets: Targets = None,
    classes: Classes = None,
    scheduler: SchedulerOption = None,
    home: HomeOption = None,
) -> None:
    """Store each unknown term's nearest taxonomy terms as SIMILAR_TO edges."""
    if context or noise:
        from kb.similarity.spaces import Space

        measure = Space.of(measure or "dds", context, noise).name
    settings = Settings(targets=targets, measure=measure, neighbours=neighbours, classes=classes)
    with KnowledgeBase(home) as base, on_cluster(scheduler):
        report = base.similarity(settings)
    _tell_stages(report)
    if not report.unchanged:
        print(f"Stored {report.neighbours:,} neighbours of {report.targets:,} terms.")


@with_file_options
def acquire(
    options: TermOptions,
    terms: TermsArgument = None,
    file: TermFileOption = None,
    method: MethodOption = None,
    threshold: Threshold = None,
    share: Share = None,
    targets: Targets = None,
    vectors: Vectors = None,
    any_evidence: AnyEvidence = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="A later run under it replaces this one.")
    ] = None,
    dry_run: DryRunOption = False,
    form: FormatOption = None,
    scheduler: SchedulerOption = None,
    home: HomeOption = None,
) -> None:
    """Store the best hypernym of each unknown term, for review. No decision is touched.

    Without terms, those of the text are placed, and the last run's acquisitions are replaced.
    """
    named = gather_terms(terms, file, options) if terms or file else None
    settings = Settings(
        method, threshold, share, targets, vectors=vectors, any_evidence=any_evidence
    )
    with KnowledgeBase(home) as base, on_cluster(scheduler):
        report = base.acquire(named, settings, source=source, dry_run=dry_run)
    assert report.change
    found = report.acquisitions
    if not report.unchanged:
        show(Table(found.columns, found.rows[:20]) if choose(form) is Format.table else found, form)
        say(f"{len(found):,} of {report.targets:,} terms were placed by {report.method}.")
    tell_change(report.change, edges=bool(report.change.removed))


def status(form: FormatOption = None, home: HomeOption = None) -> None:
    """Show the server, the graph's size, and what has gone stale. Starts nothing."""
    with KnowledgeBase(home) as base:
        facts = base.status()
    if choose(form) is Format.table:
        facts["stale"] = "\n".join(facts.get("stale", ())) or ("nothing" if facts["bolt"] else "")
        shown = [(k, f"{v:,}" if isinstance(v, int) else readable(v)) for k, v in facts.items()]
        show(Table(("", ""), [row for row in shown if row[1]]), form)
    else:
        show(Table(list(facts), [list(facts.values())]), form)
