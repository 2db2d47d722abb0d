"""Messages and progress. Silent unless the caller sets up logging or a display."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[float], None]
Display = Callable[[str, float | None], AbstractContextManager[Advance]]

log = logging.getLogger("kb")
display: ContextVar[Display | None] = ContextVar("display", default=None)


@contextmanager
def task(description: str, total: float | None = None) -> Iterator[Advance]:
    """Show a long step; call the yielded function with each amount of work done."""
    if show := display.get():
        with show(description, total) as advance:
            yield advance
    else:
        yield lambda _amount: None
