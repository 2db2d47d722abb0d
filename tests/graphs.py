"""Ways to empty and to inspect a real graph."""

import json
import shutil


def empty(base):
    """Remove all data, but keep the running server and its indexes."""
    base.home.create()
    base.store.prepare()
    base.graph.write("MATCH (n) WHERE NOT n:WriterLock AND NOT n:KnowledgeBase DETACH DELETE n")
    base.graph.write("MATCH (n:KnowledgeBase) SET n = {kb: true, format: n.format, indexed: true}")
    for path in base.home.path.iterdir():
        if path not in (base.home.server, base.home.manifest) and path.name[0] != ".":
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def edges(base, edge_type="IS_A"):
    """The (hyponym, hypernym) pairs of one edge type."""
    query = "MATCH (a:Term)-[r]->(b:Term) WHERE type(r) = $type RETURN a.name, b.name"
    return sorted(base.graph.read(query, type=edge_type).rows)


def snapshot(base):
    """Every term and every edge between terms, with all labels and properties."""
    terms = base.graph.read("MATCH (n:Term) RETURN labels(n), properties(n)")
    links = base.graph.read(
        "MATCH (a:Term)-[r]->(b:Term) RETURN a.name, type(r), b.name, properties(r)"
    )
    rows = [*terms.rows, *links.rows]
    return sorted(json.dumps(row, sort_keys=True, ensure_ascii=False) for row in rows)
