"""Users' own Cypher, with results as plain values."""

from collections.abc import Mapping
from typing import Any

from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point
from neo4j.time import Date, DateTime, Duration, Time

from kb.errors import InputError
from kb.graph.connection import Graph
from kb.progress import log
from kb.table import Table


def execute(graph: Graph, cypher: str, parameters: Mapping[str, Any], write: bool) -> Table:
    """Run one statement. Unless `write` is set, the server refuses any change."""
    try:
        table = _write(graph, cypher, parameters) if write else graph.read(cypher, **parameters)
    except UnicodeEncodeError as error:
        raise InputError("The query or a parameter holds a broken byte. Use UTF-8.") from error
    return Table(table.columns, [tuple(map(plain, row)) for row in table.rows])


def _write(graph: Graph, cypher: str, parameters: Mapping[str, Any]) -> Table:
    # An implicit transaction is never retried, and allows CALL { … } IN TRANSACTIONS.
    with graph.session() as session:
        result = session.run(cypher, dict(parameters))
        table = Table(tuple(result.keys()), [tuple(record) for record in result])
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
        case list() | Point():
            return [plain(item) for item in value]
        case dict():
            return {key: plain(item) for key, item in value.items()}
    return value
