"""The active assertions at one point of history, with aliases resolved."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from kb.graph.batches import ALIASES, Assertion, History, Kind, Standing
from kb.graph.ledger import Ledger, Side


class View:
    """Reads only the rows of the names that it is asked about."""

    def __init__(self, ledger: Ledger, history: History) -> None:
        self.history = history
        self._ledger = ledger
        self._has_aliases = bool(history.kinds & ALIASES)
        self._next: dict[str, Assertion | None] = {}

    def rows(self, side: Side, names: Collection[str], kinds: Iterable[int]) -> list[Assertion]:
        """Active rows that spell one of these names on this side.

        A row that a newer version of its source repeats keeps the number of its first batch.
        """
        history = self.history
        rows = self._ledger.about(side, names, history.kinds.intersection(kinds))
        active = [row for row in rows if row.batch in history.active_ids]
        if len(active) == len(rows):
            return active

        def claim(row: Assertion) -> tuple[str, str, int, str]:
            return row.hyponym, row.hypernym, row.kind, history.batches[row.batch].source

        replaced = [row for row in rows if history.standing.get(row.batch) is Standing.REPLACED]
        replaced.sort(key=lambda row: -row.batch)
        first = {claim(row): row.batch for row in replaced}
        return [row._replace(batch=first.get(claim(row), row.batch)) for row in active]

    def aliases(self, names: Iterable[str]) -> dict[str, str]:
        """The term that each variant among these names stands for, at the end of any chain."""
        if not self._has_aliases:
            return {}
        names = set(names)
        frontier = names - self._next.keys()
        while frontier:
            self._learn(frontier)
            links = filter(None, map(self._next.get, frontier))
            frontier = {link.hypernym for link in links} - self._next.keys()
        return {name: end for name in names if (end := self._follow(name)) != name}

    def alias_batch(self, variant: str) -> int:
        link = self._next[variant]
        return link.batch if link else 0

    def spellings(self, names: Iterable[str]) -> set[str]:
        """These names and all that some alias row leads to them."""
        found = frontier = set(names)
        while frontier := {row.hyponym for row in self.rows("hypernym", frontier, ALIASES)} - found:
            found = found | frontier
        return found

    def _follow(self, name: str) -> str:
        seen, current = {name}, name
        while link := self._next[current]:
            current = link.hypernym
            if current in seen:
                return name  # a loop of redirects leads nowhere
            seen.add(current)
        return current

    def _learn(self, names: set[str]) -> None:
        self._next.update(dict.fromkeys(names))
        claims: dict[str, list[Assertion]] = defaultdict(list)
        for row in self.rows("hyponym", names, ALIASES):
            claims[row.hyponym].append(row)
        real_since = self._real_since(claims)
        for variant, rows in claims.items():
            link = max(rows, key=lambda row: (row.kind == Kind.ALIAS, row.batch, row.hypernym))
            since = min(row.batch for row in rows)
            if link.hypernym == variant:
                continue  # someone ended its being an alias
            if link.kind == Kind.ALIAS or since < real_since.get(variant, since + 1):
                self._next[variant] = link

    def _real_since(self, names: Collection[str]) -> dict[str, int]:
        """The batch from which each name is a term in its own right, which beats a redirect.

        A dump's mere mention of a name yields to the same dump's redirect.
        """
        since: dict[str, int] = {}
        sides: tuple[Side, ...] = ("hyponym", "hypernym")
        for side in sides:
            for row in self.rows(side, names, (Kind.PAIR, Kind.ACCEPT)):
                name = getattr(row, side)
                mention = bool(row.origin) and not (row.sense and side == "hyponym")
                since[name] = min(row.batch + mention, since.get(name, row.batch + 1))
        return since
