"""The files from which Neo4j's offline importer fills an empty database."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from kb.graph.batches import Batch
from kb.graph.neighbours import NeighbourEdges
from kb.graph.plan import Plan
from kb.graph.writes import batch_properties, folded
from kb.loaders.memory import collector_paused

_ARRAY_DELIMITER = "\x1f"
_TYPES = {bool: "boolean", int: "long", float: "double", str: "string"}
_TERMS_PER_CHUNK = 20_000

Record = tuple[Sequence[Any], Mapping[str, Any]]  # the fixed cells, and the properties


@collector_paused()
def write_files(
    folder: Path,
    plan: Plan,
    batches: Sequence[Batch],
    state: Mapping[str, Any],
    neighbours: NeighbourEdges | None,
) -> tuple[list[Path], list[Path]]:
    """Write the plan of an empty database; return the node files and the relationship files."""
    names = dict.fromkeys(plan.new_nodes)
    if neighbours:
        placed = np.flatnonzero(neighbours.indices[:, 0] >= 0)
        names |= dict.fromkeys(neighbours.terms[position] for position in placed)
    ids = {name: number for number, name in enumerate(names)}

    nodes = [folder / "terms.csv", folder / "others.csv"]
    relationships = [folder / "pairs.csv"]
    with ThreadPoolExecutor(1) as pool:  # Arrow writes without Python's lock
        beside = None
        if neighbours:
            relationships.append(folder / "neighbours.csv")
            beside = pool.submit(_write_neighbours, relationships[-1], neighbours, ids)
        _write_nodes(nodes, plan, batches, state, ids)
        _write(
            relationships[0],
            (":START_ID", ":END_ID", ":TYPE"),
            {id(edge): edge.properties for edge in plan.added.values()}.values(),
            (((ids[a], ids[b], edge.type), edge.properties) for (a, b), edge in plan.added.items()),
        )
        if beside:
            beside.result()
    return nodes, relationships


def _write_nodes(
    files: Sequence[Path],
    plan: Plan,
    batches: Sequence[Batch],
    state: Mapping[str, Any],
    ids: Mapping[str, int],
) -> None:
    terms, others = files
    marks = plan.marked_nodes
    _write(
        terms,
        (":ID", ":LABEL", "kb:boolean", "name", "folded"),
        marks.values(),
        (((n, "Term", True, name, folded(name)), marks.get(name, {})) for name, n in ids.items()),
    )
    records = [("Batch", batch_properties(batch)) for batch in batches]
    records.append(("KnowledgeBase", {**state, "kb": True}))
    _write(
        others,
        (":ID", ":LABEL"),
        (properties for _, properties in records),
        (((len(ids) + n, label), properties) for n, (label, properties) in enumerate(records)),
    )


def _write(
    path: Path,
    fixed: Sequence[str],
    samples: Iterable[Mapping[str, Any]],
    records: Iterable[Record],
) -> None:
    examples = {key: value for sample in samples for key, value in sample.items()}
    types = {key: _type(value) for key, value in examples.items()}
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*fixed, *(f"{key}:{kind}" for key, kind in types.items())])
        writer.writerows(
            [*map(_cell, cells), *(_cell(properties.get(key)) for key in types)]
            for cells, properties in records
        )


def _type(value: Any) -> str:
    return f"{_type(value[0])}[]" if type(value) is list else _TYPES[type(value)]


def _cell(value: Any) -> Any:
    if value is True or value is False:
        return "true" if value else "false"
    return _ARRAY_DELIMITER.join(map(str, value)) if type(value) is list else value


def _write_neighbours(path: Path, edges: NeighbourEdges, ids: Mapping[str, int]) -> None:
    starts = np.array([ids.get(term, -1) for term in edges.terms], dtype=np.int32)
    ends = np.array([ids.get(name, -1) for name in edges.names], dtype=np.int32)
    with path.open("wb") as file:
        file.write(b":START_ID,:END_ID,weight:double,:TYPE,measure,kb:boolean\n")
        for first in range(0, len(starts), _TERMS_PER_CHUNK):
            chunk = slice(first, first + _TERMS_PER_CHUNK)
            rows, columns = np.nonzero(edges.indices[chunk] >= 0)
            table = pa.table(
                [
                    starts[chunk][rows],
                    ends[edges.indices[chunk][rows, columns]],
                    edges.stored_weights(chunk)[rows, columns],
                    *(pa.repeat(cell, len(rows)) for cell in ("SIMILAR_TO", edges.measure, True)),
                ],
                names=list("abcdef"),
            )
            pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=False))
