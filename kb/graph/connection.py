"""A connection to Neo4j whose failures come with a cause and a fix."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import neo4j
from neo4j import exceptions

from kb.errors import InputError, ServerError
from kb.server.address import Address
from kb.table import Table


def run(
    transaction: neo4j.Transaction | neo4j.ManagedTransaction, cypher: str, params: dict[str, Any]
) -> Table:
    """Run one statement and take all its rows."""
    result = transaction.run(cypher, params)
    return Table(tuple(result.keys()), [tuple(record) for record in result])


class Graph:
    """One database. Safe to share between threads, never across a fork."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.lost = False  # once true, the server may have stopped or moved
        with self._explained():
            self._driver = neo4j.GraphDatabase.driver(
                address.bolt,
                auth=(address.user, address.password),
                notifications_min_severity="OFF",
                telemetry_disabled=True,
                connection_timeout=10,
                max_transaction_retry_time=2,
                initial_retry_delay=0.1,
            )

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def session(self) -> Iterator[neo4j.Session]:
        """A session of the driver, on our database."""
        with (
            self._explained(),
            self._driver.session(database=self.address.database, fetch_size=20_000) as session,
        ):
            yield session

    def read(self, cypher: str, /, **params: Any) -> Table:
        """Run a statement in a transaction in which the server refuses to write."""
        with self.session() as session:
            return session.execute_read(run, cypher, params)

    def write(self, cypher: str, /, **params: Any) -> Table:
        """Run a statement in a transaction of its own."""
        with self.session() as session:
            return session.execute_write(run, cypher, params)

    def version(self) -> str:
        """A token that changes with every committed write, users' own included."""
        with self.session() as session:
            session.run("RETURN 1").consume()
            return " ".join(sorted(session.last_bookmarks().raw_values))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        where = f"Neo4j at {self.address.bolt}"
        try:
            yield
        except exceptions.AuthError as error:
            raise ServerError(
                f"{where} refused the user {self.address.user}. "
                "Check KB_NEO4J_USER and KB_NEO4J_PASSWORD."
            ) from error
        except exceptions.ConfigurationError as error:
            raise InputError(
                f"{self.address.bolt} is no Neo4j address. "
                "Set KB_NEO4J_URI to one such as bolt://localhost:7687."
            ) from error
        except exceptions.DriverError as error:
            self.lost = True
            raise ServerError(
                f"{where} cannot be reached. If it is your own server, start it or correct "
                "KB_NEO4J_URI; otherwise run the command again."
            ) from error
        except exceptions.Neo4jError as error:
            code = error.code or ""
            if code.endswith("DatabaseNotFound"):
                raise ServerError(
                    f"{where} has no database {self.address.database}. Check KB_NEO4J_DATABASE."
                ) from error
            if code.endswith("AccessMode"):
                raise InputError("This query writes. Run it with --write.") from error
            if ".ClientError.Statement." in code:
                raise InputError(f"Neo4j refused the query: {error.message}") from error
            raise ServerError(f"{where} failed: {error.message}") from error
