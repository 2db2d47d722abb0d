"""People's decisions, the history, and undo."""

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from kb.api.core import Core
from kb.errors import InputError
from kb.graph.batches import Assertion, Batch, Kind, Standing
from kb.graph.derive import PairKey, Reason
from kb.loaders.names import checked_name
from kb.pipeline.changes import Change, describe
from kb.pipeline.offers import DECISIONS_SOURCE
from kb.table import Table

if TYPE_CHECKING:
    from kb.graph.plan import Found
    from kb.graph.writer import Writer

Verdict = Literal["accept", "reject", "remove", "not-a-term", "alias"]
_KINDS = {
    "accept": Kind.ACCEPT,
    "reject": Kind.REJECT,
    "remove": Kind.REMOVE,
    "not-a-term": Kind.NOT_A_TERM,
    "alias": Kind.ALIAS,
}


class Decision(NamedTuple):
    """A verdict on "`term` is a `hypernym`". For an alias, `hypernym` is the term meant."""

    verdict: Verdict
    term: str
    hypernym: str = ""


class Curation(Core):
    def decide(self, decisions: Sequence[Decision], action: str = "review") -> Change:
        """Record decisions as one batch. They stand above every source, now and later."""
        with self._editing() as writer:
            return _commit(writer, decisions, action)

    def accept(self, term: str, hypernym: str) -> Change:
        """Make the pair part of the taxonomy. An acquisition keeps its method and evidence."""
        return self.decide([Decision("accept", term, hypernym)], "accept")

    def reject(self, term: str, hypernym: str) -> Change:
        """Say a lasting no: no later load or run brings the pair back."""
        return self.decide([Decision("reject", term, hypernym)], "reject")

    def not_a_term(self, *names: str) -> Change:
        """Strike names out for good: they lose their pairs and are never acquired again."""
        return self.decide([Decision("not-a-term", name) for name in names], "not-a-term")

    def add(self, term: str, *hypernyms: str) -> Change:
        """Put a term under these hypernyms, beside any that it has."""
        return self.decide([Decision("accept", term, name) for name in hypernyms], "add")

    def alias(self, variant: str, term: str) -> Change:
        """Make `variant` another name of `term`, which takes over its pairs."""
        return self.decide([Decision("alias", variant, term)], "alias")

    def move(self, term: str, hypernym: str, old: str | None = None) -> Change:
        """Put a term under `hypernym` in place of `old` or, without it, of all its hypernyms."""
        with self._editing() as writer:
            term, hypernym = _resolve(writer, term), _resolve(writer, hypernym)
            parents = _parents(writer, term)
            if old is not None:
                parents = {(old := _resolve(writer, old)): _edge_type(parents, term, old)}
            decisions = [Decision("remove", term, name) for name in parents if name != hypernym]
            return _commit(writer, [*decisions, Decision("accept", term, hypernym)], "move")

    def remove(self, term: str, hypernym: str | None = None) -> Change:
        """Take out one pair or, without `hypernym`, the term: its children move up a level."""
        from kb.graph.writes import internal

        with self._editing() as writer:
            term = _resolve(writer, term)
            parents = _parents(writer, term)
            if hypernym is not None:
                _edge_type(parents, term, hypernym := _resolve(writer, hypernym))
                return _commit(writer, [Decision("remove", term, hypernym)], "remove")
            decisions = [Decision("remove", term, name) for name in parents]
            children = self.graph.read(internal("children"), name=term).rows
            decisions += [Decision("remove", child, term) for child, _ in children]
            moving = [child for child, edge_type in children if edge_type == "IS_A"]
            edges = writer.read(moving).edges
            decisions += [
                Decision("accept", child, parent)
                for child in moving
                for parent, edge_type in parents.items()
                if edge_type == "IS_A"
                and not ((child, parent) in edges and edges[child, parent].type != "ACQUIRED")
            ]
            return _commit(writer, decisions, "remove")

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
            if batch not in history.batches:
                raise InputError(f"There is no batch {batch}. `kb history` lists them.")
            if history.standing[batch] is Standing.UNDONE:
                undo = history.undone_by[batch]
                raise InputError(
                    f"Batch {batch} is already undone. `kb undo {undo}` brings it back."
                )
            writer.stage(Batch(f"undo {batch}", undoes=batch))
            change = describe(writer, [], dry_run)
            if not dry_run:
                writer.commit()
            return change


