"""Finding a few names among millions, without first building a dictionary of them all."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

_DEARER = 30  # how many dictionary entries can be made in the time of one search


class Lookup(Mapping[str, int]):
    """Each name's number: by binary search, until a dictionary would have been cheaper.

    `order` has the numbers in the order of their names, and `whole` makes the dictionary.
    """

    def __init__(
        self,
        order: Sequence[int] | Any,
        name_of: Callable[[int], str],
        whole: Callable[[], dict[str, int]],
    ) -> None:
        self._order, self._name_of, self._make = order, name_of, whole
        self._searches_left = len(order) // _DEARER

    @cached_property
    def _whole(self) -> dict[str, int]:
        return self._make()

    def get(self, name: str, default: Any = None) -> Any:
        if self._searches_left <= 0:
            return self._whole.get(name, default)
        self._searches_left -= 1
        at = bisect_left(self._order, name, key=self._name_of)
        found = at < len(self._order) and self._name_of(self._order[at]) == name
        return int(self._order[at]) if found else default

    def __getitem__(self, name: str) -> int:
        number: int | None = self.get(name)
        if number is None:
            raise KeyError(name)
        return number

    def __iter__(self) -> Iterator[str]:
        return iter(self._whole)

    def __len__(self) -> int:
        return len(self._order)
