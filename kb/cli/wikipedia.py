"""Commands on Wikipedia dumps that need no database."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kb import progress
from kb.cli.options import FormatOption, SchedulerOption
from kb.cli.output import show, show_rows

if TYPE_CHECKING:
    from kb.loaders.rows import Pair

DumpsArgument = Annotated[
    list[Path], typer.Argument(metavar="DUMP...", help="A MediaWiki XML dump, or its parts.")
]
_COLUMNS = ("hypernym", "hyponym", "score", "source", "sense", "article")


def extract_pairs(
    dumps: DumpsArgument,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Least probability. The default aims at precision 0.90."),
    ] = None,
    deepen: Annotated[
        bool, typer.Option("--deepen", help="Add compound heads (麦焼酎 is a 焼酎), with no score.")
    ] = False,
    partial: Annotated[
        bool, typer.Option("--partial", help="Do not fail when the dump stops early.")
    ] = False,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A model from `kb train pairs`.")
    ] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Default: one for each core.")] = None,
    scheduler: SchedulerOption = None,
    form: FormatOption = None,
) -> None:
    """Print the is-a pairs of a Wikipedia dump."""
    from kb.cluster import on_cluster
    from kb.loaders import heads
    from kb.pipeline.wikipedia import extraction

    def deepened(stream: Iterator["Pair"]) -> list["Pair"]:
        pairs = list(stream)
        return pairs + heads.deepen(pairs)

    with (
        on_cluster(scheduler),
        extraction(dumps, threshold=threshold, model=model, workers=workers) as result,
    ):
        pairs = deepened(result.pairs) if deepen else result.pairs
        rows = ((p.hypernym, p.hyponym, p.score, p.origin, p.sense, p.article) for p in pairs)
        show_rows(_COLUMNS, rows, form)
    for error in result.cut_short:
        if not partial:
            raise error
        progress.log.warning(str(error))


def download_jawiki(
    folder: Annotated[Path, typer.Option(help="Where the dump goes.")] = Path(),
    date: Annotated[
        str | None, typer.Option(metavar="YYYYMMDD", help="Default: the newest finished dump.")
    ] = None,
    mirror: Annotated[
        str, typer.Option(metavar="URL", help="A site laid out as Wikimedia's is.")
    ] = "https://dumps.wikimedia.org",
) -> None:
    """Fetch the Japanese Wikipedia's articles (several GB), verify them and print the path.

    Run it again to resume.
    """
    from kb.loaders.wikipedia.download import fetch, find_dump

    dump = find_dump(mirror, "jawiki", date)
    progress.log.info(f"Fetching {dump.url} ({dump.size / 1e6:,.0f} MB).")
    with progress.task("Downloading", dump.size) as advance:
        path = fetch(dump, folder, advance)
    print(path)


def train_pairs(
    dumps: DumpsArgument,
    output: Annotated[Path, typer.Option(metavar="FILE", help="The model to write, for --model.")],
    labels: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="More labels: TSV of article, source, hyponym, hypernym, correct."
        ),
    ] = None,
    form: FormatOption = None,
) -> None:
    """Retrain the classifier of Wikipedia pairs, and show how it does on unseen articles."""
    from kb.pipeline.wikipedia import train_classifier

    show(train_classifier(dumps, labels or [], output), form)
