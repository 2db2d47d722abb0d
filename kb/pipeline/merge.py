"""Add up the rows of many parts, and keep the best-attested of them.

Large results are stored between steps: DuckDB may fail to spill several sorts or groupings at once.
"""

import glob
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection as Database

from kb.home import replacing
from kb.loaders.corpus.shards import SCHEMAS
from kb.loaders.spilling import spilling_database
from kb.loaders.text.contexts import Kind
from kb.progress import log, task
from kb.resources import require_room
from kb.similarity.counts import Counts, CountsWriter

# The later stages hold all of these in memory. With so many they fit 16 GB.
CEILINGS = {
    "nouns": 1_500_000,
    "verb contexts": 1_000_000,
    "verb cells": 30_000_000,
    "noun contexts": 1_500_000,
    "noun cells": 10_000_000,
    "coordination contexts": 1_000_000,
    "coordination cells": 4_000_000,
    "same-sentence mentions": 15_000_000,
    "patterns": 2_000_000,
    "coordinations": 2_000_000,
}
MAX_MEMORY = 3 * 2**30  # bytes for DuckDB
_DISK_PER_STORED_BYTE = 3
_SCRATCH = ".draft-merge-"  # backups leave out drafts

# For each document, the one part that speaks for it.
_CHOOSE = """
    CREATE OR REPLACE TABLE last_loads AS
    SELECT document, max(part) AS part FROM held GROUP BY document;

    CREATE OR REPLACE TABLE chosen AS
    SELECT document, min(part) AS part
    FROM all_documents JOIN parts USING (part)
    JOIN (SELECT document, setting FROM last_loads JOIN loads USING (part))
        USING (document, setting)
    GROUP BY document;

    DROP TABLE last_loads
"""
_SPELLINGS = """
    CREATE OR REPLACE TABLE spellings AS
    SELECT noun AS spelling, coalesce(aliases.term, noun) AS name, total, fit
    FROM (SELECT noun, sum(count)::BIGINT AS total, sum(count * term::INTEGER)::BIGINT AS fit
          FROM mentions GROUP BY noun)
    LEFT JOIN aliases ON noun = variant
"""
_NOUNS = """
    SELECT name, sum(total)::BIGINT AS frequency, 2 * sum(fit) > sum(total) AS is_term
    FROM spellings GROUP BY name
"""
_ROWS = """
    CREATE OR REPLACE TABLE nouns AS
    SELECT (row_number() OVER (ORDER BY frequency DESC, name) - 1)::INTEGER AS row, * FROM kept;

    CREATE OR REPLACE TABLE rows AS
    SELECT spelling, row, name FROM spellings JOIN nouns USING (name);

    DROP TABLE spellings
"""
_LABELLED = """
    CREATE OR REPLACE TEMP VIEW labelled AS
    SELECT noun, before || coalesce(aliases.term, word) || "after" AS label, count
    FROM contexts LEFT JOIN (FROM aliases WHERE {aliased}) aliases ON word = variant
    WHERE kind = {kind}
"""
_CONTEXTS = "SELECT label, sum(count)::BIGINT AS total FROM labelled GROUP BY label"
# Contexts become numbers before the cells are added up, which keeps that table small.
_PLACES = """
    CREATE OR REPLACE TABLE places AS
    SELECT (row_number() OVER (ORDER BY total DESC, label))::INTEGER AS place, label FROM kept
"""
_CELLS = """
    SELECT row, place, sum(count)::BIGINT AS count
    FROM labelled JOIN places USING (label) JOIN rows ON noun = spelling GROUP BY ALL
"""
# A context that the cuts left without a cell gets no column.
_MATRIX = """
    CREATE OR REPLACE TABLE {name}_contexts AS
    SELECT (row_number() OVER (ORDER BY place) - 1)::INTEGER AS col, place, label
    FROM places SEMI JOIN kept USING (place);

    CREATE OR REPLACE TABLE {name}_cells AS
    SELECT row, col, count FROM kept JOIN {name}_contexts USING (place)
"""
# A document's number is a hash, so the first ones are a fair sample.
_SAMPLE = """
    CREATE OR REPLACE TABLE sizes AS
    SELECT document, count(*) AS size FROM mentions WHERE sentence IS NOT NULL GROUP BY document;

    CREATE OR REPLACE TABLE left_out AS
    FROM sizes QUALIFY sum(size) OVER (ORDER BY document ROWS UNBOUNDED PRECEDING) - size >= {most};

    CREATE OR REPLACE TABLE kept AS
    SELECT DISTINCT row, document, sentence
    FROM mentions ANTI JOIN left_out USING (document) JOIN rows ON noun = spelling
    WHERE sentence IS NOT NULL;

    CREATE OR REPLACE TABLE sentence_cells AS
    SELECT row, (dense_rank() OVER (ORDER BY document, sentence) - 1)::INTEGER AS col, 1 AS count
    FROM kept
"""
_MATCHES = {
    "patterns": """
        SELECT below.name AS hyponym, above.name AS hypernym, pattern, example
        FROM patterns JOIN rows below ON hyponym = below.spelling
                      JOIN rows above ON hypernym = above.spelling
        WHERE below.row != above.row
    """,
    "coordinations": """
        SELECT one.name AS a, other.name AS b, above.name AS c, example
        FROM coordinations JOIN rows one ON a = one.spelling JOIN rows other ON b = other.spelling
                           LEFT JOIN rows above ON c = above.spelling
        WHERE one.row != other.row
    """,
}
# A short example is the clearest. With arg_min after the joins, DuckDB runs out of memory.
_EVIDENCE = """
    SELECT {keys}, count(*) OVER (PARTITION BY {keys}) AS count, example FROM matches
    QUALIFY row_number() OVER (PARTITION BY {keys} ORDER BY length(example), example) = 1
"""


