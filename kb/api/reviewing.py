"""Reviewing acquisitions: the queue, sheets, sittings and bulk acceptance."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from kb.api.curation import Curation, require_batch
from kb.api.exporting import check_probability
from kb.errors import InputError
from kb.export.output import opened
from kb.graph import saved
from kb.graph.batches import Kind
from kb.loaders.pairs.answers import (
    SHEET_COLUMNS,
    Answer,
    Choice,
    Unapplied,
    check_code,
    read_answers,
)
from kb.table import Table

if TYPE_CHECKING:
    from kb.api.review_journal import Journal


@dataclass
class Reviewed:
    """What became of a reviewer's answers."""

    batch: int | None  # None if nothing was committed
    applied: int = 0
    in_force: int = 0  # the graph already said the same
    undecided: int = 0
    unapplied: list[Unapplied] = field(default_factory=list)


class Reviewing(Curation):
    def review_queue(
        self,
        *,
        since: int | None = None,
        min_probability: float | None = None,
        limit: int | None = None,
    ) -> Table:
        """The unreviewed acquisitions: the surest term first, each term's candidates together.

        `since` keeps the pairs that were not yet acquired as of that batch.
        """
        check_probability(min_probability)
        queue = self.graph.read(saved.text("internal/review_queue"), probability=min_probability)
        old = set() if since is None else self._acquired_as_of(since)
        rows = [row for row in queue.rows if (row[0], row[1]) not in old]
        rank: dict[str, int] = {}
        for row in rows:
            rank.setdefault(row[0], len(rank))
        return Table(queue.columns, sorted(rows, key=lambda row: rank[row[0]])[:limit])

    def write_review_sheet(self, path: Path | str, queue: Table, overwrite: bool = False) -> None:
        """Write rows of `review_queue` as an Excel sheet with a blank column for decisions."""
        from kb.export.workbook import write_sheet

        if Path(path).suffix.lower() != ".xlsx":
            raise InputError(f"{path} would be an Excel workbook. End its name in .xlsx.")
        if Path(path).exists() and not overwrite:
            raise InputError(
                f"{path} exists and may hold decisions. Give another name, or --force."
            )
        rows = [
            (term, hypernym, "", "", *about, "、".join(neighbours), check_code(term, hypernym))
            for term, hypernym, *about, neighbours in queue.rows
        ]
        with opened(path) as file:
            write_sheet(
                file, "review", SHEET_COLUMNS, rows, {"decision": [c.value for c in Choice]}
            )

    def read_review_sheet(self, path: Path | str, dry_run: bool = False) -> Reviewed:
        """Apply a sheet's decisions as one batch. Rows that changed meanwhile are reported."""
        answers, unclear = read_answers(path)
        reviewed = self.apply_answers(answers, dry_run)
        reviewed.unapplied = sorted([*unclear, *reviewed.unapplied])
        return reviewed

    def accept_above(
        self, probability: float, *, since: int | None = None, dry_run: bool = False
    ) -> Reviewed:
        """Accept, as one batch, every acquisition with at least this probability."""
        if probability is None:  # as a filter, None would let every acquisition through
            raise InputError("Give accept_above a probability from 0 to 1.")
        queue = self.review_queue(since=since, min_probability=probability)
        return self.apply_answers([Answer(r[0], r[1], Choice.accept) for r in queue.rows], dry_run)

    def apply_answers(self, answers: Sequence[Answer], dry_run: bool = False) -> Reviewed:
        """Commit as one batch the answers whose pairs still wait for review."""
        from kb.api.review_checks import Vetting

        self.store.require_home()
        graph = self.graph
        with self.store.exclusive():
            vetting = Vetting(graph, answers)
            commits = vetting.decisions and not dry_run
            batch = self.decide(list(vetting.decisions)).batch if commits else None
        undecided = sum(answer.choice is Choice.skip for answer in answers)
        return Reviewed(batch, vetting.applied, vetting.in_force, undecided, vetting.unapplied)

    def check_answer(self, answer: Answer, earlier: Sequence[Answer]) -> None:
        """Raise InputError if an answer could not be applied after the earlier ones."""
        from kb.api.review_checks import Vetting

        for unapplied in Vetting(self.graph, [*earlier, answer._replace(line=-1)]).unapplied:
            if unapplied.line == -1:
                raise InputError(f"Not recorded: {unapplied.reason}.")

    def surroundings(self, name: str) -> tuple[list[str], list[str]] | None:
        """A few hypernyms and hyponyms of a term, or None if there is no such term."""
        rows = self.graph.read(saved.text("internal/review_context"), name=name).rows
        return (rows[0][0], rows[0][1]) if rows else None

    def start_sitting(self) -> "Journal":
        """A journal for answers that are given one by one. `finish_sitting` commits them."""
        from kb.api.review_journal import Journal

        self.store.require_home()
        return Journal.start(self.home.path / "review")

    def finish_sitting(self, journal: "Journal") -> Reviewed:
        """Commit a journal's answers. If that fails, they wait for `recover_sittings`."""
        try:
            reviewed = self.apply_answers(journal.answers)
            journal.discard()
        finally:
            journal.close()
        return reviewed

    def recover_sittings(self) -> list[Reviewed]:
        """Commit the answers of sittings that a crash ended."""
        from kb.api.review_journal import Journal

        return [self.finish_sitting(j) for j in Journal.abandoned(self.home.path / "review")]

    def _acquired_as_of(self, batch: int) -> set[tuple[str, str]]:
        """From the batches' own rows: each run of `acquire` stamps its edges anew."""
        with self._editing() as writer:
            history = writer.view.history
            require_batch(history, batch)
            pairs = [
                row[:2]
                for earlier in history.until(batch + 1).active
                if Kind.ACQUIRED in earlier.kinds
                for row in writer.ledger.rows_of(earlier.id)
                if row.kind == Kind.ACQUIRED
            ]
            term_of = writer.view.aliases(name for pair in pairs for name in pair).get
            return {(term_of(a, a), term_of(b, b)) for a, b in pairs}
