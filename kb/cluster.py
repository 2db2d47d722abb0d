"""An optional Dask cluster, on which the local pool's functions run unchanged."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from importlib.metadata import version
from typing import Any, TypeVar

from kb.errors import InputError, KBError

Shard = TypeVar("Shard")
Result = TypeVar("Result")

CONNECT_SECONDS = 10
WORKER_SECONDS = 60  # of waiting for a worker, when there is none
# Dask compares its own packages only. These decide what a shard gives.
_PACKAGES = ("japanese-isa-kb", "fugashi", "ipadic")

_client: ContextVar[Any] = ContextVar("client", default=None)


@contextmanager
def on_cluster(scheduler: str | None) -> Iterator[None]:
    """Within the block, extraction, counting and neighbour search run on this Dask scheduler.

    Its workers need the same release of kb, and the inputs and the home at the same paths.
    """
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm.core import CommClosedError
    except ImportError:
        raise InputError("--scheduler needs Dask. Install kb with its extra `dask`.") from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise KBError(
            f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`, and give "
            "the address that it prints."
        ) from error
    token = _client.set(client)
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
        yield
    except (CancelledError, CommClosedError, ClosedClientError) as error:
        raise KBError(
            f"The Dask scheduler at {scheduler} went away. Start it and run the command again."
        ) from error
    except (KilledWorker, TimeoutError) as error:
        raise KBError(
            f"The Dask cluster at {scheduler} has no worker that stays alive. Start some with "
            "`dask worker`, check their memory, and run the command again."
        ) from error
    finally:
        _client.reset(token)
        client.close()


def in_use() -> bool:
    return _client.get() is not None


@cache
def _releases() -> str:
    return ", ".join(f"{package} {version(package)}" for package in _PACKAGES)


def _on_worker(releases: str, work: Callable[[], Result]) -> Result:
    # Checked for each shard, as a worker may join at any time.
    if releases != _releases():
        raise KBError(
            f"A Dask worker has {_releases()}, and this machine has {releases}. "
            "Install the same releases everywhere, and restart the workers."
        )
    try:
        return work()
    except (FileNotFoundError, PermissionError) as error:
        raise KBError(
            f"A Dask worker cannot use a file ({error}). Run the workers as the same user, with "
            "the inputs and the home at the same paths."
        ) from error


def map_remotely(function: Callable[[Shard], Result], shards: Iterable[Shard]) -> Iterator[Result]:
    """Yield the cluster's results in order. Dask runs a lost worker's shards again elsewhere."""
    client = _client.get()
    threads = sum(client.nthreads().values())

    def result(future: Future[Result]) -> Result:
        # Dask itself would wait for ever for the workers to come back.
        while wait([future], timeout=WORKER_SECONDS / 10).not_done:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        return future.result()

    # Dask would search a bare shard's lists, item by item, for tasks and futures.
    work = (partial(function, shard) for shard in shards)
    executor = client.get_executor(pure=False)
    yield from map_ahead(executor, partial(_on_worker, _releases()), work, 2 * threads, result)


def map_ahead(
    executor: Executor,
    function: Callable[[Shard], Result],
    shards: Iterable[Shard],
    ahead: int,
    result: Callable[[Future[Result]], Result] = Future.result,
) -> Iterator[Result]:
    """Yield results in order, reading only a few shards ahead so that memory stays flat."""
    running: deque[Future[Result]] = deque()
    try:
        for shard in shards:
            running.append(executor.submit(function, shard))
            if len(running) > ahead:
                yield result(running.popleft())
        while running:
            yield result(running.popleft())
    finally:
        for future in running:
            future.cancel()
