"""The knowledge base in other programs' formats."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from kb.api.core import Core
from kb.errors import InputError
from kb.export.options import (
    DEFAULT_BASE_URI,
    DEFAULT_DEPTH,
    DEFAULT_FAN_OUT,
    ExportFormat,
    Status,
)
from kb.export.output import Output, opened
from kb.loaders import files

if TYPE_CHECKING:
    from kb.export.selection import Selection

Choice = TypeVar("Choice", bound=StrEnum)


@dataclass(frozen=True)
class Exported:
    """How many pairs an export drew on, and how many of each other thing it left out."""

    pairs: int
    left_out: dict[str, int]


class Exporting(Core):
    def export(
        self,
        form: ExportFormat | str,
        output: Output,
        *,
        under: str | Sequence[str] = (),
        statuses: Status | str | Sequence[Status | str] = (),
        min_probability: float | None = None,
        depth: int = DEFAULT_DEPTH,
        fan_out: int = DEFAULT_FAN_OUT,
        base_uri: str = DEFAULT_BASE_URI,
    ) -> Exported:
        """Write tsv, jsonl, xlsx, skos, graphml or synonyms to a path or a binary file.

        `under` keeps what lies below these terms. `statuses` defaults to taxonomy and accepted;
        `min_probability` adds the unreviewed acquisitions that reach it. `depth` and `fan_out`
        cap a synonym rule, and `base_uri` starts the URIs of SKOS concepts.
        """
        from kb.export import skos, synonyms, tables

        form = _choice(ExportFormat, form)
        chosen = _statuses(statuses, min_probability)
        if Status.rejected in chosen and form in (ExportFormat.skos, ExportFormat.synonyms):
            raise InputError(f"In {form}, a rejected pair would pass for true. Export it as tsv.")
        if depth < 1 or fan_out < 1:
            raise InputError("The depth and the fan-out must be at least 1.")
        skos.check_base_uri(base_uri)
        if isinstance(output, Path | str):
            _check_suffix(form, output)
        with opened(output) as file:
            selection = self._select(under, chosen, min_probability)
            match form:
                case ExportFormat.tsv:
                    tables.write_tsv(selection, file)
                case ExportFormat.jsonl:
                    tables.write_jsonl(selection, file)
                case ExportFormat.xlsx:
                    tables.write_xlsx(selection, file)
                case ExportFormat.skos:
                    skos.write_skos(selection, file, base_uri)
                case ExportFormat.synonyms:
                    synonyms.write_synonyms(selection, file, depth, fan_out)
                case ExportFormat.graphml:
                    from kb.export.graphml import write_graphml

                    write_graphml(selection, file)
        return Exported(len(selection.edges), dict(sorted((+selection.left_out).items())))

    def to_networkx(
        self,
        *,
        under: str | Sequence[str] = (),
        statuses: Status | str | Sequence[Status | str] = (),
        min_probability: float | None = None,
    ) -> Any:
        """A `networkx.DiGraph` with edges from hyponym to hypernym, filtered as in `export`."""
        from kb.export.graphml import as_digraph

        chosen = _statuses(statuses, min_probability)
        return as_digraph(self._select(under, chosen, min_probability))

    def _select(
        self, under: str | Sequence[str], statuses: set[Status], min_probability: float | None
    ) -> "Selection":
        from kb.export.selection import read_graph, select

        graph = self.graph
        # A large batch takes several transactions, and no export may hold half of one.
        with self.store.exclusive() if self.home.exists else nullcontext():
            whole = read_graph(graph)
        return select(
            whole, [under] if isinstance(under, str) else under, statuses, min_probability
        )


def check_probability(probability: float | None) -> None:
    if probability is not None and not 0 <= probability <= 1:
        raise InputError(f"{probability} is no probability. Give a number from 0 to 1.")


def _check_suffix(form: ExportFormat, path: Path | str) -> None:
    """Excel goes by a file's name, and cannot open one that holds something else."""
    suffix = files.suffix(path)
    if form is ExportFormat.xlsx and suffix in (".xls", ".csv", ".tsv", ".txt"):
        raise InputError(f"{path} would be an Excel workbook. End its name in .xlsx.")
    if form is not ExportFormat.xlsx and suffix in (".xlsx", ".xls", ".csv"):
        raise InputError(
            f"{path} would hold {form}, which its name does not say. "
            "Give another name or, for a spreadsheet, export xlsx."
        )


def _choice(kind: type[Choice], name: str) -> Choice:
    try:
        return kind(name)
    except ValueError:
        raise InputError(f"{name} is not one of {', '.join(kind)}.") from None


def _statuses(names: str | Sequence[str], min_probability: float | None) -> set[Status]:
    check_probability(min_probability)
    chosen = {_choice(Status, name) for name in ([names] if isinstance(names, str) else names)}
    chosen = chosen or {Status.taxonomy, Status.accepted}
    return chosen if min_probability is None else chosen | {Status.acquired}
