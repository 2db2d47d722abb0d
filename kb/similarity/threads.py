"""Run compiled code, which releases the interpreter's lock, on all cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")


def map_threads(
    function: Callable[[Part], Result], parts: Sequence[Part], most: int | None = None
) -> Iterator[Result]:
    """Yield results in order. Unlike numba's own pool, this is safe under a caller's threads."""
    if len(parts) < 2:
        yield from map(function, parts)
        return
    from loky import cpu_count  # knows about affinity and container quotas

    with ThreadPoolExecutor(min(cpu_count(), most or len(parts))) as pool:
        yield from pool.map(function, parts)


def slices(total: int, size: int) -> list[slice]:
    """Cut `range(total)` into runs of at most `size`."""
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]
