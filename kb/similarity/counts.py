"""How often each noun stands in each context: the input of every similarity measure."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from scipy import sparse

from kb.errors import InputError
from kb.home import replacing

_STORED_KINDS = ("verb", "noun", "coordination")
_EVIDENCE = [("count", pa.int64()), ("example", pa.string())]
_PATTERNS = pa.schema([*((n, pa.string()) for n in ("hyponym", "hypernym", "pattern")), *_EVIDENCE])
_COORDINATIONS = pa.schema([*((name, pa.string()) for name in "abc"), *_EVIDENCE])
_CELLS = pa.schema([("row", pa.int32()), ("col", pa.int32()), ("count", pa.int64())])

Cell = tuple[str, str, int]  # noun, context, count


class Counts:
    """A folder of counts, read piece by piece on first use. The most frequent nouns come first.

    | kind         | contexts                                                          |
    | verb         | particle and verb: `を 食べる`                                     |
    | bare-verb    | `食べる`                                                           |
    | noun         | `〜の歴史`, `日本の〜`, `白い〜`, `〜 スニーカー` (side by side)      |
    | coordination | `〜や猫`, `〜などの動物`, and the verbs shared along a list          |
    | sentence     | the nouns of the same sentence, if they were asked for            |
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _table(self, name: str, *columns: str) -> pa.Table:
        with (self.folder / f"{name}.parquet").open("rb") as file:
            return pq.ParquetFile(file).read(columns or None)

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        manifest: dict[str, Any] = json.loads((self.folder / "counts.json").read_bytes())
        return manifest

    @property
    def kinds(self) -> list[str]:
        """The kinds of context that `matrix` takes."""
        return list(self._manifest["kinds"])

    @property
    def sentence_total(self) -> int:
        return int(self._manifest["sentences"])

    @cached_property
    def nouns(self) -> list[str]:
        return list(self.names().to_pylist())

    @cached_property
    def index(self) -> dict[str, int]:
        """Each noun's row."""
        return dict(zip(self.nouns, range(len(self.nouns)), strict=True))

    @cached_property
    def frequency(self) -> NDArray[np.int64]:
        """Each noun's mentions, with or without a context."""
        return np.array(self._table("nouns", "frequency")[0], np.int64)

    @cached_property
    def is_term(self) -> NDArray[np.bool_]:
        """Whether most of a noun's mentions look like the name of a kind or a thing."""
        return np.array(self._table("nouns", "is_term")[0], np.bool_)

    def _require(self, kind: str) -> None:
        if kind == "sentence" and kind not in self.kinds:
            raise InputError(
                "Same-sentence nouns were not counted. Load the corpus again with --sentences."
            )
        if kind not in self.kinds:
            raise InputError(f"There is no context {kind!r}. Choose from {', '.join(self.kinds)}.")

    def _stored(self, name: str) -> sparse.csr_array:
        cells = self._table(f"{name}-cells")
        rows, columns, counts = (np.array(column) for column in cells.columns)
        return sparse.csr_array((counts, (rows, columns)), shape=self._manifest["shapes"][name])

    def matrix(self, kind: str) -> sparse.csr_array:
        """Raw counts, nouns by contexts. For `sentence`, the sentences that hold both nouns."""
        self._require(kind)
        matrix = self._stored(kind)
        if kind == "sentence":
            matrix = matrix.astype(np.int32)
            matrix = matrix @ matrix.T.tocsr()
            matrix.sort_indices()
        return matrix

    def names(self, kind: str | None = None) -> pa.ChunkedArray:
        """The nouns, or with a kind the names of its matrix's columns."""
        if kind is not None:
            self._require(kind)
        if kind in (None, "sentence"):
            return self._table("nouns", "name")[0]
        return self._table(f"{kind}-contexts")[0]

    def contexts(self, kind: str) -> list[str]:
        """The names of a matrix's columns."""
        return list(self.names(kind).to_pylist())

    def patterns(self, *columns: str) -> pa.Table:
        """hyponym, hypernym, pattern (such as `AなどのB`), count and one example sentence."""
        return self._table("patterns", *columns)

    def coordinations(self, *columns: str) -> pa.Table:
        """a, b, c, count and example of each 「AやBなどのC」; c is null for a plain 「AやB」."""
        return self._table("coordinations", *columns)

    @classmethod
    def write(
        cls,
        folder: Path,
        triples: Iterable[tuple[str, str, str, int]],
        *,
        contexts: Mapping[str, Iterable[Cell]] | None = None,
        sentences: Sequence[Collection[str]] | None = None,
        patterns: Iterable[tuple[str, str, str, int, str]] = (),
        coordinations: Iterable[tuple[str, str, str | None, int, str]] = (),
        not_terms: Collection[str] = (),
    ) -> Self:
        """Make small counts from (noun, particle, verb, count) rows.

        `contexts` adds cells of the kinds `noun` and `coordination`; `sentences` lists the nouns of
        each sentence. A noun's frequency is the greater of its cells' sum and its sentences.
        """
        cells = {kind: list((contexts or {}).get(kind, ())) for kind in _STORED_KINDS}
        cells["verb"] += [(noun, f"{case} {verb}", count) for noun, case, verb, count in triples]
        frequency: Counter[str] = Counter()
        for rows in cells.values():
            for noun, _context, count in rows:
                frequency[noun] += count
        frequency |= Counter(noun for nouns in sentences or () for noun in set(nouns))
        names = sorted(frequency, key=lambda noun: (-frequency[noun], noun))
        row = {name: position for position, name in enumerate(names)}

        def table(rows: Iterable[Sequence[Any]], schema: pa.Schema) -> pa.Table:
            records = [dict(zip(schema.names, values, strict=True)) for values in rows]
            return pa.Table.from_pylist(records, schema)

        folder.parent.mkdir(parents=True, exist_ok=True)
        with replacing(folder) as draft:
            writer = CountsWriter(draft)
            schema = pa.schema(
                {"name": pa.string(), "frequency": pa.int64(), "is_term": pa.bool_()}
            )
            writer.nouns(table(((n, frequency[n], n not in not_terms) for n in names), schema))
            for kind, rows in cells.items():
                labels = pa.array(
                    [context for _, context, _ in rows], pa.string()
                ).dictionary_encode()
                numbered = zip(rows, labels.indices.to_pylist(), strict=True)
                values = ((row[noun], column, count) for (noun, _, count), column in numbered)
                writer.matrix(kind, table(values, _CELLS), labels.dictionary)
            if sentences is not None:
                held = ((row[n], at, 1) for at, nouns in enumerate(sentences) for n in set(nouns))
                writer.sentences(table(held, _CELLS))
            evidence = table(patterns, _PATTERNS), table(coordinations, _COORDINATIONS)
            writer.finish(len(sentences or ()), *evidence)
        return cls(folder)


