"""What every topic of the API stands on: the home, the graph, the counts and the taxonomy."""

from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from kb.home import Home
from kb.server.address import Address
from kb.server.local import LocalServer

if TYPE_CHECKING:
    from kb.acquisition.taxonomy import Taxonomy
    from kb.graph.connection import Graph
    from kb.graph.store import Store
    from kb.graph.writer import Writer
    from kb.similarity.counts import Counts


class Core:
    def __init__(self, home: Path | str | None = None, address: Address | None = None) -> None:
        """Open the knowledge base in `home` (default: KB_HOME, or one in the user's data folder).

        `address` (default: the KB_NEO4J_* variables) names a server of your own. Without one, the
        home's local server is started when first needed, and left running.
        """
        self.home = Home(home)
        LocalServer(self.home).recover()
        self.own_server = address or Address.from_environment()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Drop the connection. The server keeps running, and the next call connects again."""
        if "store" in self.__dict__:
            self.store.close()

    @cached_property
    def store(self) -> "Store":
        from kb.graph.store import Store

        return Store(self.home, self.own_server)

    @property
    def graph(self) -> "Graph":
        """The connection to Neo4j."""
        return self.store.graph

    def load_counts(self) -> "Counts":
        """The counts of the loaded text, as last merged."""
        from kb.pipeline import counting

        if counts := counting.current(self.home):
            return counts
        with self._editing() as writer:
            counts = counting.merged(self.home, writer)
            counting.adopt(self.home, counts)
            return counts

    def load_taxonomy(self) -> "Taxonomy":
        """The IS_A edges of now, users' own included, as a matrix."""
        from kb.graph.reads import taxonomy_edges
        from kb.pipeline.stages import as_taxonomy

        return as_taxonomy(taxonomy_edges(self.store))

    def _editing(self) -> "AbstractContextManager[Writer]":
        """The writer of a knowledge base that must already exist."""
        self.store.require_home()
        return self.store.writing()
