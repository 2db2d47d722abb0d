"""Checking the graph."""

from kb.api.core import Core
from kb.errors import InputError
from kb.table import Table


class Checking(Core):
    def check(self, *, sample: int = 50, examples: int = 5) -> Table:
        """One row a check: check, status (ok, failed or note), found, detail, examples.

        Cycles, duplicate edges, broken aliases, edges of rejected pairs, bad names, and scores of
        `sample` terms on which Cypher, the bulk sum and networkx disagree are failures. Redundant
        edges and orphans are notes.
        """
        from kb.evaluation.checks import run_checks

        if sample < 1 or examples < 0:
            raise InputError("sample must be at least 1, and examples at least 0.")
        return run_checks(self.graph, self.load_taxonomy(), self.store.state(), sample, examples)
