"""Run a plain function over shards on all cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, islice
from typing import TypeVar

import loky

Shard = TypeVar("Shard")
Result = TypeVar("Result")


def map_shards(
    function: Callable[[Shard], Result], shards: Iterable[Shard], workers: int | None = None
) -> Iterator[Result]:
    """Yield results in order, reading only a few shards ahead so that memory stays flat."""
    workers = workers or loky.cpu_count()
    rest = iter(shards)
    first = list(islice(rest, 2))
    if workers == 1 or len(first) < 2:
        yield from map(function, chain(first, rest))
        return
    # loky starts clean processes (no forked driver) and needs no __main__ guard in users' scripts.
    executor = loky.ProcessPoolExecutor(workers)
    running: deque[Future[Result]] = deque()
    try:
        for shard in chain(first, rest):
            running.append(executor.submit(function, shard))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        executor.shutdown(kill_workers=bool(running))
