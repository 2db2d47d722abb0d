"""Hypernyms for any term, and the evidence for them. Nothing here writes to the graph."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from kb.acquisition.methods import EQUATION_7
from kb.api.core import Core
from kb.errors import InputError
from kb.loaders.names import checked_name
from kb.table import Table

if TYPE_CHECKING:
    from kb.acquisition.placer import Placer

_MOST_SUGGESTIONS = 10_000
_COLUMNS = ("term", "hypernym", "score", "probability", "neighbours", "reason")


class Placing(Core):
    _placer: "tuple[tuple[str, str], Placer] | None" = None

    def placer(self) -> "Placer":
        """The in-memory scorer, on the taxonomy of now. It is kept until the graph changes."""
        from kb.acquisition.placer import Placer
        from kb.acquisition.taxonomy import Taxonomy
        from kb.graph.reads import rejections, taxonomy_version
        from kb.pipeline import counting
        from kb.similarity.shelf import Shelf

        version = self.graph.version(), counting.current_name(self.home)
        if not self._placer or self._placer[0] != version:
            shelf = Shelf(
                self.home.cache if self.home.exists else None, taxonomy_version(self.store)
            )
            taxonomy, rejected = Taxonomy.kept(shelf, self.load_taxonomy), rejections(self.store)
            if not len(taxonomy):
                raise InputError("There is no taxonomy. Load one with `kb load pairs FILE`.")
            placer = Placer(taxonomy, self.load_counts(), self.home.models, rejected=rejected)
            self._placer = version, placer
        return self._placer[1]

    def suggest(self, terms: Sequence[str], method: str | None = None, top: int = 3) -> Table:
        """The best hypernyms of each term. One with no evidence gets a row with the reason.

        The ranker's `score` is a probability. Other methods leave `probability` empty.
        """
        if not 1 <= top <= _MOST_SUGGESTIONS:
            raise InputError(f"top is {top}. It must be from 1 to {_MOST_SUGGESTIONS:,}.")
        given = [terms] if isinstance(terms, str) else terms
        meant = self._meant(given)
        names = list(dict.fromkeys(meant.values()))
        placer = self.placer()
        method = method or placer.default_method
        answers: dict[str, list[Sequence[Any]]] = {name: [] for name in names}
        if len(names) == 1 and method in EQUATION_7:
            answers[names[0]] += self._by_traversal(names[0], method, top)
        if open_names := [name for name in names if not answers[name]]:
            columns = placer.suggest(open_names, method, top).select(_COLUMNS).to_pydict()
            for name, *answer in zip(*columns.values(), strict=True):
                answers[name].append(answer)
        return Table(_COLUMNS, [(term, *row) for term in meant for row in answers[meant[term]]])

    def explain(self, term: str, hypernym: str | None = None, method: str | None = None) -> Table:
        """The evidence that `term` is a `hypernym` (default: the best suggestion)."""
        (term,) = self._meant([term]).values()
        placer = self.placer()
        if hypernym is None:
            (best,) = self.suggest([term], method, top=1)
            if best["hypernym"] is None:
                raise InputError(f"Nothing is suggested for {term}: {best['reason']}.")
            hypernym = best["hypernym"]
        (hypernym,) = self._meant([hypernym]).values()
        if hypernym not in placer.taxonomy.index:
            raise InputError(f"{hypernym} is not in the taxonomy. `kb search` finds near names.")
        evidence = placer.explain(term, hypernym, method)
        return Table(("hypernym", *evidence.columns), [(hypernym, *row) for row in evidence.rows])

    def neighbours(self, term: str, measure: str | None = None, k: int = 20) -> Table:
        """The taxonomy terms that are used most like `term`, computed now from the vectors."""
        (term,) = self._meant([term]).values()
        placer = self.placer()
        measure = measure or self.store.state().get("measure", "dds")
        indices, weights = placer.neighbours([term], measure, k)
        nearest = zip(indices[0].tolist(), weights[0].tolist(), strict=True)
        rows = [(placer.taxonomy.names[index], weight) for index, weight in nearest if index >= 0]
        return Table(("name", "weight"), rows)

    def _meant(self, terms: Sequence[str]) -> dict[str, str]:
        """Each term as it was given, and the name under which it is stored."""
        from kb.graph.writes import internal

        names = {term: checked_name(term) for term in terms}
        aliases = self.graph.read(internal("aliases"), names=list(names.values()))
        term_of = {row["name"]: row["term"] for row in aliases}
        return {term: term_of.get(name, name) for term, name in names.items()}

    def _by_traversal(self, term: str, method: str, top: int) -> list[Sequence[Any]]:
        """Equation 7 as the console runs it, over the neighbours of now."""
        from kb.acquisition.placer import SUPPORTERS
        from kb.graph import saved

        space, k, smin, d = self.placer().parameters(method)
        neighbours = list(self.neighbours(term, space, k))
        scores = self.graph.read(
            saved.text("score"),
            term=term,
            neighbours=neighbours,
            measure=space,
            k=k,
            smin=smin,
            d=d,
            limit=top,
        )
        rows: list[Sequence[Any]] = []
        for row in scores:
            votes = sorted(row["neighbours"], key=lambda vote: (-vote["share"], vote["name"]))
            names = [vote["name"] for vote in votes[:SUPPORTERS]]
            rows.append((row["hypernym"], row["score"], None, names, None))
        return rows
