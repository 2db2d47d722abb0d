"""The work on one shard: read its pages, score their candidates, keep those with a chance."""

import hashlib
import threading
import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from kb.loaders.memory import collector_paused
from kb.loaders.rows import Alias
from kb.loaders.wikipedia.candidates import Candidate
from kb.loaders.wikipedia.classifier import load_classifier
from kb.loaders.wikipedia.dump import Shard, parse_shard
from kb.loaders.wikipedia.pages import PageReader

_TOKENISER = threading.Lock()  # a process has one, and a Dask worker may have many threads
_TEXT = pa.string()
SCHEMAS = {
    "candidates": pa.schema(
        [
            *((name, _TEXT) for name in Candidate._fields[:-1]),
            ("kind", pa.int8()),
            ("log_odds", pa.float64()),
        ]
    ),
    "aliases": pa.schema([(name, _TEXT) for name in Alias._fields]),
    "ambiguous": pa.schema([("name", _TEXT)]),
    "prose_headings": pa.schema([("name", _TEXT)]),
}


class Scan(NamedTuple):
    tables: dict[str, pa.Table]  # as in SCHEMAS
    articles: int
    candidates: int
    file_bytes: int


def scan_shard(shard: Shard, model: Path | None, floor: float) -> Scan:
    """All that the shard says, less the candidates whose log-odds are under `floor`."""
    with _TOKENISER, collector_paused():
        reader = PageReader()
        for page in parse_shard(shard):
            reader.read(page)
        log_odds = load_classifier(model).log_odds(reader.candidates)
        tables = tables_of(reader, log_odds, np.flatnonzero(log_odds >= floor))
        articles = reader.articles
        del reader
    return Scan(tables, articles, len(log_odds), shard.file_bytes)


def scan_once(shard: Shard, model: Path | None, floor: float, checkpoints: Path) -> Scan:
    """As `scan_shard`, but keep the result, so that a run that was killed need not repeat it."""
    file = checkpoints / f"{hashlib.sha256(shard.xml).hexdigest()}.parquet"
    if file.exists():
        row = pq.read_table(file)
        tables = {name: pa.Table.from_struct_array(row[name][0].values) for name in SCHEMAS}
        return Scan(tables, row["articles"][0].as_py(), row["found"][0].as_py(), shard.file_bytes)
    scan = scan_shard(shard, model, floor)
    lists = {name: _as_one_list(table) for name, table in scan.tables.items()}
    draft = file.with_suffix(f".{uuid.uuid4().hex}")
    row = pa.table(lists | {"articles": [scan.articles], "found": [scan.candidates]})
    pq.write_table(row, draft, compression="zstd")
    draft.replace(file)
    return scan


def _as_one_list(table: pa.Table) -> pa.Array:
    rows = pa.chunked_array(table.to_struct_array(), pa.struct(table.schema)).combine_chunks()
    return pa.ListArray.from_arrays([0, len(rows)], rows)


def tables_of(
    reader: PageReader, log_odds: NDArray[np.float64], kept: NDArray[np.intp]
) -> dict[str, pa.Table]:
    """What a reader has gathered, with only the candidates at these positions."""
    candidates = [*reader.candidates.columns(kept), log_odds[kept]] if len(kept) else []
    return {
        "candidates": _table("candidates", candidates),
        "aliases": _table("aliases", zip(*reader.aliases, strict=True)),
        "ambiguous": _table("ambiguous", [reader.ambiguous]),
        "prose_headings": _table("prose_headings", [reader.prose_headings]),
    }


def _table(name: str, columns: Iterable[Sequence[object] | NDArray[np.float64]]) -> pa.Table:
    data = list(columns)
    return pa.table(data, schema=SCHEMAS[name]) if data else SCHEMAS[name].empty_table()
