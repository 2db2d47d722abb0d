"""load, sources and unload."""

from pathlib import Path
from typing import Annotated

import typer

from kb import KnowledgeBase
from kb.cli.options import DryRunOption, EncodingOption, FormatOption, HomeOption, SchedulerOption
from kb.cli.output import say, show
from kb.cli.pair_options import with_file_options
from kb.cli.summaries import show_sources, tell_change, tell_source
from kb.cluster import on_cluster
from kb.loaders.corpus.options import TextOptions
from kb.loaders.pairs.options import PairOptions

Source = Annotated[
    str | None, typer.Option(metavar="NAME", help="The source's name. Default: the file's.")
]
Replace = Annotated[bool, typer.Option("--replace", help="Drop what this source gave before.")]
DeepenOption = Annotated[
    bool, typer.Option("--deepen", help="Add the heads of pair files' hypernyms: 麦焼酎 → 焼酎.")
]
PartialOption = Annotated[
    bool, typer.Option("--partial", help="Take the whole pages of a dump that stops early.")
]
TextColumnOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The field or column that holds the text.")
]
UserDictionaryOption = Annotated[
    Path | None, typer.Option(help="A MeCab user dictionary for the text.")
]
SentencesOption = Annotated[
    bool, typer.Option("--sentences", help="Also count nouns that share a sentence.")
]


@with_file_options
def load_pairs(
    files: Annotated[list[Path], typer.Argument(help="Pair files; - for standard input.")],
    options: PairOptions,
    source: Source = None,
    replace: Replace = False,
    acquired: Annotated[
        bool, typer.Option("--acquired", help="Load for review, not as taxonomy.")
    ] = False,
    deepen: DeepenOption = False,
    dry_run: DryRunOption = False,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Load is-a pairs from TSV, CSV, Excel, JSON Lines or SKOS files, or a category tree."""
    with KnowledgeBase(home) as base:
        change = base.load_pairs(
            files,
            options,
            source=source,
            replace=replace,
            acquired=acquired,
            deepen=deepen,
            dry_run=dry_run,
        )
    show_sources(change, form)


def load_wikipedia(
    dumps: Annotated[list[Path], typer.Argument(help="A pages-articles dump, or all its parts.")],
    source: Annotated[str, typer.Option(metavar="NAME", help="The source's name.")] = "wikipedia",
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The least probability of a pair.")
    ] = None,
    model: Annotated[Path | None, typer.Option(help="A classifier from `kb train pairs`.")] = None,
    partial: PartialOption = False,
    deepen: Annotated[bool, typer.Option(help="Add the heads of compound hypernyms.")] = True,
    dry_run: DryRunOption = False,
    form: FormatOption = None,
    scheduler: SchedulerOption = None,
    home: HomeOption = None,
) -> None:
    """Load a dump's pairs in place of an older dump's. People's decisions stay."""
    with KnowledgeBase(home) as base, on_cluster(scheduler):
        change = base.load_wikipedia(
            dumps,
            source=source,
            threshold=threshold,
            model=model,
            partial=partial,
            deepen=deepen,
            dry_run=dry_run,
        )
    show_sources(change, form)


def load_corpus(
    paths: Annotated[list[Path], typer.Argument(help="Text files or folders.")],
    source: Source = None,
    replace: Replace = False,
    text_column: TextColumnOption = None,
    encoding: EncodingOption = None,
    user_dictionary: UserDictionaryOption = None,
    sentences: SentencesOption = False,
    partial: PartialOption = False,
    scheduler: SchedulerOption = None,
    home: HomeOption = None,
) -> None:
    """Count text. A document counts once, however often it is loaded."""
    options = TextOptions(
        text_column=text_column,
        encoding=encoding,
        user_dictionary=user_dictionary,
        sentences=sentences,
        partial=partial,
    )
    with KnowledgeBase(home) as base, on_cluster(scheduler):
        change = base.load_corpus(paths, options, source=source, replace=replace)
    tell_source(change.sources[0])
    tell_change(change)
    if change.batch:
        say("`kb build` takes the new text into the neighbours and acquisitions.")


def sources(form: FormatOption = None, home: HomeOption = None) -> None:
    """List the sources that count now."""
    with KnowledgeBase(home) as base:
        show(base.sources(), form)


def unload(
    source: Annotated[str, typer.Argument(help="A name from `kb sources`.")],
    dry_run: DryRunOption = False,
    home: HomeOption = None,
) -> None:
    """Take out all that one source gave, pairs or text."""
    with KnowledgeBase(home) as base:
        tell_change(base.unload(source, dry_run))
