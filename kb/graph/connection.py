"""A connection to Neo4j: transactions, their retries, and a lock that outlasts them."""

import random
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import neo4j
from neo4j.exceptions import DriverError, Neo4jError

from kb.errors import ServerError
from kb.graph import failures
from kb.server.address import Address
from kb.table import Table

_LEAST_BOLT = (5, 7)  # first spoken by Neo4j 5.26
_RETRY_SECONDS = 2.0
_ELECTION_SECONDS = 30.0  # for a cluster to find a new leader
_HEARTBEAT_SECONDS = 30.0


def as_table(result: neo4j.Result) -> Table:
    """All the rows of a result."""
    return Table(tuple(result.keys()), [tuple(record) for record in result])


class Graph:
    """One database. Safe to share between threads, never across a fork."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.lost = False  # once true, the server may have stopped or moved
        self._retry_seconds = _RETRY_SECONDS
        self._confirm_lock: Callable[[], None] | None = None
        # In a cluster, a read must wait until its server has the writes of our other sessions.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager() if address.routed else None
        with self._explained():
            self._driver = neo4j.GraphDatabase.driver(
                address.bolt,
                auth=(address.user, address.password),
                notifications_min_severity="OFF",
                telemetry_disabled=True,
                connection_timeout=10,
                liveness_check_timeout=1,  # a restart or a firewall ends idle connections unseen
            )

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def session(self) -> Iterator[neo4j.Session]:
        """A session of the driver that may write, unless a lock that we held is gone."""
        with self._explained(), self._session(neo4j.WRITE_ACCESS) as session:
            self._require_lock()
            yield session

    def read(self, cypher: str, /, **params: Any) -> Table:
        """Run a statement in a transaction in which the server refuses to write."""
        return self.transact([(cypher, params)], neo4j.READ_ACCESS)

    def write(self, cypher: str, /, **params: Any) -> Table:
        """Run a statement in a transaction of its own."""
        return self.transact([(cypher, params)])

    def transact(
        self, statements: Sequence[tuple[str, dict[str, Any]]], access: str = neo4j.WRITE_ACCESS
    ) -> Table:
        """Run statements as one transaction, and return the rows of the last.

        Only a transaction that is known not to have committed is tried again. The driver's own
        retries would rest a second after each deadlock, and give up on one after a time.
        """
        pause, deadline = 0.05, None
        with self._explained():
            while True:
                try:
                    return self._attempt(statements, access)
                except (DriverError, Neo4jError) as error:
                    deadline = deadline or time.monotonic() + self._retry_seconds
                    # The other side of a deadlock always gets through.
                    deadlock = failures.code_of(error).endswith("DeadlockDetected")
                    # A write may have lacked only the memory that our other writer held.
                    too_big = failures.out_of_memory(error) and access == neo4j.READ_ACCESS
                    late = time.monotonic() > deadline and not deadlock
                    if not error.is_retryable() or too_big or late:
                        raise
                time.sleep(pause * random.uniform(0.5, 1))
                pause = min(2 * pause, 1)

    def version(self) -> str:
        """A token that changes with every committed write, users' own included."""
        with self.session() as session:
            session.run("RETURN 1").consume()
            return " ".join(sorted(session.last_bookmarks().raw_values))

    @contextmanager
    def locked(self, cypher: str) -> Iterator[None]:
        """Hold the locks of a statement in an open transaction, which the server ends if we die.

        Should it end early, another writer may be at work, so our own writes are refused.
        """
        turn, released = threading.Lock(), threading.Event()

        def confirm() -> None:
            try:
                with turn:
                    transaction.run("RETURN 1").consume()
            except (DriverError, Neo4jError) as error:
                self.lost = True
                raise ServerError(
                    f"Neo4j at {self.address.bolt} stopped, or dropped the writer's lock. "
                    "Once it is up, run the command again."
                ) from error

        def keep_alive() -> None:
            # Proxies and firewalls cut a connection that is silent through a long computation.
            with suppress(ServerError):
                while not released.wait(_HEARTBEAT_SECONDS):
                    confirm()

        with self.session() as session:
            transaction = _wait_for_locks(session, cypher)
            heartbeat = threading.Thread(target=keep_alive, daemon=True)
            heartbeat.start()
            self._confirm_lock = confirm
            try:
                yield
            finally:
                self._confirm_lock = None
                released.set()
                heartbeat.join()
                with suppress(DriverError, Neo4jError):  # then the lock is gone already
                    transaction.close()

    def _attempt(self, statements: Sequence[tuple[str, dict[str, Any]]], access: str) -> Table:
        table = Table((), [])
        with self._session(access) as session, session.begin_transaction() as transaction:
            for cypher, params in statements:
                result = transaction.run(cypher, params)
                table = as_table(result)
                self._accept(result.consume().server)
            if access == neo4j.WRITE_ACCESS:
                self._require_lock()
        return table

    def _accept(self, server: neo4j.ServerInfo) -> None:
        if server.protocol_version < _LEAST_BOLT:
            raise ServerError(
                f"The server at {self.address.bolt} is {server.agent}, and "
                f"{failures.RELEASE_NEEDED} Upgrade it, or unset KB_NEO4J_URI for the local one."
            )
        if self.address.routed:  # not before, so that a wrong address fails at once
            self._retry_seconds = _ELECTION_SECONDS

    def _require_lock(self) -> None:
        if confirm := self._confirm_lock:
            confirm()

    def _session(self, access: str) -> neo4j.Session:
        return self._driver.session(
            database=self.address.database,
            default_access_mode=access,
            bookmark_manager=self._bookmarks,
            fetch_size=20_000,
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (DriverError, Neo4jError) as error:
            # Our bookmarks mean nothing to a database that was replaced.
            if failures.disconnected(error) or "Bookmark" in failures.code_of(error):
                self.lost = True
            raise failures.explain(error, self.address) from error


def _wait_for_locks(session: neo4j.Session, cypher: str) -> neo4j.Transaction:
    """A timeout of 0 lifts db.transaction.timeout, but not db.lock.acquisition.timeout."""
    while True:
        transaction = session.begin_transaction(timeout=0)
        try:
            transaction.run(cypher).consume()
            return transaction
        except Neo4jError as error:
            transaction.close()
            if not error.code.endswith(("LockAcquisitionTimeout", "DeadlockDetected")):
                raise
