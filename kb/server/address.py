"""Where a Neo4j server is, and how to sign in."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from kb.errors import InputError

_SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")


@dataclass(frozen=True)
class Address:
    """`console` is the Neo4j Browser's URL; it is empty where it is not known."""

    bolt: str
    console: str
    user: str
    password: str = field(repr=False)
    database: str

    @property
    def routed(self) -> bool:
        """Whether the driver chooses among the servers of a cluster."""
        return self.bolt.lower().startswith("neo4j")

    @staticmethod
    def from_environment() -> "Address | None":
        """The server of the user's own that KB_NEO4J_* name, if any."""
        uri = os.environ.get("KB_NEO4J_URI")
        if not uri:
            return None
        _check_uri(uri)
        return Address(
            bolt=uri,
            console=os.environ.get("KB_NEO4J_CONSOLE", ""),
            user=os.environ.get("KB_NEO4J_USER") or "neo4j",
            password=os.environ.get("KB_NEO4J_PASSWORD", ""),
            database=os.environ.get("KB_NEO4J_DATABASE") or "neo4j",
        )


def _check_uri(uri: str) -> None:
    # No message repeats the URI, which may hold a password.
    if "@" in uri:
        raise InputError(
            "KB_NEO4J_URI holds a user name. Give it in KB_NEO4J_USER, "
            "and the password in KB_NEO4J_PASSWORD."
        )
    try:
        parts = urlsplit(uri)
        valid = parts.scheme in _SCHEMES and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise InputError(
            "KB_NEO4J_URI is no Bolt address. Write it as bolt://HOST:7687 or neo4j+s://HOST."
        )
    # The driver would ignore a path, and so write to another database than the one meant.
    if parts.path.strip("/") or parts.fragment:
        raise InputError(
            "KB_NEO4J_URI goes on after the host and port. End it there, "
            "and name a database in KB_NEO4J_DATABASE."
        )
