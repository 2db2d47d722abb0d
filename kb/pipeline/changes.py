"""Committing staged batches, and telling what they did."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from kb.graph.batches import Assertion, Batch, Kind
from kb.graph.derive import PairKey, Reason
from kb.loaders.memory import collector_paused
from kb.loaders.rows import SetAside

if TYPE_CHECKING:
    from kb.graph.plan import Plan
    from kb.graph.writer import Writer


@dataclass
class Offer:
    """A source's batch before it is staged."""

    batch: Batch
    rows: Sequence[Assertion] = ()
    set_aside: Sequence[SetAside] = ()
    notes: Sequence[str] = ()


@dataclass
class SourceReport:
    """What became of one source's rows."""

    source: str
    batch: int | None  # None if the source already said all this
    new: int = 0
    known: int = 0
    rejected_before: int = 0
    shortcuts: int = 0
    set_aside: list[SetAside] = field(default_factory=list)
    set_aside_file: Path | None = None
    sample: list[PairKey] = field(default_factory=list)
    notes: Sequence[str] = ()


@dataclass
class Change:
    """What a command did to the graph or, in a dry run, would do."""

    batches: list[int]  # those that it committed
    dry_run: bool
    added: list[tuple[str, str, str]]  # hyponym, edge type, hypernym
    removed: list[tuple[str, str, str]]
    sources: list[SourceReport] = field(default_factory=list)
    difference_file: Path | None = None

    @property
    def batch(self) -> int | None:
        """The last batch that it committed."""
        return self.batches[-1] if self.batches else None


Staged = tuple[Offer, Batch | None]  # None if the source already said all this


def stage(writer: "Writer", offer: Offer) -> Staged:
    if batch := writer.stage(offer.batch, offer.rows):
        offer.rows = writer.ledger.rows_of(batch.id)  # its copy, so that only one stays in memory
    return offer, batch


@collector_paused()
def apply(writer: "Writer", offers: Sequence[Offer], reports: Path, dry_run: bool) -> Change:
    """Stage the offers and, unless this is a dry run, commit them as one change."""
    staged = [stage(writer, offer) for offer in offers]
    repeats = [offer for offer, batch in staged if not batch]
    writer.plan(also={row.hyponym for offer in repeats for row in offer.rows})
    change = describe(writer, staged, dry_run)
    if not dry_run:
        writer.commit()  # even with nothing new, it restores edges that were deleted in Cypher
    write_reports(change, reports)
    return change


@collector_paused()
def describe(writer: "Writer", staged: Sequence[Staged], dry_run: bool) -> Change:
    """The effect of the staged batches; call it before they are committed."""
    plan = writer.plan()
    before = plan.found.edges
    retyped = {pair: edge for pair, edge in plan.changed.items() if edge.type != before[pair].type}
    added = [(a, edge.type, b) for (a, b), edge in (plan.added | retyped).items()]
    removed = [(a, before[a, b].type, b) for a, b in (*plan.removed, *retyped)]
    change = Change(
        batches=[] if dry_run else [batch.id for batch in writer.staged],
        dry_run=dry_run,
        added=[edge for edge in added if edge[1] != "RETIRED"],
        removed=[edge for edge in removed if edge[1] != "RETIRED"],
    )
    fresh = {*plan.added, *retyped}
    for offer, batch in staged:
        change.sources.append(_outcomes(writer, plan, offer, batch, fresh))
    return change


def _outcomes(
    writer: "Writer", plan: "Plan", offer: Offer, batch: Batch | None, fresh: set[PairKey]
) -> SourceReport:
    report = SourceReport(offer.batch.source, batch.id if batch else None, notes=offer.notes)
    report.set_aside = list(offer.set_aside)
    rows = [row for row in offer.rows if row.kind in (Kind.PAIR, Kind.ACQUIRED)]
    term_of = writer.view.aliases(name for row in rows for name in row[:2]).get
    for row in rows:
        pair = term_of(row.hyponym, row.hyponym), term_of(row.hypernym, row.hypernym)
        reason = plan.left_out.get(pair)
        if reason is None and pair in fresh:
            fresh.remove(pair)
            report.new += 1
        elif reason is None:
            report.known += 1
        elif reason is Reason.REJECTED:
            report.rejected_before += 1
        elif reason is Reason.SHORTCUT:
            report.shortcuts += 1
        else:
            report.set_aside.append(SetAside(row.line, reason, f"{pair[0]} is a {pair[1]}"))
    report.set_aside.sort()
    report.sample = [(row.hyponym, row.hypernym) for row in rows[:: len(rows) // 3 + 1]]
    return report


def write_reports(change: Change, folder: Path) -> None:
    """List the rows that were set aside and, where edges went, the whole difference."""
    for position, report in enumerate(change.sources, 1):
        if report.set_aside:
            name = f"batch-{report.batch}" if change.batch and report.batch else f"trial-{position}"
            report.set_aside_file = folder / f"{name}-set-aside.tsv"
            _write(report.set_aside_file, SetAside._fields, report.set_aside)
    if change.removed and change.sources:
        name = f"batch-{change.batch}" if change.batch else "trial"
        change.difference_file = folder / f"{name}-difference.tsv"
        rows = [("added", *edge) for edge in sorted(change.added)]
        rows += [("removed", *edge) for edge in sorted(change.removed)]
        _write(change.difference_file, ("change", "hyponym", "edge", "hypernym"), rows)


def _write(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(rows)