def _resolve(writer: "Writer", name: str) -> str:
    name = checked_name(name)
    return writer.view.aliases([name]).get(name, name)


def _parents(writer: "Writer", term: str) -> dict[str, str]:
    found = writer.read([term])
    if term not in found.nodes:
        raise InputError(f"{term} is not in the knowledge base. `kb search` finds near names.")
    types = {hypernym: edge.type for (_, hypernym), edge in found.edges.items()}
    types |= {hypernym: "IS_A" for _, hypernym in found.own_edges}
    return {name: kind for name, kind in types.items() if kind in ("IS_A", "ACQUIRED")}


def _edge_type(parents: dict[str, str], term: str, hypernym: str) -> str:
    if hypernym not in parents:
        raise InputError(
            f"{term} is not directly under {hypernym}. `kb hypernyms {term}` shows where it is."
        )
    return parents[hypernym]


def _commit(writer: "Writer", decisions: Iterable[Decision], action: str) -> Change:
    rows = _assertions(writer, list(decisions))
    if rows:
        subject = " ".join(rows[-1][:2]).strip() if action != "review" else ""
        writer.stage(Batch(action, DECISIONS_SOURCE, file=subject), rows)
        _refuse_conflicts(writer, rows)
    change = describe(writer, [], dry_run=False)
    if rows:
        writer.commit()
    return change


def _assertions(writer: "Writer", decisions: Sequence[Decision]) -> list[Assertion]:
    rows = []
    for line, (verdict, term, hypernym) in enumerate(decisions, 1):
        if verdict not in _KINDS:
            raise InputError(f"{verdict} is no verdict. Use one of {', '.join(_KINDS)}.")
        kind = _KINDS[verdict]
        other = "" if kind == Kind.NOT_A_TERM else checked_name(hypernym)
        rows.append(Assertion(checked_name(term), other, line=line, kind=kind))
    term_of = writer.view.aliases(name for row in rows for name in row[:2]).get
    rows = [
        row._replace(
            hyponym=row.hyponym if row.kind == Kind.ALIAS else term_of(row.hyponym, row.hyponym),
            hypernym=term_of(row.hypernym, row.hypernym),
        )
        for row in rows
    ]
    found = writer.read({row.hyponym for row in rows})
    return [_with_origin(row, found) for row in rows]


def _with_origin(row: Assertion, found: "Found") -> Assertion:
    """Copy an acquisition's evidence into its acceptance, which outlives the acquiring batch."""
    pair = row.hyponym, row.hypernym
    if row.hyponym == row.hypernym:
        raise InputError(f"Both names are the term {row.hyponym}. Give two different terms.")
    if pair in found.own_edges and row.kind in (Kind.REJECT, Kind.REMOVE):
        raise InputError(
            f"The edge from {row.hyponym} to {row.hypernym} was made in Cypher, and kb leaves "
            "such edges alone. Delete it there first."
        )
    edge = found.edges.get(pair)
    if row.kind != Kind.ACCEPT or not edge or edge.type != "ACQUIRED":
        return row
    keys = ("sources", "method", "probability", "neighbours")
    evidence = {key: edge.properties[key] for key in keys if key in edge.properties}
    return row._replace(
        score=edge.properties.get("score"),
        origin="acquired",
        evidence=json.dumps(evidence, ensure_ascii=False),
    )


def _refuse_conflicts(writer: "Writer", rows: Sequence[Assertion]) -> None:
    """A decision would win a cycle against a source's edge; it must not do so unnoticed."""
    plan = writer.plan()
    accepted: set[PairKey] = {row[:2] for row in rows if row.kind == Kind.ACCEPT}
    if not accepted and not any(row.kind == Kind.ALIAS for row in rows):
        return
    term_of = writer.view.aliases(name for pair in plan.found.edges for name in pair).get
    standing = {
        (term_of(hyponym, hyponym), term_of(hypernym, hypernym))
        for (hyponym, hypernym), edge in plan.found.edges.items()
        if edge.type == "IS_A"
    }
    for pair in sorted(accepted | standing):
        if plan.left_out.get(pair) is Reason.CYCLE:
            hyponym, hypernym = pair
            cause = (
                f"{hypernym} is already below {hyponym}"
                if pair in accepted
                else f"it would lead back through 「{hyponym} is a {hypernym}」"
            )
            raise InputError(
                f"That would make a cycle: {cause}. Nothing was changed. "
                "Take out the wrong pair first, with `kb remove TERM HYPERNYM`."
            )
