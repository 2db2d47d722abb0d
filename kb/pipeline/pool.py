"""Run a plain function over shards, on all cores or on the cluster."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

import loky

from kb import cluster
from kb.cluster import Result, Shard
from kb.errors import KBError


def map_shards(
    function: Callable[[Shard], Result], shards: Iterable[Shard], workers: int | None = None
) -> Iterator[Result]:
    """Yield each shard's result, in order."""
    if cluster.in_use():
        yield from cluster.map_remotely(function, shards)
        return
    workers = workers or loky.cpu_count()
    rest = iter(shards)
    first = list(islice(rest, 2))
    if workers == 1 or len(first) < 2:
        yield from map(function, chain(first, rest))
        return
    # loky starts clean processes (no forked driver) and needs no __main__ guard in users' scripts.
    executor = loky.ProcessPoolExecutor(workers)
    finished = False
    try:
        yield from cluster.map_ahead(executor, function, chain(first, rest), 2 * workers)
        finished = True
    except loky.BrokenProcessPool as error:
        raise KBError(
            "A worker process was killed, most likely for lack of memory. Free some, or set "
            "LOKY_MAX_CPU_COUNT to use fewer cores, and run the command again."
        ) from error
    finally:
        executor.shutdown(kill_workers=not finished)
