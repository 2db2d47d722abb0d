"""One row a pair: TSV, JSON Lines and Excel. `kb load pairs` reads all three."""

import codecs
import csv
import json
from typing import Any, BinaryIO

from kb.export.output import write_lines
from kb.export.selection import Edge, Selection

# name: width in a sheet
COLUMNS = {
    "hypernym": 28,
    "hyponym": 36,
    "status": 11,
    "probability": 13,
    "score": 9,
    "method": 12,
    "sources": 28,
    "sense": 16,
}


def flat(edge: Edge) -> tuple[Any, ...]:
    """The values of COLUMNS."""
    return *edge[:6], "; ".join(edge.sources), "; ".join(edge.senses)


def write_tsv(selection: Selection, file: BinaryIO) -> None:
    selection.leave_out_names(aliases=True)
    writer = csv.writer(codecs.getwriter("utf-8")(file), delimiter="\t", lineterminator="\n")
    writer.writerow(COLUMNS)
    writer.writerows(map(flat, selection.edges))


def write_jsonl(selection: Selection, file: BinaryIO) -> None:
    selection.leave_out_names(aliases=True)
    encode = json.JSONEncoder(ensure_ascii=False).encode
    rows = ((*edge[:7], "; ".join(edge.senses) or None) for edge in selection.edges)
    write_lines(file, (encode(dict(zip(COLUMNS, row, strict=True))) for row in rows))


def write_xlsx(selection: Selection, file: BinaryIO) -> None:
    from kb.export.workbook import write_sheet

    selection.leave_out_names(aliases=True)
    write_sheet(file, "pairs", COLUMNS, [flat(edge) for edge in selection.edges])