class _Size(NamedTuple):
    what: str
    found: int
    kept: int


def _number(database: Database, query: str) -> int:
    return int(database.sql(query).fetchall()[0][0] or 0)


def _keep(database: Database, what: str, query: str, best_first: str) -> _Size:
    """Make the table `kept` of as many of the query's rows as the ceiling allows."""
    database.execute(f"CREATE OR REPLACE TABLE kept AS {query}")
    found, most = _number(database, "SELECT count(*) FROM kept"), CEILINGS[what]
    if found > most:
        database.execute(
            f"CREATE OR REPLACE TABLE kept AS FROM kept ORDER BY {best_first} LIMIT {most}"
        )
    return _Size(what, found, min(found, most))


def _nouns(database: Database) -> Iterator[_Size]:
    database.execute(_SPELLINGS)
    yield _keep(database, "nouns", _NOUNS, "frequency DESC, name")
    database.execute(_ROWS)


def _matrix(kind: Kind, database: Database) -> Iterator[_Size]:
    name = kind.name.lower()
    database.execute(_LABELLED.format(kind=kind.value, aliased=kind != Kind.VERB))
    yield _keep(database, f"{name} contexts", _CONTEXTS, "total DESC, label")
    database.execute(_PLACES)
    # Of equal cells, those in common contexts stay: they are what nouns can share.
    yield _keep(database, f"{name} cells", _CELLS, "count DESC, place, row")
    database.execute(_MATRIX.format(name=name))


def _sentences(database: Database) -> Iterator[_Size]:
    what = "same-sentence mentions"
    database.execute(_SAMPLE.format(most=CEILINGS[what]))
    found, lost = (_number(database, f"SELECT sum(size) FROM {t}") for t in ("sizes", "left_out"))
    yield _Size(what, found, found - lost)


def _evidence(name: str, database: Database) -> Iterator[_Size]:
    keys = ", ".join(SCHEMAS[name].names[1:-1])
    database.execute(f"CREATE OR REPLACE TABLE matches AS {_MATCHES[name]}")
    yield _keep(database, name, _EVIDENCE.format(keys=keys), f"count DESC, {keys}")
    database.execute(f"CREATE OR REPLACE TABLE best_{name} AS FROM kept")


def _open_parts(
    database: Database, loads: Sequence[tuple[Path, str]], parts: Sequence[Path]
) -> None:
    """Make a view for each of the parts' tables, with the rows of the loads' documents only."""
    for view, files in (
        ("held", [file for file, _setting in loads]),
        *((f"all_{name}", [part / f"{name}.parquet" for part in parts]) for name in SCHEMAS),
    ):
        # DuckDB takes every path for a pattern.
        database.execute(f"SET VARIABLE {view} = ?", [[glob.escape(str(file)) for file in files]])
        database.execute(
            f"CREATE TEMP VIEW {view} AS SELECT *, file_index::INTEGER AS part "
            f"FROM read_parquet(getvariable('{view}'), hive_partitioning = false)"
        )
    for name, settings in (
        ("loads", [setting for _file, setting in loads]),
        ("parts", [part.parent.name for part in parts]),
    ):
        database.register(name, pa.table({"part": range(len(settings)), "setting": settings}))
    database.execute(_CHOOSE)
    for name in SCHEMAS:
        database.execute(
            f"CREATE TEMP VIEW {name} AS FROM all_{name} SEMI JOIN chosen USING (document, part)"
        )


