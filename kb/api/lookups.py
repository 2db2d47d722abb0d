"""Reading the graph: names, look-ups, the saved queries and users' own Cypher."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast

from kb.api.core import Core
from kb.errors import InputError
from kb.graph import saved
from kb.loaders.names import checked_name
from kb.table import Table

if TYPE_CHECKING:
    from kb.api.placing import Placing

_QUERY_NAME = re.compile(r"[\w-]+")
_TERM_PARAMETERS = ("term", "other", "hypernym")
_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_TO_HIRAGANA = {katakana: hiragana for hiragana, katakana in _TO_KATAKANA.items()}


class Lookups(Core):
    def find(self, name: str) -> str | None:
        """The stored term that a name stands for, or None. See `resolve`."""
        matches = self._matches(name)
        return matches[0] if len(matches) == 1 else None

    def resolve(self, name: str) -> str:
        """The stored term that a name stands for, whatever its width and case, through aliases.

        Raises InputError, with near names, if there is none. The exact spelling always wins.
        """
        matches = self._matches(name)
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise InputError(f"{name} could be any of {', '.join(matches)}. Give one of them.")
        near = self.near_names(name)
        offer = f"Did you mean {', '.join(near)}?" if near else "`kb search` finds parts of names."
        raise InputError(f"{name} is not in the knowledge base. {offer}")

    def near_names(self, name: str, limit: int = 5) -> list[str]:
        """Stored names that are spelt much like this one, nearest first."""
        from difflib import SequenceMatcher

        typed = checked_name(name).lower()
        forms = {typed, typed.translate(_TO_KATAKANA), typed.translate(_TO_HIRAGANA)}
        # One slip leaves the first or the last half whole.
        half = max(1, len(typed) // 2)
        ((candidates,),) = self.graph.read(
            saved.text("internal/near_names"),
            starts=list({form[:size] for form in forms for size in (half, len(form) - 1 or 1)}),
            ends=list({typed[-half:], typed[1:] or typed}),
            longest=2 * len(typed) + 2,
        ).rows
        matcher = SequenceMatcher(b=typed.translate(_TO_KATAKANA))
        ranked = []
        for candidate in candidates:
            matcher.set_seq1(candidate.lower().translate(_TO_KATAKANA))
            if matcher.quick_ratio() >= 0.5 and (ratio := matcher.ratio()) >= 0.5:
                ranked.append((-ratio, candidate))
        return [candidate for _, candidate in sorted(ranked)[:limit]]

    def hypernyms(self, term: str, *, depth: int | None = None, acquired: bool = True) -> Table:
        """All that a term is a kind of, nearest first: name, depth, acquired, parents."""
        table = self._saved("ancestors", term=term, acquired=acquired)
        if depth is None:
            return table
        return Table(table.columns, [row for row in table.rows if row[1] <= depth])

    def hyponyms(
        self, term: str, *, depth: int | None = None, acquired: bool = False, limit: int = 100
    ) -> Table:
        """The kinds of a term, nearest first: name, depth, acquired, parents."""
        return self._saved("descendants", term=term, depth=depth, acquired=acquired, limit=limit)

    def siblings(self, term: str, *, acquired: bool = True, limit: int = 100) -> Table:
        """The other kinds of a term's parents: name, acquired, parents."""
        return self._saved("siblings", term=term, acquired=acquired, limit=limit)

    def path(self, term: str, other: str, *, acquired: bool = True) -> Table:
        """The way between two terms, empty if there is none: step, name, direction, acquired."""
        return self._saved("path", term=term, other=other, acquired=acquired)

    def is_a(self, term: str, hypernym: str) -> bool:
        """Whether the taxonomy has `term` as a kind of `hypernym`. False if one is unknown."""
        lower, upper = self.find(term), self.find(hypernym)
        if lower is None or upper is None:
            return False
        return bool(self.graph.read(saved.text("is-a"), term=lower, hypernym=upper).rows[0][0])

    def search(self, text: str, *, limit: int = 50) -> Table:
        """Terms that start with or contain a text: name, alias_of, parents, acquired_parents."""
        return self._saved("search", text=checked_name(text), limit=limit)

    def similar(self, term: str, *, measure: str | None = None, limit: int = 20) -> Table:
        """The taxonomy terms that are used most like a term: name, weight, measure, parents.

        They are computed from the counts if the graph holds none for this term and measure.
        """
        query, found = saved.get("similar"), self.find(term)
        parameters = query.bind({"term": found or term, "measure": measure, "limit": limit})
        stored = self.graph.read(query.text, **parameters)
        if stored or not limit:
            return stored
        measure = measure or self.store.state().get("measure", "dds")
        nearest = cast("Placing", self).neighbours(found or term, measure, limit)
        if not nearest:
            self.resolve(term)  # a slip of the pen gets its near names
        names = nearest.column("name")
        parents = self.graph.read(saved.text("internal/parents_of"), names=names).rows
        parents_of = {row[0]: row[1] for row in parents}
        rows = [(name, weight, measure, parents_of.get(name, [])) for name, weight in nearest.rows]
        return Table(stored.columns, rows)

    def saved_queries(self) -> Table:
        """The query library: name, description, parameters (with their defaults)."""
        rows = [
            (query.name, query.description, ", ".join(map(str, query.parameters.values())))
            for query in saved.library()
        ]
        return Table(("name", "description", "parameters"), rows)

    def query(
        self,
        query: str,
        /,
        parameters: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
        **named: Any,
    ) -> Table:
        """Run a saved query by its name, or Cypher of your own, which may write only if told.

            base.query("ancestors", term="柴犬")
            base.query("MATCH (t:Term) WHERE t.name ENDS WITH $end RETURN t.name", end="犬")

        Nodes and edges come back as dictionaries, and paths as lists of those.
        """
        from kb.graph.statements import execute

        given = {**(parameters or {}), **named}
        if not query.strip():
            raise InputError("The query is empty. `kb query` lists the saved ones.")
        if library_query := as_saved(query):
            query, given, write = library_query.text, library_query.bind(given), False
            for key in _TERM_PARAMETERS:
                if given.get(key) is not None:
                    given[key] = self.find(given[key]) or checked_name(given[key])
        return execute(self.graph, query, given, write)

    def _matches(self, name: str) -> list[str]:
        name = checked_name(name)
        found = self.graph.read(saved.text("internal/resolve"), name=name, folded=name.lower())
        return found.column("name")

    def _saved(self, name: str, /, **given: Any) -> Table:
        query = saved.get(name)
        parameters = query.bind(given)
        for key in _TERM_PARAMETERS:
            if key in given:
                parameters[key] = self.resolve(given[key])
        return self.graph.read(query.text, **parameters)


def as_saved(query: str) -> saved.SavedQuery | None:
    """The saved query that a single word names. Anything longer is Cypher."""
    name = query.strip().removesuffix(".cypher")
    return saved.get(name.replace("_", "-")) if _QUERY_NAME.fullmatch(name) else None
