"""The work on one shard: read its pages, score their candidates, keep those with a chance."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kb.loaders.rows import Alias
from kb.loaders.wikipedia.candidates import Candidate
from kb.loaders.wikipedia.classifier import load_classifier
from kb.loaders.wikipedia.dump import Shard, parse_shard
from kb.loaders.wikipedia.pages import PageReader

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
    with collector_paused():
        reader = PageReader()
        for page in parse_shard(shard):
            reader.read(page)
        log_odds = load_classifier(model).log_odds(reader.candidates.features())
        tables = tables_of(reader, log_odds, np.flatnonzero(log_odds >= floor).tolist())
        articles = reader.articles
        del reader
    return Scan(tables, articles, len(log_odds), shard.file_bytes)


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many small tuples and no cycles: the search took a third of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def tables_of(
    reader: PageReader, log_odds: NDArray[np.float64], kept: list[int]
) -> dict[str, pa.Table]:
    """What a reader has gathered, with only the candidates at these positions."""
    candidates = [*zip(*reader.candidates.rows(kept), strict=True), log_odds[kept]]
    return {
        "candidates": _table("candidates", candidates if kept else []),
        "aliases": _table("aliases", zip(*reader.aliases, strict=True)),
        "ambiguous": _table("ambiguous", [reader.ambiguous]),
        "prose_headings": _table("prose_headings", [reader.prose_headings]),
    }


def _table(name: str, columns: Iterable[Sequence[object] | NDArray[np.float64]]) -> pa.Table:
    data = list(columns)
    return pa.table(data, schema=SCHEMAS[name]) if data else SCHEMAS[name].empty_table()
