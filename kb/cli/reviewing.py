"""The `review` command."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from kb import InputError, KnowledgeBase, Table
from kb.api.reviewing import Reviewed
from kb.cli.options import DryRunOption, FormatOption, HomeOption
from kb.cli.output import Format, say, show
from kb.loaders.pairs.answers import Unapplied


def review(
    since: Annotated[
        int | None, typer.Option(metavar="BATCH", help="Only pairs that are new since this batch.")
    ] = None,
    min_probability: Annotated[
        float | None, typer.Option(metavar="P", help="Only pairs that are at least this probable.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Only this many pairs.")] = None,
    to_sheet: Annotated[
        Path | None,
        typer.Option(metavar="FILE.xlsx", help="Write the pairs as a sheet to fill in."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Let --to-sheet overwrite.")] = False,
    from_sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Apply the decisions of a filled sheet.")
    ] = None,
    accept_above: Annotated[
        float | None,
        typer.Option(metavar="P", help="Accept every pair that is at least this probable."),
    ] = None,
    dry_run: DryRunOption = False,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Decide on acquisitions: one key each in a terminal, through an Excel sheet, or in bulk.

    In a pipe, or with --format, it lists the pairs that wait.
    """
    decides = from_sheet is not None or accept_above is not None
    if sum(mode is not None for mode in (to_sheet, from_sheet, accept_above)) > 1:
        raise InputError("Give only one of --to-sheet, --from-sheet and --accept-above.")
    if dry_run and not decides:
        raise InputError("--dry-run goes with --from-sheet or --accept-above.")
    if decides and (limit or min_probability is not None or (from_sheet and since is not None)):
        raise InputError("--from-sheet takes no filter, and --accept-above only --since.")
    with KnowledgeBase(home) as base:
        for recovered in [] if dry_run else base.recover_sittings():
            say("An earlier review was interrupted. Its answers:")
            _tell(recovered)
        if from_sheet:
            reviewed = base.read_review_sheet(from_sheet, dry_run)
        elif accept_above is not None:
            reviewed = base.accept_above(accept_above, since=since, dry_run=dry_run)
            if not reviewed.applied:
                say("No acquisition is that probable. Scores do not count as probabilities.")
        else:
            queue = base.review_queue(since=since, min_probability=min_probability, limit=limit)
            if not to_sheet and (form or not (sys.stdin.isatty() and sys.stdout.isatty())):
                show(queue, form)
                return
            if not queue:
                filtered = since is not None or min_probability is not None
                say(f"Nothing{' that passes the filter' * filtered} waits for review.")
                return
            if to_sheet:
                base.write_review_sheet(to_sheet, queue, force)
                say(f"Wrote {len(queue):,} pairs. Fill in the decision column, then run:")
                say(f"  kb review --from-sheet {shlex.quote(str(to_sheet))}")
                return
            reviewed = _sit(base, queue)
    _tell(reviewed, dry_run, form, as_result=True)
    if reviewed.unapplied:
        raise typer.Exit(1)


def _sit(base: KnowledgeBase, queue: Table) -> Reviewed:
    from rich.console import Console

    from kb.cli.keyboard import keyboard
    from kb.cli.review_screen import Sitting

    journal, console = base.start_sitting(), Console()
    try:
        with keyboard() as keys, console.screen(hide_cursor=False):
            Sitting(base, queue, journal, keys, console).run()
        return base.finish_sitting(journal)
    except BaseException:
        journal.close()
        if journal.answers:
            say("Your answers are kept. The next `kb review` applies them.")
        raise


def _tell(
    reviewed: Reviewed, dry_run: bool = False, form: Format | None = None, as_result: bool = False
) -> None:
    counts = {
        "Would apply" if dry_run else "Applied": reviewed.applied,
        "already in force": reviewed.in_force,
        "undecided": reviewed.undecided,
        "not applied": len(reviewed.unapplied),
    }
    shown = [f"{what}: {n:,}" for place, (what, n) in enumerate(counts.items()) if n or not place]
    say("; ".join(shown) + ".")
    if reviewed.batch:
        say(f"That is batch {reviewed.batch}; `kb undo {reviewed.batch}` takes it back.")
    if as_result and (reviewed.unapplied or form):
        show(Table(Unapplied._fields, reviewed.unapplied), form)
    else:
        for _, term, hypernym, reason in reviewed.unapplied:
            say(f"  {term} is a {hypernym}: {reason}")
