"""People's decisions, the history, and undo."""

from collections.abc import Sequence

from kb.api.lookups import Lookups
from kb.errors import InputError
from kb.graph.batches import Batch, History, Standing
from kb.loaders.names import checked_name
from kb.pipeline.changes import Change, describe
from kb.pipeline.counting import forget_if_unloaded
from kb.pipeline.decisions import Decision, commit, hypernyms_of, removal_of
from kb.progress import log
from kb.table import Table


class Curation(Lookups):
    def decide(self, decisions: Sequence[Decision], action: str = "review") -> Change:
        """Record decisions as one batch. They stand above every source, now and later."""
        return self._decide([Decision(*decision) for decision in decisions], action)

    def accept(self, term: str, hypernym: str) -> Change:
        """Make the pair part of the taxonomy. An acquisition keeps its method and evidence."""
        pair = self._spelt(term), self._spelt(hypernym)
        return self._decide([Decision("accept", *pair)], "accept", pair)

    def reject(self, term: str, hypernym: str) -> Change:
        """Say a lasting no: no later load or run brings the pair back.

        A longer path between the two terms stays, and is named in a warning.
        """
        pair = self._spelt(term), self._spelt(hypernym)
        change = self._decide([Decision("reject", *pair)], "reject", pair)
        if self.is_a(*pair):
            log.warning(
                "%s is still below %s by a longer path, in look-ups and exports too. "
                "`kb hypernyms %s` shows it; reject its wrong step.",
                *pair,
                pair[0],
            )
        return change

    def not_a_term(self, *names: str) -> Change:
        """Strike names out for good: they lose their pairs and are never acquired again."""
        return self._decide([Decision("not-a-term", name) for name in names], "not-a-term", names)

    def add(self, term: str, *hypernyms: str) -> Change:
        """Put a term under these hypernyms, beside any that it has."""
        term, *above = names = [self._spelt(name) for name in (term, *hypernyms)]
        return self._decide([Decision("accept", term, one) for one in above], "add", names)

    def alias(self, variant: str, term: str) -> Change:
        """Make `variant` another name of `term`, which takes over its pairs."""
        if checked_name(variant) == checked_name(term):
            raise InputError(f"Both names are {checked_name(term)}. Give two different ones.")
        # In `alias PC pc`, the second name asks for a new spelling of the first.
        if (stored := self._spelt(term)) != checked_name(variant):
            term = stored
        return self._decide([Decision("alias", variant, term)], "alias", (variant, term))

    def move(self, term: str, hypernym: str, old: str | None = None) -> Change:
        """Put a term under `hypernym` in place of `old` or, without it, of all its hypernyms."""
        term, hypernym = self.resolve(term), self._spelt(hypernym)
        with self._editing() as writer:
            parents = hypernyms_of(writer, term)
            leaving = sorted(parents) if old is None else [self._among(parents, term, old)]
            decisions = [Decision("remove", term, name) for name in leaving if name != hypernym]
            decisions.append(Decision("accept", term, hypernym))
            return commit(writer, decisions, "move", (term, hypernym))

    def remove(self, term: str, hypernym: str | None = None) -> Change:
        """Take out one pair or, without `hypernym`, the term: its children move up a level.

        Removing a variant only ends its being an alias.
        """
        name = checked_name(term)
        term = self.resolve(name)
        with self._editing() as writer:
            if hypernym is not None:
                pair = term, self._among(hypernyms_of(writer, term), term, hypernym)
                return commit(writer, [Decision("remove", *pair)], "remove", pair)
            if writer.view.aliases([name]):
                return commit(writer, [Decision("alias", name, name)], "remove", [name])
            if name.lower() != term.lower():
                raise InputError(f"{name} is a spelling of a variant of {term}. Give it exactly.")
            return commit(writer, removal_of(writer, term), "remove", [term])

    def history(self, limit: int | None = None) -> Table:
        """The batches, newest first, and whether each is active, replaced or undone."""
        history = self.store.history()
        rows = [
            (b.id, b.time, b.user, b.action, b.source, b.file, b.rows, history.standing[b.id].value)
            for b in reversed(history.batches.values())
        ]
        columns = ("batch", "time", "user", "action", "source", "file", "rows", "standing")
        return Table(columns, rows[:limit])

    def undo(self, batch: int, dry_run: bool = False) -> Change:
        """Take back any batch. The undo is a batch too, and can be undone in turn."""
        with self._editing() as writer:
            history = writer.view.history
            require_batch(history, batch)
            if history.standing[batch] is Standing.UNDONE:
                undo = history.undone_by[batch]
                raise InputError(
                    f"Batch {batch} is already undone. `kb undo {undo}` brings it back."
                )
            writer.stage(Batch(f"undo {batch}", undoes=batch))
            change = describe(writer, [], dry_run)
            if not dry_run:
                writer.commit()
                forget_if_unloaded(self.home, writer)
            return change

    def _decide(
        self, decisions: Sequence[Decision], action: str, subject: Sequence[str] = ()
    ) -> Change:
        with self._editing() as writer:
            return commit(writer, decisions, action, subject)

    def _spelt(self, name: str) -> str:
        """The stored term that a name stands for, or the name if it is new."""
        return self.find(name) or name

    def _among(self, parents: dict[str, str], term: str, hypernym: str) -> str:
        if (hypernym := self.resolve(hypernym)) not in parents:
            raise InputError(
                f"{term} is not directly under {hypernym}. `kb hypernyms {term}` shows where it is."
            )
        return hypernym


def require_batch(history: History, batch: int) -> None:
    if batch not in history.batches:
        raise InputError(f"There is no batch {batch}. `kb history` lists them.")
