"""Telling people what a change did."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from kb.cli.output import Format, say, show
from kb.table import Table

if TYPE_CHECKING:
    from kb.pipeline.changes import Change, SourceReport

_SHOWN = 5
_WORDING = {
    "IS_A": "{} is a {}",
    "ACQUIRED": "{} may be a {}",
    "REJECTED": "{} is not a {}",
    "ALIAS_OF": "{} stands for {}",
}


def show_sources(change: "Change", form: Format | None) -> None:
    """A row for each source on standard output, and the rest on standard error."""
    for report in change.sources:
        tell_source(report)
    columns = ("batch", "source", "new", "known", "rejected_before", "set_aside")
    rows = [
        (change.batch and r.batch, r.source, r.new, r.known, r.rejected_before, len(r.set_aside))
        for r in change.sources
    ]
    show(Table(columns, rows), form)
    tell_change(change, edges=bool(change.removed))


def tell_source(report: "SourceReport") -> None:
    for note in report.notes:
        say(f"{report.source}: {note}")
    if report.sample:
        sample = "".join(f"「{hyponym} is a {hypernym}」" for hyponym, hypernym in report.sample)
        say(f"{report.source}: rows read as {sample}")
    if report.shortcuts:
        say(f"{report.source}: {report.shortcuts:,} pairs follow from longer paths: no edge.")
    if report.set_aside:
        say(f"{report.source}: {len(report.set_aside):,} set aside, in {report.set_aside_file}")
        for row in report.set_aside[:_SHOWN]:
            place = f"line {row.line}: " if row.line else ""
            say(f"  {place}{row.reason}: {row.text[:80]}")


def tell_change(change: "Change", edges: bool = True) -> None:
    """The edges that came and went, and how to take the change back."""
    if edges:
        _tell_edges("+", change.added)
        _tell_edges("-", change.removed)
    if change.difference_file:
        say(f"The whole difference is in {change.difference_file}")
    if change.dry_run:
        say("Dry run: nothing was changed.")
    elif not change.batches:
        restored = change.added or change.removed
        say("Restored edges that were changed in Cypher." if restored else "Nothing new.")
    else:
        for batch in change.batches:
            say(f"Batch {batch}. `kb undo {batch}` takes it back.")


def _tell_edges(sign: str, edges: Sequence[tuple[str, str, str]]) -> None:
    for hyponym, edge_type, hypernym in edges[:_SHOWN]:
        say(f"{sign} {_WORDING[edge_type].format(hyponym, hypernym)}")
    if len(edges) > _SHOWN:
        types = Counter(edge_type for _, edge_type, _ in edges)
        say(f"{sign} in all: " + ", ".join(f"{count:,} {name}" for name, count in types.items()))
