"""People's decisions, checked and committed as a batch."""

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from kb.errors import InputError
from kb.graph.batches import DECISIONS, Assertion, Batch, Kind
from kb.graph.derive import PairKey, Reason
from kb.loaders.names import checked_name
from kb.pipeline.changes import Change, describe
from kb.pipeline.offers import DECISIONS_SOURCE
from kb.progress import log

if TYPE_CHECKING:
    from kb.graph.plan import Found
    from kb.graph.writer import Writer

# Pairs without an edge that get one as soon as the path around them changes.
_WAITING = (Reason.SHORTCUT, Reason.CYCLE)
_NAMED = 10  # terms in one message or line of the history

Verdict = Literal["accept", "reject", "remove", "not-a-term", "alias"]
_KINDS = {
    "accept": Kind.ACCEPT,
    "reject": Kind.REJECT,
    "remove": Kind.REMOVE,
    "not-a-term": Kind.NOT_A_TERM,
    "alias": Kind.ALIAS,
}


class Decision(NamedTuple):
    """A verdict on "`term` is a `hypernym`".

    For an alias, `hypernym` is the term meant; the name itself makes it a term of its own again.
    """

    verdict: Verdict
    term: str
    hypernym: str = ""
    sense: str = ""  # where an accepted pair holds in one sense of the term only


def commit(
    writer: "Writer", decisions: Iterable[Decision], action: str, subject: Sequence[str] = ()
) -> Change:
    """Record decisions as one batch. `subject` are the names that the history shows for it."""
    rows = _assertions(writer, list(decisions))
    if rows:
        names = [*map(checked_name, subject[:_NAMED]), *["…"] * (len(subject) > _NAMED)]
        writer.stage(Batch(action, DECISIONS_SOURCE, file=" ".join(names)), rows)
        _refuse_conflicts(writer, rows)
        if new_terms := writer.plan().new_nodes:
            log.info("New to the knowledge base: %s", ", ".join(new_terms[:_NAMED]))
    change = describe(writer, [], dry_run=False)
    if rows:
        writer.commit()
    return change


def _assertions(writer: "Writer", decisions: Sequence[Decision]) -> list[Assertion]:
    rows = []
    for line, (verdict, term, hypernym, sense) in enumerate(decisions, 1):
        if verdict not in _KINDS:
            raise InputError(f"{verdict} is no verdict. Use one of {', '.join(_KINDS)}.")
        kind = _KINDS[verdict]
        other = "" if kind == Kind.NOT_A_TERM else checked_name(hypernym)
        rows.append(Assertion(checked_name(term), other, sense=sense, line=line, kind=kind))
    term_of = writer.view.aliases(name for row in rows for name in row[:2]).get
    rows = [
        row._replace(
            hyponym=term_of(row.hyponym, row.hyponym), hypernym=term_of(row.hypernym, row.hypernym)
        )
        if row.kind in DECISIONS
        else row
        for row in rows
    ]
    for row in rows:
        if row.kind == Kind.ALIAS and term_of(row.hypernym) == row.hyponym:
            raise InputError(
                f"{row.hypernym} already stands for {row.hyponym}. "
                f"`kb remove {row.hypernym}` makes it a term of its own again."
            )
    # A variant that is struck out stops being one first, so that its term stays untouched.
    rows += [
        row._replace(hypernym=row.hyponym, kind=Kind.ALIAS)
        for row in rows
        if row.kind == Kind.NOT_A_TERM and term_of(row.hyponym)
    ]
    found = writer.read({row.hyponym for row in rows})
    return [_with_origin(row, found) if row.kind in DECISIONS else row for row in rows]


def _with_origin(row: Assertion, found: "Found") -> Assertion:
    """Copy an acquisition's evidence into its acceptance, which outlives the acquiring batch."""
    pair = row.hyponym, row.hypernym
    if row.hyponym == row.hypernym:
        raise InputError(f"Both names are the term {row.hyponym}. Give two different terms.")
    if pair in (found.own_rejections if row.kind == Kind.ACCEPT else found.own_edges):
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
    has_alias = any(row.kind == Kind.ALIAS for row in rows)
    if not accepted and not has_alias:
        return
    term_of = writer.view.aliases(name for pair in plan.found.edges for name in pair).get
    standing = {
        (term_of(hyponym, hyponym), term_of(hypernym, hypernym))
        for (hyponym, hypernym), edge in plan.found.edges.items()
        if edge.type == "IS_A"
    }
    for pair in sorted(accepted | standing):
        if plan.left_out.get(pair) is Reason.CYCLE:
            # The pair that gives way is the cycle's weakest, which is seldom the wrong one.
            hyponym, hypernym = min(accepted) if len(accepted) == 1 and not has_alias else pair
            cause = (
                f"{hypernym} is already below {hyponym}"
                if (hyponym, hypernym) in accepted
                else f"it would lead back through 「{hyponym} is a {hypernym}」"
            )
            raise InputError(
                f"That would make a cycle: {cause}. Nothing was changed. "
                "Give the narrower term first, or take out the wrong pair with "
                "`kb remove TERM HYPERNYM`."
            )


def hypernyms_of(writer: "Writer", term: str) -> dict[str, str]:
    """All that a term is said to be directly under, and the edge type or why there is none."""
    return {pair[1]: how for pair, how in _standing(writer, [term]).items() if pair[0] == term}


def removal_of(writer: "Writer", term: str) -> list[Decision]:
    """Remove every pair of a term, and hand its children to its parents."""
    view = writer.view
    rows = view.rows("hypernym", view.spellings([term]), (Kind.PAIR, Kind.ACCEPT, Kind.ACQUIRED))
    standing = _standing(writer, {term, *(row.hyponym for row in rows)})
    found = writer.plan().found
    decisions = [Decision("remove", *pair) for pair in sorted(standing) if term in pair]
    # Nothing inherits across the senses of a qualified title.
    parents = [
        hypernym
        for (hyponym, hypernym), edge in found.edges.items()
        if hyponym == term and edge.type == "IS_A" and "qualified" not in edge.properties
    ]
    for (child, hypernym), edge in sorted(found.edges.items()):
        if hypernym == term and edge.type == "IS_A":
            sense = edge.properties["senses"][0] if "qualified" in edge.properties else ""
            for parent in sorted(parents):
                present = found.edges.get((child, parent))
                if present is None or present.type in ("ACQUIRED", "RETIRED"):
                    decisions.append(Decision("accept", child, parent, sense))
    return decisions


def _standing(writer: "Writer", terms: Iterable[str]) -> dict[PairKey, str]:
    plan = writer.plan(also=set(terms))
    pairs = {pair: edge.type for pair, edge in plan.found.edges.items()}
    pairs = {pair: kind for pair, kind in pairs.items() if kind in ("IS_A", "ACQUIRED")}
    pairs |= dict.fromkeys(plan.found.own_edges, "IS_A")
    return pairs | {pair: why for pair, why in plan.left_out.items() if why in _WAITING}
