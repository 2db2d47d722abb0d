"""Progress on standard error: bars on a terminal, an occasional line in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from functools import cache
from typing import TYPE_CHECKING

from kb.cli.output import printable, say
from kb.progress import Advance

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BETWEEN_LINES = 30


@contextmanager
def show_task(description: str, total: float | None) -> Iterator[Advance]:
    if not sys.stderr.isatty():
        yield _lines(description, total)
        return
    bars = _bars()
    with nullcontext() if bars.task_ids else bars:
        task = bars.add_task(printable(description), total=total)
        try:
            yield lambda amount: bars.advance(task, amount)
        finally:
            bars.remove_task(task)


@cache
def _bars() -> "Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        speed_estimate_period=300,
    )


def _lines(description: str, total: float | None) -> Advance:
    started = said = time.monotonic()
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal done, said
        done += amount
        now = time.monotonic()
        if total and done and now - said >= _SECONDS_BETWEEN_LINES:
            said = now
            left = timedelta(seconds=round((now - started) * max(0, total - done) / done))
            say(f"{description}: {done / total:.0%}, about {left} left")

    return advance