def _add_up(database: Database, sentences: bool) -> None:
    """Run the steps that no earlier run finished."""
    steps: list[Callable[[Database], Iterator[_Size]]] = [
        _nouns,
        *(partial(_matrix, kind) for kind in Kind),
        *([_sentences] if sentences else []),
        *(partial(_evidence, name) for name in _MATCHES),
    ]
    database.execute(
        "CREATE TABLE IF NOT EXISTS done (step INTEGER, what TEXT, found BIGINT, kept BIGINT)"
    )
    finished = _number(database, "SELECT max(step) FROM done")
    with task("Merging counts", len(steps) - finished) as advance:
        for number, step in enumerate(steps[finished:], finished + 1):
            sizes = [size._asdict() for size in step(database)]
            database.execute(
                f"INSERT INTO done SELECT {number}, unnest(?, max_depth := 2)", [sizes]
            )
            advance(1)
    cuts = database.sql("SELECT kept, found, what FROM done WHERE kept < found ORDER BY step, what")
    if said := [f"{kept:,} of {found:,} {what}" for kept, found, what in cuts.fetchall()]:
        log.warning("To fit in memory, the counts keep %s.", ", ".join(said))


def _write(database: Database, writer: CountsWriter, sentences: bool) -> None:
    def table(query: str) -> pa.Table:
        return database.sql(query).to_arrow_table()

    writer.nouns(table("SELECT name, frequency, is_term FROM nouns ORDER BY row"))
    for name in (kind.name.lower() for kind in Kind):
        labels = table(f"SELECT label FROM {name}_contexts ORDER BY col")[0]
        writer.matrix(name, table(f"FROM {name}_cells"), labels)
    total = "SELECT sum(sentences) FROM documents"
    if sentences:
        writer.sentences(table("FROM sentence_cells"))
        # Measures of association need the total of the same sample.
        total += " WHERE document < ALL (SELECT min(document) FROM left_out HAVING count(*) > 0)"
    evidence = (table(f"FROM best_{name} ORDER BY 1, 2, 3") for name in _MATCHES)
    writer.finish(_number(database, total), *evidence)


def _bytes(folders: Sequence[Path]) -> int:
    return sum(file.stat().st_size for folder in folders for file in folder.glob("*"))


def merge_parts(
    loads: Sequence[tuple[Path, str]],
    parts: Sequence[Path],
    aliases: Mapping[str, str],
    out: Path,
    *,
    sentences: bool,
) -> None:
    """Write a counts folder from loads (file, setting) and the parts of their settings.

    A run that stops leaves its finished steps beside `out`. The next run goes on from them if it
    has the same input, and deletes them if not.
    """
    inputs = loads, parts, sorted(aliases.items()), sentences, CEILINGS, version("japanese-isa-kb")
    scratch = out.with_name(_SCRATCH + blake2b(repr(inputs).encode(), digest_size=8).hexdigest())
    for left in set(out.parent.glob(f"{_SCRATCH}*")) - {scratch}:
        shutil.rmtree(left)
    if not loads:
        Counts.write(out, [])
        return
    out.parent.mkdir(parents=True, exist_ok=True)
    disk = _DISK_PER_STORED_BYTE * _bytes(parts) - _bytes([scratch, scratch / "spill"])
    require_room("Merging counts", out.parent, disk=disk)
    written = scratch / "counts"
    shutil.rmtree(written, ignore_errors=True)
    with spilling_database(scratch, MAX_MEMORY) as database:
        columns = pa.schema({"variant": pa.string(), "term": pa.string()})
        database.register(
            "aliases", pa.table([list(aliases), list(aliases.values())], schema=columns)
        )
        _open_parts(database, loads, parts)
        _add_up(database, sentences)
        _write(database, CountsWriter(written), sentences)
    with replacing(out) as draft:
        written.rename(draft)
    shutil.rmtree(scratch)
