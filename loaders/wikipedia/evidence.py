"""What the whole dump says of each candidate. Rows wait on disk, so memory stays flat."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import starmap
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from kb.loaders.rows import Alias, Pair
from kb.loaders.spilling import spilling_database
from kb.loaders.wikipedia.classifier import Classifier
from kb.loaders.wikipedia.scan import SCHEMAS

_MEMORY_LIMIT = 10**9  # bytes; beyond it DuckDB spills into the scratch folder
_BATCH = 10_000

# The rates are n / (n + a constant), so that a dump of any size gives values between 0 and 1.
_EVIDENCE = """
WITH best AS MATERIALIZED (
    SELECT hyponym, hypernym, origin, sense, article, head, kind,
           max(log_odds) AS log_odds, min(file_row_number) AS position
    FROM candidates GROUP BY ALL
), likely AS (
    SELECT hyponym, head, min(origin) AS first_origin, max(origin) AS last_origin,
           min(article) AS first_article, max(article) AS last_article
    FROM best WHERE log_odds > 0 GROUP BY ALL
), defined AS (
    SELECT * FROM best WHERE origin = 'definition' AND log_odds > 1
), kinds AS (
    SELECT hyponym, sense, bit_or(1::BIGINT << kind) AS kinds
    FROM defined WHERE kind > 0 GROUP BY ALL
), as_class AS (
    SELECT head, count(*) AS n FROM defined GROUP BY ALL
), as_attribute AS (
    SELECT name AS hypernym, count(*) AS n FROM prose_headings GROUP BY ALL
)
SELECT best.*,
    coalesce(first_origin <> origin OR last_origin <> origin, false)::INT AS other_source,
    coalesce(first_article <> article OR last_article <> article, false)::INT AS other_article,
    coalesce((as_class.n - 1) / (as_class.n + 4 + coalesce(as_attribute.n, 0)), 0) AS class_rate,
    coalesce(as_attribute.n / (as_attribute.n + 4 + coalesce(as_class.n, 0)), 0) AS attribute_rate,
    coalesce(kind > 0 AND (kinds & (1::BIGINT << kind)) = 0, false)::INT AS other_kind
FROM best
LEFT JOIN likely USING (hyponym, head)
LEFT JOIN kinds USING (hyponym, sense)
LEFT JOIN as_class USING (head)
LEFT JOIN as_attribute USING (hypernym)
"""
_ALIASES = """
SELECT variant, min(term) FROM aliases
ANTI JOIN ambiguous ON term = name
GROUP BY variant ORDER BY variant
"""


class Findings:
    """The tables of all shards: `add` each, `close`, then ask."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self._files = {name: folder / f"{name}.parquet" for name in SCHEMAS}
        self._writers = {
            name: stack.enter_context(pq.ParquetWriter(file, SCHEMAS[name], write_statistics=False))
            for name, file in self._files.items()
        }
        self._database = stack.enter_context(spilling_database(folder / "database", _MEMORY_LIMIT))

    def add(self, tables: Mapping[str, pa.Table]) -> None:
        for name, table in tables.items():
            if table.num_rows:
                self._writers[name].write_table(table)

    def close(self) -> None:
        """End the writing."""
        for name, file in self._files.items():
            self._writers[name].close()
            self._database.read_parquet(str(file), file_row_number=True).create_view(name)

    def evidence(self) -> pa.Table:
        """Every distinct candidate with the columns of `classifier.EVIDENCE`."""
        return self._database.sql(_EVIDENCE).to_arrow_table()

    def pairs(self, classifier: Classifier, threshold: float) -> Iterator[Pair]:
        """The pairs that are at least this probable, in the dump's order."""
        return starmap(
            Pair,
            self._rows(f"""
            SELECT hyponym, hypernym, score, origin, sense, article
            FROM ({_passing(classifier, threshold)}) ORDER BY position
        """),
        )

    def yields(self, classifier: Classifier, threshold: float) -> list[tuple[float, int]]:
        """Each score down to the threshold, with the number of pairs that reach it."""
        return list(
            self._rows(f"""
            SELECT score, (sum(count(*)) OVER (ORDER BY score DESC))::BIGINT
            FROM ({_passing(classifier, threshold)}) GROUP BY score ORDER BY score DESC
        """)
        )

    def aliases(self) -> Iterator[Alias]:
        """The redirects, less those to disambiguation pages."""
        return starmap(Alias, self._rows(_ALIASES))

    def _rows(self, query: str) -> Iterator[tuple[Any, ...]]:
        for batch in self._database.sql(query).to_arrow_reader(_BATCH):
            # NumPy is the fastest way from Arrow to Python's strings.
            columns = [column.to_numpy(zero_copy_only=False).tolist() for column in batch.columns]
            yield from zip(*columns, strict=True)


def _passing(classifier: Classifier, threshold: float) -> str:
    weighted = " + ".join(f"{_double(w)} * {name}" for name, w in classifier.weights.items())
    score = f"round(1 / (1 + exp(-({_double(classifier.bias)} + {weighted}))), 4)"
    return f"SELECT *, {score} AS score FROM ({_EVIDENCE}) WHERE score >= {_double(threshold)}"


def _double(number: float) -> str:
    """An exact SQL literal."""
    return f"'{float(number)!r}'::DOUBLE"


@contextmanager
def findings() -> Iterator[Findings]:
    """Empty `Findings` in a scratch folder that goes with them."""
    with ExitStack() as stack:
        yield Findings(Path(stack.enter_context(TemporaryDirectory(prefix="kb-dump-"))), stack)
