"""One writer's work: stage batches, see their effect, commit them together."""

import shutil
import tempfile
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kb import progress
from kb.errors import KBError, ServerError
from kb.graph import writes
from kb.graph.batches import Assertion, Batch, Kind
from kb.graph.ledger import Ledger
from kb.graph.neighbours import NeighbourEdges, write_neighbours
from kb.graph.plan import Found, Plan, make_plan
from kb.graph.view import View
from kb.graph.writes import internal
from kb.home import FORMAT_VERSION
from kb.loaders.memory import collector_paused
from kb.resources import require_room

if TYPE_CHECKING:
    from kb.graph.store import Store

# Below this many edges, writing to a running server is quicker than restarting it for the importer.
IMPORT_FROM = 300_000
_BYTES_AN_EDGE = 130  # in the store, and in the import file or transaction log
_BYTES_A_ROW = 700  # in memory, to derive its edge


class Writer:
    """Made by `Store.writing`, which holds the locks."""

    def __init__(self, store: "Store", ledger: Ledger) -> None:
        self.ledger = ledger
        self.staged: list[Batch] = []
        self.state: dict[str, Any] = {}
        self.online = False  # False until there is a database
        self._store = store
        self._lock = ExitStack()
        self._plan: Plan | None = None

    def begin(self) -> None:
        """Bring files and graph back in step after a crash."""
        if self._store.has_database:
            self._go_online()
        self._settle()
        self.view = self._committed = self._planned = View(self.ledger, self.ledger.history())
        if first := self.state.get("applying"):
            progress.log.info("Finishing batch %s, which was interrupted.", first)
            before = View(self.ledger, self.view.history.until(first))
            plan = make_plan(self.ledger, before, self.view, self.read)
            writes.write_plan(self._store.connect(), plan, [])

    def close(self) -> None:
        # The server has already dropped the lock of a connection that it lost.
        with suppress(ServerError):
            self._lock.close()

    @collector_paused()
    def stage(self, batch: Batch, rows: Sequence[Assertion] = ()) -> Batch | None:
        """Add a batch to this change. None if it repeats what its source already says."""
        if self.view.history.holds(batch):
            return None
        if len(rows) > writes.ROWS_PER_TRANSACTION:
            require_room("Loading", self._store.home.path, memory=len(rows) * _BYTES_A_ROW)
        batch = self.ledger.append(batch, rows)
        self.staged.append(batch)
        self.view = View(self.ledger, self.ledger.history())
        return batch

    def plan(self, also: Collection[str] = ()) -> Plan:
        """What the staged batches would do to the graph, and where the terms in `also` stand."""
        if self._plan is None or self._planned is not self.view or also:
            before = self._planned if self._plan else self._committed
            large = sum(batch.rows for batch in self.staged) >= IMPORT_FROM
            with progress.task("Deriving edges") if large else nullcontext():
                self._plan = make_plan(self.ledger, before, self.view, self.read, also, self._plan)
            self._planned = self.view
        return self._plan

    def read(self, names: Collection[str]) -> Found:
        """What the graph holds on these terms, without the staged batches."""
        return writes.read_terms(self._store.connect(), names) if self.online else Found()

    def active_rows(self, *kinds: Kind) -> list[Assertion]:
        """Every active assertion of these kinds."""
        batches = [b for b in self.view.history.active if set(kinds).intersection(b.kinds)]
        return [row for b in batches for row in self.ledger.rows_of(b.id) if row.kind in kinds]

    def commit(
        self, state: Mapping[str, Any] | None = None, neighbours: NeighbourEdges | None = None
    ) -> None:
        """Write the staged batches, then any neighbours, then these properties of the base."""
        self.ledger.save()
        if not self.online and self._store.has_database:  # another command started the server
            self._go_online()
            self._plan = None
        size = self._size(neighbours)
        if self._store.server and size > writes.ROWS_PER_TRANSACTION:
            # Replaced neighbours count in full: Neo4j reuses no room while our lock is open.
            require_room("Writing the graph", self._store.home.path, disk=size * _BYTES_AN_EDGE)
        importing = not self.online or (size >= IMPORT_FROM and self._may_import())
        (self._import if importing else self._write)(dict(state or {}), neighbours)
        self.ledger.settle(len(self.view.history.batches))
        self.staged, self._plan, self._committed = [], None, self.view

    def _go_online(self) -> None:
        self._store.prepare()
        self._lock.enter_context(self._store.database_lock())
        self.state = self._store.prepare()  # as the writer before us left it
        self.online = True

    def _settle(self) -> None:
        last = self._store.connect().read(internal("last_batch")).rows if self.online else []
        last_id, token = last[0] if last else (0, None)
        known = self.ledger.history().batches.get(last_id)
        if self.ledger.last_confirmed() > last_id or token != (known.token if known else None):
            raise KBError(
                f"The batches in {self._store.home.path} are not those of this database. A home "
                "belongs to one database: check --home and KB_NEO4J_URI, or restore a backup."
            )
        self.ledger.settle(last_id)

    def _may_import(self) -> bool:
        graph = self._store.connect()
        return bool(self._store.server) and not (
            graph.read(internal("holds_data")).rows[0][0] or graph.read(internal("own_indexes"))
        )

    def _write(self, state: dict[str, Any], neighbours: NeighbourEdges | None) -> None:
        graph = self._store.connect()
        if self.staged or self.plan().size:
            writes.write_plan(graph, self.plan(), self.staged)
        if neighbours is not None:
            write_neighbours(graph, neighbours)
        if state:
            graph.write(internal("set_state"), state=state)
            self.state |= state

    def _import(self, state: dict[str, Any], neighbours: NeighbourEdges | None) -> None:
        from kb.graph.importer import write_files

        server, cache = self._store.server, self._store.home.cache
        assert server
        state = {**self.state, **state, "format": FORMAT_VERSION}
        state.pop("indexed", None)  # the importer makes no indexes
        cache.mkdir(exist_ok=True)
        for left in cache.glob("import-*"):  # by a run that was killed
            shutil.rmtree(left)
        with tempfile.TemporaryDirectory(prefix="import-", dir=cache) as folder:
            with progress.task("Preparing the import"):
                files = write_files(Path(folder), self.plan(), self.staged, state, neighbours)
            self.close()
            self._store.close()
            server.import_graph(*files, self._size(neighbours))
        self._go_online()

    def _size(self, neighbours: NeighbourEdges | None) -> int:
        return self.plan().size + (len(neighbours) if neighbours else 0)