class CountsWriter:
    """Fills a new folder for `Counts`: the nouns, then the matrices, then `finish`."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self._folder = folder
        self._rows = 0
        self._shapes: dict[str, tuple[int, int]] = {}

    def _save(self, name: str, table: pa.Table) -> None:
        pq.write_table(
            table, self._folder / f"{name}.parquet", use_dictionary=False, compression="zstd"
        )

    def _cells(self, kind: str, cells: Sequence[Any], width: int) -> sparse.coo_array:
        rows, columns, counts = map(np.asarray, cells)
        shape = self._shapes[kind] = (self._rows, width)
        # Through CSR, to add up repeated cells and to store them in order.
        matrix = sparse.csr_array((counts, (rows, columns)), shape=shape).tocoo()
        self._save(f"{kind}-cells", pa.table([*matrix.coords, matrix.data], schema=_CELLS))
        return matrix

    def nouns(self, table: pa.Table) -> None:
        """Columns: name, frequency, is_term."""
        self._rows = len(table)
        self._save("nouns", table)

    def matrix(self, kind: str, cells: pa.Table, contexts: pa.Array) -> None:
        """Cells are (row, col, count). The verb matrix also gives that of bare verbs."""
        matrix = self._cells(kind, cells.columns, len(contexts))
        self._save(f"{kind}-contexts", pa.table({"context": contexts}))
        if kind == "verb":
            verbs = [context.partition(" ")[2] for context in contexts.to_pylist()]
            bare = pa.array(verbs, pa.string()).dictionary_encode()
            columns = np.asarray(bare.indices)[matrix.col]
            self._cells("bare-verb", (matrix.row, columns, matrix.data), len(bare.dictionary))
            self._save("bare-verb-contexts", pa.table({"context": bare.dictionary}))

    def sentences(self, cells: pa.Table) -> None:
        """Cells are (row, sentence, 1). They are far fewer than the pairs that follow from them."""
        self._cells("sentence", cells.columns, int(np.max(np.asarray(cells[1]), initial=-1)) + 1)

    def finish(self, sentence_total: int, patterns: pa.Table, coordinations: pa.Table) -> None:
        self._save("patterns", patterns.cast(_PATTERNS))
        self._save("coordinations", coordinations.cast(_COORDINATIONS))
        manifest = {
            "kinds": list(self._shapes),
            "shapes": self._shapes,
            "sentences": sentence_total,
        }
        (self._folder / "counts.json").write_text(json.dumps(manifest))
