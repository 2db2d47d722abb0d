"""A home and its database together: connecting, locking and recovering."""

import os
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from kb.errors import InputError, KBError, ServerError
from kb.graph.batches import Batch, History, current_user
from kb.graph.connection import Graph
from kb.graph.writes import internal
from kb.home import FORMAT_VERSION, Home, require_format
from kb.progress import log
from kb.server.address import Address
from kb.server.local import LocalServer

if TYPE_CHECKING:
    from kb.graph.writer import Writer

_PATIENCE = 1.0  # seconds of waiting for a lock before saying who holds it


class Store:
    """Connects on first use. `address` is a server of the user's own; None is the local one."""

    def __init__(self, home: Home, address: Address | None) -> None:
        self.home = home
        self.server = None if address else LocalServer(home)
        self._address = address
        self._graph: Graph | None = None
        self._locked = threading.RLock()
        self._depth = 0

    def close(self) -> None:
        if self._graph:
            self._graph.close()
            self._graph = None

    @property
    def has_database(self) -> bool:
        return self.server is None or self.server.has_database

    @property
    def graph(self) -> Graph:
        """The database, with any interrupted change finished."""
        if self._graph and self._graph.lost and not self._depth:
            self.close()
        if self._graph is None:
            if self.server:
                self.require_home()
            state = self._state(self.connect())
            if state and ("applying" in state or "indexed" not in state):
                self._recover()
        return self.connect()

    def require_home(self) -> None:
        if not self.home.exists:
            raise InputError(
                f"There is no knowledge base in {self.home.path}. Make one with `kb build` "
                "or `kb load`, or name another with --home."
            )

    def connect(self) -> Graph:
        """The database as it is, starting the local server if need be."""
        if self._graph is None:
            address = (
                (self.server.address() or self.server.start()) if self.server else self._address
            )
            assert address
            self._graph = Graph(address)
        return self._graph

    def state(self) -> dict[str, Any]:
        """The properties of the KnowledgeBase node."""
        return self._state(self.graph)

    def history(self) -> History:
        """The committed batches."""
        rows = self.graph.read(internal("batches")).column("batch")
        fields = Batch.__dataclass_fields__
        return History([Batch(**{k: v for k, v in row.items() if k in fields}) for row in rows])

    @contextmanager
    def exclusive(self, wait: bool = True) -> Iterator[None]:
        """Keep other commands from changing this home, also while the server is stopped."""
        from filelock import FileLock, Timeout

        with self._locked, ExitStack() as held:
            if not self._depth:
                self.home.create()
                lock, holder = FileLock(self.home.path / ".lock"), self.home.path / ".writer"
                try:
                    held.enter_context(lock.acquire(timeout=_PATIENCE if wait else 0))
                except Timeout:
                    if not wait:
                        raise
                    log.info("Waiting for another writer: %s.", holder.read_text())
                    held.enter_context(lock.acquire())
                holder.write_text(_who())
            self._depth += 1
            try:
                yield
            finally:
                self._depth -= 1

    @contextmanager
    def writing(self, wait: bool = True) -> Iterator["Writer"]:
        """Become the one writer. What the block stages but does not commit leaves no trace."""
        import sqlite3

        from kb.graph.ledger import Ledger
        from kb.graph.writer import Writer

        try:
            with (
                self.exclusive(wait),
                closing(Ledger(self.home.ledger)) as ledger,
                closing(Writer(self, ledger)) as writer,
            ):
                writer.begin()
                yield writer
        except BaseException as error:
            if not isinstance(error, InputError):
                self.close()  # the next use connects anew, and finishes what this one left
            if isinstance(error, sqlite3.OperationalError):
                raise KBError(
                    f"{self.home.ledger} could not be written: {error}. Check the free space "
                    "and the permissions, and run the command again."
                ) from error
            raise

    def prepare(self) -> dict[str, Any]:
        """Give the database our schema, unless it has it; return its state."""
        graph = self.connect()
        state = self._state(graph)
        if "indexed" in state:
            return state
        if not state and graph.read(internal("labels_in_use")).rows[0][0]:
            raise KBError(
                f"The database at {graph.address.bolt} already uses the label Term, Batch, "
                "KnowledgeBase or WriterLock for other data, which our constraints would bind. "
                "Use another database."
            )
        for statement in internal("schema").split(";\n"):
            graph.write(statement)
        graph.write(internal("create_lock"), format=FORMAT_VERSION)
        return state

    @contextmanager
    def database_lock(self) -> Iterator[None]:
        """Keep writers from other homes and machines out of the database."""
        graph = self.connect()

        def say_who() -> None:
            with suppress(KBError):
                # Not `_state`, whose failure would close the connection on which we wait.
                for state in graph.read(internal("state")).column("state"):
                    log.info("Waiting for another writer: %s.", state.get("writer", "unknown"))

        with ExitStack() as held:
            notice = threading.Timer(_PATIENCE, say_who)
            notice.start()
            try:
                held.enter_context(graph.locked(internal("take_lock")))
            finally:
                notice.cancel()
            # Elsewhere the lock file names the writer. In a cluster, this write also makes our
            # reads wait for all that the writer before us committed.
            if self.server is None:
                graph.write(internal("set_state"), state={"writer": _who()})
            yield

    def _recover(self) -> None:
        from filelock import Timeout

        # A held lock means that the writer is alive and will finish by itself.
        if not self._depth:
            with suppress(Timeout), self.writing(wait=False):
                pass

    def _state(self, graph: Graph) -> dict[str, Any]:
        try:
            states = graph.read(internal("state")).column("state")
        except ServerError:
            self.close()
            raise
        if not states:
            return {}
        require_format(states[0].get("format"), f"The database at {graph.address.bolt}")
        return dict(states[0])


def _who() -> str:
    return f"{current_user()} on {socket.gethostname()}, process {os.getpid()}"
