"""Checking the graph."""

from kb.api.building import Building
from kb.errors import InputError
from kb.table import Table


class Checking(Building):
    def check(self, *, sample: int = 50, examples: int = 5) -> Table:
        """One row a check: check, status (ok, failed or note), found, detail, examples.

        Cycles, duplicate edges, broken aliases, edges of rejected pairs, bad names, and scores of
        `sample` terms on which Cypher, the bulk sum and networkx disagree are failures. Redundant
        edges and orphans are notes.
        """
        from kb.evaluation.checks import run_checks
        from kb.pipeline.offers import ACQUISITIONS_SOURCE

        if sample < 1 or examples < 0:
            raise InputError("sample must be at least 1, and examples at least 0.")
        taxonomy, state = self.load_taxonomy(), self.store.state()
        comparable = state.get("all_voters_stored") and not self.status()["stale"]
        current = ACQUISITIONS_SOURCE if comparable else None
        return run_checks(self.graph, taxonomy, state, current, sample, examples)
