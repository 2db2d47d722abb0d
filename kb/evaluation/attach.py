"""How often each method places terms under the hypernyms that a gold file gives them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from kb.acquisition.links import endings
from kb.acquisition.methods import RANKER
from kb.acquisition.placer import Placer
from kb.acquisition.ranker import calibration_error
from kb.evaluation.statistics import mean_interval, wilson_interval
from kb.home import replacing
from kb.table import Table

DEPTH = 10  # suggestions that count for the reciprocal rank
# The paper's top 10,000 and 100,000 were 1.5% and 15% of its targets.
TOP_PERCENTS = (1.5, 15, 50)

Ranking = list[tuple[str, float]]


def rankings(placer: Placer, terms: Sequence[str], method: str, top: int) -> dict[str, Ranking]:
    """Each term's hypernyms and scores, best first, by a method or a baseline."""
    taxonomy = placer.taxonomy
    if method == "most-frequent":
        rows = np.argsort(-taxonomy.child_count, kind="stable")[:top]
        common = [(taxonomy.names[row], float(taxonomy.child_count[row])) for row in rows]
        return dict.fromkeys(terms, common)
    if method == "compound-head":
        return {
            term: [
                (term[start:], float(len(term) - start)) for start, _ in endings(term, taxonomy)
            ][:top]
            for term in terms
        }
    found: dict[str, Ranking] = {term: [] for term in terms}
    table = placer.suggest(terms, method, top).select(["term", "hypernym", "score"])
    for term, hypernym, score in zip(*table.to_pydict().values(), strict=True):
        if hypernym is not None:
            found[term].append((hypernym, score))
    return found


def answers(ranking: Ranking, method: str) -> list[str]:
    """The first suggestion; for nearest-hyponym all its parents, of which any may be right."""
    return [name for name, _ in ranking[: None if method == "nearest-hyponym" else 1]]


@dataclass(frozen=True)
class Outcome:
    """Each term's rank of the first right answer, and best score: inf and -inf if none."""

    ranks: NDArray[np.float64]
    scores: NDArray[np.float64]

    @classmethod
    def of(
        cls, found: Mapping[str, Ranking], gold: Mapping[str, Collection[str]], method: str
    ) -> Self:
        ranks, scores = [], []
        for term, right in gold.items():
            ranking = found[term]
            hits = (rank for rank, (name, _) in enumerate(ranking, 1) if name in right)
            first_right = any(name in right for name in answers(ranking, method))
            ranks.append(1 if first_right else next(hits, np.inf))
            scores.append(ranking[0][1] if ranking else -np.inf)
        return cls(np.array(ranks, float), np.array(scores, float))

    def among(self, chosen: NDArray[np.bool_]) -> Self:
        return type(self)(self.ranks[chosen], self.scores[chosen])

    def precision_curve(self) -> NDArray[np.float64]:
        """The precision of the n most confident terms, for each n. Tied scores share their hits."""
        _, tie, sizes = np.unique(-self.scores, return_inverse=True, return_counts=True)
        hits = np.repeat(np.bincount(tie, self.ranks == 1) / sizes, sizes)
        return np.cumsum(hits) / np.arange(1, len(hits) + 1)


def compare(
    placer: Placer, gold: Mapping[str, Collection[str]], methods: Sequence[str]
) -> dict[str, Outcome]:
    """Run each method on the gold terms."""
    return {m: Outcome.of(rankings(placer, list(gold), m, DEPTH), gold, m) for m in methods}


def report(outcomes: Mapping[str, Outcome], gold: Mapping[str, Collection[str]]) -> Table:
    """Each method on all terms, on those that end with a right answer, and on the rest."""
    given_away = np.array([term.endswith(tuple(right)) for term, right in gold.items()])
    subsets = {"all": np.ones(len(gold), bool), "suffix": given_away, "no suffix": ~given_away}
    measures = ["p_at_1", "mrr", *(f"p_top{percent}" for percent in TOP_PERCENTS)]
    columns = [f"{measure}{part}" for measure in measures for part in ("", "_low", "_high")]
    rows = [
        (method, subset, int(chosen.sum()), *_measure(outcome.among(chosen), method == RANKER))
        for subset, chosen in subsets.items()
        if chosen.any()
        for method, outcome in outcomes.items()
    ]
    return Table(("method", "subset", "terms", "answered", *columns, "ece"), rows)


def _measure(outcome: Outcome, calibrated: bool) -> list[Any]:
    total, curve = len(outcome.ranks), outcome.precision_curve()
    answered = np.isfinite(outcome.scores)
    figures = [*wilson_interval(curve[-1], total), *mean_interval(1 / outcome.ranks)]
    for percent in TOP_PERCENTS:
        size = max(1, int(total * percent / 100))
        figures += wilson_interval(curve[size - 1], size)
    error = calibration_error(outcome.scores[answered], outcome.ranks[answered] == 1)
    return [
        int(answered.sum()),
        *(round(f, 4) for f in figures),
        round(error, 4) if calibrated else None,
    ]


def save_plot(outcomes: Mapping[str, Outcome], file: Path) -> None:
    """Draw precision against coverage. Needs the `plot` extra."""
    from matplotlib.figure import Figure

    figure = Figure((8, 5), layout="constrained")
    axes = figure.subplots()
    for method, outcome in outcomes.items():
        curve, answered = outcome.precision_curve(), np.isfinite(outcome.scores).sum()
        shown = slice(len(curve) // 100, answered)  # the first 1% is mostly noise
        axes.plot((np.arange(1, len(curve) + 1) / len(curve))[shown], curve[shown], label=method)
    axes.set(xlabel="Share of terms answered, most confident first", ylabel="Precision")
    axes.set(xlim=(0, 1), ylim=(0, 1.02))
    axes.grid(visible=True, alpha=0.3)
    figure.legend(loc="outside right upper")
    with replacing(file) as draft:
        figure.savefig(draft, dpi=130)
