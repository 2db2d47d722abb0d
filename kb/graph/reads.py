"""The whole taxonomy as a table, for work that runs in memory."""

import hashlib
from contextlib import suppress

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from kb.graph.batches import digest
from kb.graph.derive import Edge, PairKey
from kb.graph.plan import Plan
from kb.graph.store import Store
from kb.graph.writes import internal
from kb.home import replacing

SCHEMA = pa.schema([("hyponym", pa.string()), ("hypernym", pa.string()), ("qualified", pa.bool_())])
_ORDER = [("hyponym", "ascending"), ("hypernym", "ascending"), ("qualified", "ascending")]


def taxonomy_version(store: Store) -> str:
    """A name for the graph's present contents."""
    return digest(store.graph.version(), store.graph.read(internal("last_batch")).rows)


def taxonomy_edges(store: Store) -> pa.Table:
    """Every IS_A edge, sorted. A copy in the home's cache serves until the graph changes."""
    copy = store.home.cache / f"taxonomy-{taxonomy_version(store)}.parquet"
    with suppress(FileNotFoundError):
        return pq.read_table(copy)
    hyponyms: list[str] = []
    hypernyms: list[str] = []
    qualified: list[bool] = []
    for hypernym, is_qualified, names in store.graph.read(internal("taxonomy")).rows:
        hyponyms += names
        hypernyms += [hypernym] * len(names)
        qualified += [is_qualified] * len(names)
    edges = pa.table([hyponyms, hypernyms, qualified], schema=SCHEMA).sort_by(_ORDER)
    if store.home.exists:
        copy.parent.mkdir(exist_ok=True)
        for old in copy.parent.glob("taxonomy-*.parquet"):
            old.unlink(missing_ok=True)
        with replacing(copy) as draft:
            pq.write_table(edges, draft)
    return edges


def rejections(store: Store) -> dict[str, list[str]]:
    """The hypernyms that were rejected for each term."""
    return {row["term"]: row["hypernyms"] for row in store.graph.read(internal("rejected"))}


def edges_digest(edges: pa.Table) -> str:
    """A fingerprint of sorted edges."""
    text = pa.BufferOutputStream()
    pyarrow.csv.write_csv(edges, text)
    return hashlib.sha256(text.getvalue()).hexdigest()


def after_plan(edges: pa.Table, plan: Plan) -> pa.Table:
    """The IS_A edges as they will be once the plan is written."""
    if gone := [*plan.removed, *plan.changed]:
        keys = pa.table(list(zip(*gone, strict=True)), names=["hyponym", "hypernym"])
        edges = edges.join(keys, keys.column_names, join_type="left anti")
    return pa.concat_tables([edges, _is_a(plan.added), _is_a(plan.changed)]).sort_by(_ORDER)


def _is_a(edges: dict[PairKey, Edge]) -> pa.Table:
    pairs = [pair for pair, edge in edges.items() if edge.type == "IS_A"]
    qualified = ["qualified" in edges[pair].properties for pair in pairs]
    columns = [[pair[0] for pair in pairs], [pair[1] for pair in pairs], qualified]
    return pa.table(columns, schema=SCHEMA)
