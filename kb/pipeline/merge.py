"""Add up the rows of many parts in DuckDB, which spills to disk what memory cannot hold."""

import glob
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import psutil
import pyarrow as pa

from kb.loaders.corpus.shards import SCHEMAS
from kb.loaders.text.contexts import Kind
from kb.progress import Advance, task
from kb.similarity.counts import Counts, CountsWriter

_MAX_MEMORY = 3 * 2**30  # bytes; never more than a third of the machine's either

# For each document, the one part that speaks for it.
_CHOOSE = """
    CREATE TABLE chosen AS
    WITH wanted AS (
        SELECT document, arg_max(setting, part) AS setting
        FROM held JOIN loads USING (part) GROUP BY document)
    SELECT document, min(part) AS part
    FROM all_documents JOIN parts USING (part) JOIN wanted USING (document, setting)
    GROUP BY document
"""
_NOUNS = """
    CREATE TABLE spellings AS
    SELECT noun AS spelling, coalesce(any_value(aliases.term), noun) AS name,
           sum(total) AS total, sum(fit) AS fit
    FROM (SELECT noun, sum(count)::BIGINT AS total, sum(count * term::INTEGER)::BIGINT AS fit
          FROM mentions GROUP BY noun)
    LEFT JOIN aliases ON noun = variant GROUP BY noun;

    CREATE TABLE nouns AS
    SELECT (row_number() OVER (ORDER BY sum(total) DESC, name) - 1)::INTEGER AS row, name,
           sum(total)::BIGINT AS frequency, 2 * sum(fit) > sum(total) AS is_term
    FROM spellings GROUP BY name;

    CREATE TABLE rows AS SELECT spelling, row, name FROM spellings JOIN nouns USING (name)
"""
# Contexts become numbers before the cells are added up, which keeps that table small.
_CELLS = """
    CREATE OR REPLACE TABLE written AS
    SELECT before, word, "after", sum(count)::BIGINT AS total,
           before || coalesce(aliases.term, word) || "after" AS label
    FROM (SELECT before, word, "after", sum(count) AS count
          FROM contexts WHERE kind = {kind} GROUP BY ALL)
    LEFT JOIN aliases ON word = variant AND {kind} != {verb} GROUP BY ALL;

    CREATE OR REPLACE TABLE labels AS
    SELECT (row_number() OVER (ORDER BY sum(total) DESC, label) - 1)::INTEGER AS col, label
    FROM written GROUP BY label;

    CREATE OR REPLACE TABLE cols AS
    SELECT before, word, "after", col FROM written JOIN labels USING (label);

    SELECT row, col, sum(count)::BIGINT AS count
    FROM contexts JOIN cols USING (before, word, "after") JOIN rows ON noun = spelling
    WHERE kind = {kind} GROUP BY ALL
"""
_SENTENCES = """
    SELECT row, (dense_rank() OVER (ORDER BY document, sentence) - 1)::INTEGER AS col, 1 AS count
    FROM (SELECT DISTINCT row, document, sentence
          FROM mentions JOIN rows ON noun = spelling WHERE sentence IS NOT NULL)
"""
# A short example is the clearest.
_EXAMPLE = "count(*) AS count, arg_min(example, (length(example), example)) AS example"
_PATTERNS = f"""
    SELECT below.name AS hyponym, above.name AS hypernym, pattern, {_EXAMPLE}
    FROM patterns JOIN rows below ON hyponym = below.spelling
                  JOIN rows above ON hypernym = above.spelling
    WHERE below.row != above.row GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
"""
_COORDINATIONS = f"""
    SELECT one.name AS a, other.name AS b, above.name AS c, {_EXAMPLE}
    FROM coordinations JOIN rows one ON a = one.spelling JOIN rows other ON b = other.spelling
                       LEFT JOIN rows above ON c = above.spelling
    WHERE one.row != other.row GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
"""


def _strings(**columns: Sequence[str]) -> pa.Table:
    return pa.table({name: pa.array(values, pa.string()) for name, values in columns.items()})


def _open_parts(
    database: duckdb.DuckDBPyConnection, loads: Sequence[tuple[Path, str]], parts: Sequence[Path]
) -> None:
    """Make a view for each of the parts' tables, with the rows of the loads' documents only."""
    for view, files in (
        ("held", [file for file, _setting in loads]),
        *((f"all_{name}", [part / f"{name}.parquet" for part in parts]) for name in SCHEMAS),
    ):
        # DuckDB takes every path for a pattern.
        database.execute(f"SET VARIABLE {view} = ?", [[glob.escape(str(file)) for file in files]])
        database.execute(
            f"CREATE VIEW {view} AS SELECT *, file_index::INTEGER AS part "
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
            f"CREATE VIEW {name} AS FROM all_{name} SEMI JOIN chosen USING (document, part)"
        )


def merge_parts(
    loads: Sequence[tuple[Path, str]],
    parts: Sequence[Path],
    aliases: Mapping[str, str],
    out: Path,
    *,
    sentences: bool,
) -> None:
    """Write a counts folder from loads (file, setting) and the parts of their settings."""
    if not loads:
        Counts.write(out, [])
        return
    with TemporaryDirectory(prefix=".draft-", dir=out.parent) as scratch:
        memory = min(_MAX_MEMORY, psutil.virtual_memory().total // 3)
        settings: dict[str, str | bool | int | float | list[str]] = {
            "memory_limit": f"{memory}B",
            "temp_directory": scratch,
        }
        with (
            task("Merging counts", len(Kind) + 2) as advance,
            duckdb.connect(config=settings) as database,
        ):
            database.execute("SET enable_progress_bar = false")
            database.register(
                "aliases", _strings(variant=list(aliases), term=list(aliases.values()))
            )
            _open_parts(database, loads, parts)
            _write(database, CountsWriter(out), sentences, advance)


def _write(
    database: duckdb.DuckDBPyConnection, writer: CountsWriter, sentences: bool, advance: Advance
) -> None:
    def table(query: str) -> pa.Table:
        return database.sql(query).to_arrow_table()

    database.execute(_NOUNS)
    writer.nouns(table("SELECT name, frequency, is_term FROM nouns ORDER BY row"))
    advance(1)
    for kind in Kind:
        cells = table(_CELLS.format(kind=kind.value, verb=Kind.VERB.value))
        writer.matrix(kind.name.lower(), cells, table("SELECT label FROM labels ORDER BY col")[0])
        advance(1)
    if sentences:
        writer.sentences(table(_SENTENCES))
    total = table("SELECT coalesce(sum(sentences), 0)::BIGINT FROM documents")[0][0].as_py()
    writer.finish(total, table(_PATTERNS), table(_COORDINATIONS))
    advance(1)
