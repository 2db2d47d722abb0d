"""Every batch's rows, in one SQLite file in the home, indexed by both names."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, replace
from operator import attrgetter
from pathlib import Path
from typing import Literal

from kb.graph.batches import Assertion, Batch, History, Kind

_SCHEMA = """
PRAGMA cache_size = -262144;
CREATE TABLE IF NOT EXISTS batches (
    id INTEGER PRIMARY KEY, description TEXT NOT NULL, first_row INTEGER NOT NULL,
    last_row INTEGER NOT NULL, confirmed INTEGER NOT NULL DEFAULT 0);
CREATE TABLE IF NOT EXISTS assertions (
    hyponym TEXT NOT NULL, hypernym TEXT NOT NULL, score REAL, origin TEXT, sense TEXT,
    article TEXT, line INTEGER, kind INTEGER NOT NULL, evidence TEXT, batch INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS by_hyponym ON assertions (hyponym, kind);
CREATE INDEX IF NOT EXISTS by_hypernym ON assertions (hypernym, kind);
"""
_OF_BATCH = (
    "rowid BETWEEN (SELECT first_row FROM batches WHERE id = :id) "
    "AND (SELECT last_row FROM batches WHERE id = :id)"
)

Side = Literal["hyponym", "hypernym"]


class _Unsaved:
    """A staged batch, indexed in memory when first asked."""

    def __init__(self, batch: Batch, rows: list[Assertion]) -> None:
        self.batch, self.rows = batch, rows
        self._indexes: dict[Side, dict[str, list[Assertion]]] = {}

    def about(self, side: Side, names: Collection[str], kinds: set[int]) -> list[Assertion]:
        if kinds.isdisjoint(self.batch.kinds):
            return []
        if side not in self._indexes:
            index, name_of = defaultdict(list), attrgetter(side)
            for row in self.rows:
                index[name_of(row)].append(row)
            self._indexes[side] = index
        rows_of = self._indexes[side].get
        return [row for name in names for row in rows_of(name, ()) if row.kind in kinds]


class Ledger:
    """Rows are saved here first, and count only once the graph holds their Batch node."""

    def __init__(self, path: Path | str) -> None:
        self._db = sqlite3.connect(path)
        self._db.executescript(_SCHEMA)
        self._unsaved: dict[int, _Unsaved] = {}

    def close(self) -> None:
        """Close, dropping whatever was not saved."""
        self._db.close()

    def history(self) -> History:
        rows = self._db.execute("SELECT description FROM batches ORDER BY id")
        saved = [Batch(**json.loads(description)) for (description,) in rows]
        return History(saved + [unsaved.batch for unsaved in self._unsaved.values()])

    def append(self, batch: Batch, rows: Sequence[Assertion]) -> Batch:
        """Add a batch under the next ID."""
        (last,) = self._db.execute("SELECT ifnull(max(id), 0) FROM batches").fetchone()
        batch = replace(
            batch,
            id=last + len(self._unsaved) + 1,
            rows=batch.rows or len(rows),
            kinds=sorted(map(int, {row.kind for row in rows})),
            extracted=any(row.origin and row.kind == Kind.PAIR for row in rows),
        )
        # Plain integers, which SQLite binds much faster than members of Kind.
        numbered = [Assertion(*row[:7], int(row.kind), row.evidence, batch.id) for row in rows]
        self._unsaved[batch.id] = _Unsaved(batch, numbered)
        return batch

    def save(self) -> None:
        """Write the appended batches, all or none."""
        with self._db:
            for batch_id, unsaved in self._unsaved.items():
                (end,) = self._db.execute("SELECT ifnull(max(rowid), 0) FROM assertions").fetchone()
                self._db.executemany(
                    "INSERT INTO assertions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", unsaved.rows
                )
                self._db.execute(
                    "INSERT INTO batches VALUES (?, ?, ?, ?, 0)",
                    (batch_id, json.dumps(asdict(unsaved.batch)), end + 1, end + len(unsaved.rows)),
                )
        self._unsaved.clear()

    def last_confirmed(self) -> int:
        """The newest batch that the graph is known to have committed."""
        query = "SELECT ifnull(max(id), 0) FROM batches WHERE confirmed"
        return int(self._db.execute(query).fetchone()[0])

    def settle(self, last_committed: int) -> None:
        """Confirm the batches that the graph committed, and drop those that never reached it."""
        later = self._db.execute("SELECT id FROM batches WHERE id > ?", (last_committed,))
        for (batch_id,) in later.fetchall():
            self._db.execute(f"DELETE FROM assertions WHERE {_OF_BATCH}", {"id": batch_id})
            self._db.execute("DELETE FROM batches WHERE id = ?", (batch_id,))
        self._db.execute("UPDATE batches SET confirmed = 1 WHERE NOT confirmed")
        self._db.commit()

    def rows_of(self, batch_id: int) -> list[Assertion]:
        if batch_id in self._unsaved:
            return self._unsaved[batch_id].rows
        rows = self._db.execute(f"SELECT * FROM assertions WHERE {_OF_BATCH}", {"id": batch_id})
        return list(map(Assertion._make, rows))

    def about(self, side: Side, names: Collection[str], kinds: Iterable[int]) -> list[Assertion]:
        """The rows of any batch, active or not, that have one of these names on this side."""
        wanted = set(map(int, kinds))
        if not names or not wanted:
            return []
        saved = self._db.execute(
            f"SELECT assertions.* FROM json_each(?) AS name CROSS JOIN assertions "
            f"ON {side} = name.value AND kind IN ({', '.join(map(str, wanted))})",
            (json.dumps(list(names), ensure_ascii=False),),
        )
        rows = list(map(Assertion._make, saved))
        for unsaved in self._unsaved.values():
            rows += unsaved.about(side, names, wanted)
        return rows
