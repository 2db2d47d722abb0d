"""Sources in, and out again."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kb.api.core import Core
from kb.errors import InputError
from kb.graph.batches import Batch
from kb.loaders.names import checked_name
from kb.loaders.rows import Pair, PairSet
from kb.pipeline import changes, counting, offers
from kb.pipeline.changes import Change, Offer
from kb.table import Table

if TYPE_CHECKING:
    from kb.loaders.corpus.options import TextOptions
    from kb.loaders.pairs.options import PairOptions

Paths = Sequence[Path | str]


class Loading(Core):
    def load_pairs(
        self,
        files: Paths,
        options: "PairOptions | None" = None,
        *,
        source: str | None = None,
        replace: bool = False,
        acquired: bool = False,
        deepen: bool = False,
        dry_run: bool = False,
    ) -> Change:
        """Load pair files as taxonomy or, with `acquired`, for review.

        Each file is a source under its own name unless `source` gives one. `replace` drops what
        that source said before, and `deepen` adds the heads of compound hypernyms.
        """
        paths = offers.existing(files)
        read = offers.read_pair_files(
            paths, options, source, replaces=replace, acquired=acquired, deepen=deepen
        )
        return self._load(read, dry_run)

    def add_pairs(
        self,
        pairs: Sequence[tuple[str, str]],
        *,
        source: str = "python",
        replace: bool = False,
        acquired: bool = False,
        dry_run: bool = False,
    ) -> Change:
        """Load (hyponym, hypernym) tuples, as `load_pairs` does a file."""
        rows = []
        for line, pair in enumerate(pairs, 1):
            if isinstance(pair, str) or len(pair) != 2:
                raise InputError(f"Pair {line} is {pair!r}. Give (hyponym, hypernym) tuples.")
            rows.append(Pair(checked_name(pair[0]), checked_name(pair[1]), line=line))
        batch = Batch("add pairs", offers.source_name(source), replaces=replace)
        return self._load([offers.offer_pairs(batch, PairSet(rows), acquired)], dry_run)

    def load_wikipedia(
        self,
        dumps: Paths,
        *,
        source: str = offers.WIKIPEDIA_SOURCE,
        threshold: float | None = None,
        model: Path | None = None,
        partial: bool = False,
        deepen: bool = True,
        dry_run: bool = False,
    ) -> Change:
        """Load the pairs of a dump, in place of an older dump's. People's decisions stay.

        `partial` takes the whole pages of a dump that stops early.
        """
        paths = offers.existing(dumps)
        with self.store.writing() as writer:
            history = writer.view.history
            offer = offers.read_dumps(
                paths,
                history,
                self.home.checkpoints,
                source,
                threshold=threshold,
                model=model,
                partial=partial,
                deepen=deepen,
            )
            change = changes.apply(writer, [offer], self.home.reports, dry_run)
            if not dry_run:
                self.home.drop_checkpoints()
            return change

    def load_corpus(
        self,
        paths: Paths,
        options: "TextOptions | None" = None,
        *,
        source: str | None = None,
        replace: bool = False,
    ) -> Change:
        """Count text. A document counts once, however often it is loaded."""
        found = offers.existing(paths)
        with self.store.writing() as writer:
            offer = counting.read_text(self.home, found, options, source, replace)
            return changes.apply(writer, [offer], self.home.reports, dry_run=False)

    def sources(self) -> Table:
        """The sources that count now. `rows` are pairs, or documents for text."""
        history = self.store.history()
        rows = []
        for name in sorted({batch.source for batch in history.active}):
            if batches := history.of_source(name):
                last, total = batches[-1], sum(batch.rows for batch in batches)
                rows.append((name, last.action, total, [b.id for b in batches], last.time))
        return Table(("source", "action", "rows", "batches", "time"), rows)

    def unload(self, source: str, dry_run: bool = False) -> Change:
        """Take out all that one source gave, pairs or text. It can be undone."""
        if source == offers.DECISIONS_SOURCE:
            raise InputError("Decisions are taken back one batch at a time, with `kb undo`.")
        with self._editing() as writer:
            if not writer.view.history.of_source(source):
                raise InputError(f"There is no source {source}. `kb sources` lists them.")
            offer = Offer(Batch("unload", source, replaces=True))
            change = changes.apply(writer, [offer], self.home.reports, dry_run)
            counting.forget_if_unloaded(self.home, writer)
            return change

    def _load(self, read: Sequence[Offer], dry_run: bool) -> Change:
        with self.store.writing() as writer:
            return changes.apply(writer, read, self.home.reports, dry_run)
