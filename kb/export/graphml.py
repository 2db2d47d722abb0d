"""The graph for networkx, and through GraphML for Gephi, Cytoscape and yEd."""

from typing import Any, BinaryIO

import networkx as nx

from kb.export.selection import Selection
from kb.export.tables import COLUMNS, flat


def as_digraph(selection: Selection) -> Any:
    """A `networkx.DiGraph` whose edges run from hyponym to hypernym. Attributes are scalars."""
    graph = nx.DiGraph()
    graph.add_nodes_from((term, {"label": term}) for term in selection.terms())
    for key, names in (("aliases", selection.aliases), ("ids", selection.ids)):
        nx.set_node_attributes(graph, {term: "; ".join(names[term]) for term in names}, key)
    for edge in selection.edges:
        values = zip(COLUMNS, flat(edge), strict=True)
        about = {key: value for key, value in values if value not in (None, "")}
        graph.add_edge(about.pop("hyponym"), about.pop("hypernym"), **about)
    return graph


def write_graphml(selection: Selection, file: BinaryIO) -> None:
    nx.write_graphml(as_digraph(selection), file, named_key_ids=True)
