"""Users' own Cypher, with results as plain values."""

from collections.abc import Mapping
from typing import Any

from neo4j.exceptions import Neo4jError
from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point
from neo4j.time import Date, DateTime, Duration, Time

from kb.errors import InputError, ServerError
from kb.graph import failures
from kb.graph.connection import Graph, as_table
from kb.progress import log
from kb.table import Table

# In the program's own statements, these would be no fault of the user's.
_MISTAKES = (".ClientError.Schema.", ".ClientError.Procedure.", ".Statement.ExecutionFailed")


def execute(graph: Graph, cypher: str, parameters: Mapping[str, Any], write: bool) -> Table:
    """Run one statement. Unless `write` is set, the server refuses any change."""
    try:
        table = _write(graph, cypher, parameters) if write else graph.read(cypher, **parameters)
    except UnicodeEncodeError as error:
        raise InputError("The query or a parameter holds a broken byte. Use UTF-8.") from error
    except (OverflowError, TypeError, ValueError) as error:
        raise InputError(
            f"A parameter cannot be sent to Neo4j: {error}. Give text, booleans, numbers of "
            "up to 64 bits, and lists or maps with text keys of those."
        ) from error
    except ServerError as error:
        cause = error.__cause__
        if isinstance(cause, Neo4jError) and any(part in cause.code for part in _MISTAKES):
            raise failures.refusal(cause) from cause
        if write and failures.disconnected(cause):
            raise ServerError(
                f"The connection to Neo4j at {graph.address.bolt} broke, so the query may have "
                "written all, some or none of its changes. Look before you run it again."
            ) from cause
        raise
    return Table(table.columns, [tuple(map(plain, row)) for row in table.rows])


def _write(graph: Graph, cypher: str, parameters: Mapping[str, Any]) -> Table:
    # An implicit transaction never runs twice, and allows CALL { … } IN TRANSACTIONS.
    with graph.session() as session:
        result = session.run(cypher, dict(parameters))
        table = as_table(result)
        counters = vars(result.consume().counters)
    changes = [
        f"{name.replace('_', ' ')}: {count:,}"
        for name, count in counters.items()
        if type(count) is int and count
    ]
    log.info("%s.", ", ".join(changes).capitalize() or "Nothing changed")
    return table


def plain(value: Any) -> Any:
    """A value that JSON can hold: a node as its properties, a path as its nodes and edges."""
    match value:
        case str() | int() | float() | None:
            return value
        case Node():
            return plain(dict(value))
        case Relationship():
            return {**plain(dict(value)), "type": value.type}
        case Path():
            steps = zip(value.relationships, value.nodes[1:], strict=True)
            return plain([value.start_node, *(part for step in steps for part in step)])
        case Date() | DateTime() | Duration() | Time():
            return value.iso_format()
        case list() | Point() | bytes() | bytearray():
            return [plain(item) for item in value]
        case dict():
            return {key: plain(item) for key, item in value.items()}
    return str(value)  # a type of a later release, such as a vector
