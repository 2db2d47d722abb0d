"""Hold a reviewer's answers against the graph of now."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from kb.graph import saved
from kb.loaders.pairs.answers import Answer, Choice, Unapplied
from kb.pipeline.decisions import Decision

if TYPE_CHECKING:
    from kb.graph.connection import Graph

_OUTCOMES = {"accept": "IS_A", "reject": "REJECTED"}
_CHANGED = {
    "IS_A": "it has become part of the taxonomy meanwhile",
    "REJECTED": "it has been rejected meanwhile",
    None: "it no longer waits for review",
}


def decisions_of(answer: Answer) -> list[Decision]:
    if answer.choice is Choice.not_a_term:
        return [Decision("not-a-term", answer.term)]
    accepts = answer.choice is Choice.accept or answer.other == answer.hypernym
    decisions = [Decision("accept" if accepts else "reject", answer.term, answer.hypernym)]
    if answer.other not in ("", answer.hypernym):
        decisions.append(Decision("accept", answer.term, answer.other))
    return decisions


class Vetting:
    """Sorts answers into decisions to commit, those already in force, and those to report."""

    def __init__(self, graph: "Graph", answers: Sequence[Answer]) -> None:
        self.decisions: dict[Decision, None] = {}
        self.applied = 0
        self.in_force = 0
        self.unapplied: list[Unapplied] = []
        self._graph = graph
        self._edges: dict[str, dict[str, str]] = {}
        answers = [answer for answer in answers if answer.choice is not Choice.skip]
        others = sorted({answer.other for answer in answers} - {""})
        aliases = graph.read(saved.text("internal/aliases"), names=others)
        term_of = {row["name"]: row["term"] for row in aliases}
        answers = [a._replace(other=term_of.get(a.other, a.other)) for a in answers]
        self._fetch({name for a in answers for name in (a.term, a.hypernym, a.other) if name})
        names = [answer.term for answer in answers if answer.choice is Choice.not_a_term]
        self._struck = set(
            graph.read(saved.text("internal/review_struck"), names=names).column("name")
        )
        wanted = {decision for answer in answers for decision in decisions_of(answer)}
        self._accepted: dict[str, set[str]] = defaultdict(set)
        placed = {name for d in wanted if d.verdict == "accept" for name in d[1:]}
        for answer in answers:
            decisions = decisions_of(answer)
            if self._in_force(answer, decisions):
                self.in_force += 1
            elif reason := self._obstacle(answer, decisions, wanted, placed):
                self.unapplied.append(Unapplied(answer.line, answer.term, answer.hypernym, reason))
            else:
                self.applied += 1
                self.decisions |= dict.fromkeys(decisions)
                self._accepted[answer.term] |= {d[2] for d in decisions if d.verdict == "accept"}

    def _fetch(self, names: Collection[str]) -> None:
        """Read the edges of these terms and of all above them."""
        while names:
            self._edges |= {name: {} for name in names}
            rows = self._graph.read(saved.text("internal/review_parents"), names=list(names)).rows
            for name, hypernym, edge_type in rows:
                self._edges[name][hypernym] = edge_type
            names = {row[1] for row in rows if row[2] == "IS_A" and row[1] not in self._edges}

    def _in_force(self, answer: Answer, decisions: Iterable[Decision]) -> bool:
        edges = self._edges.get(answer.term, {})
        if answer.choice is Choice.not_a_term:
            return answer.term in self._struck and not edges
        return all(edges.get(d.hypernym) == _OUTCOMES[d.verdict] for d in decisions)

    def _obstacle(
        self, answer: Answer, decisions: list[Decision], wanted: set[Decision], placed: set[str]
    ) -> str | None:
        edges = self._edges.get(answer.term, {})
        edge_type = edges.get(answer.hypernym)
        # A pair that a first pass through the sheet decided may get its other hypernym later.
        if edge_type != "ACQUIRED" and edge_type != _OUTCOMES.get(decisions[0].verdict, ""):
            return _CHANGED[edge_type]
        if answer.other == answer.term:
            return "a term is not its own hypernym"
        if answer.other != answer.hypernym and edges.get(answer.other) == "REJECTED":
            return f"{answer.other} was rejected for it before; `kb accept` overrules that"
        for verdict, term, hypernym, _ in decisions:
            if verdict == "not-a-term":
                clash = term in placed
            elif verdict == "accept":
                opposites = (
                    Decision("reject", term, hypernym),
                    *(Decision("not-a-term", n) for n in (term, hypernym)),
                )
                clash = not wanted.isdisjoint(opposites)
            else:
                clash = Decision("accept", term, hypernym) in wanted
            if clash:
                return "another answer says the opposite"
            if verdict == "accept" and self._is_below(hypernym, term):
                return f"it would make a cycle: {hypernym} is below {term}"
        return None

    def _is_below(self, start: str, goal: str) -> bool:
        seen, stack = {start}, [start]
        while stack:
            name = stack.pop()
            above = {hypernym for hypernym, kind in self._edges[name].items() if kind == "IS_A"}
            above = (above | self._accepted[name]) - seen
            seen |= above
            stack += above
        return goal in seen
