"""Gradient-boosted trees that order a term's candidates and say how likely each is to be right."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from kb.acquisition.features import Candidates
from kb.acquisition.heads import credit_heads
from kb.acquisition.scoring import Floats
from kb.progress import task

if TYPE_CHECKING:
    from lightgbm import Booster

    from kb.acquisition.examples import Examples

ROUNDS = 250
# A grandparent is right too, but of two equally likely answers the more specific should win.
_GRANDPARENT_WORTH = 0.8
_ALWAYS_KEPT = 10  # of each term's first candidates
_SAMPLED = 4  # of the later wrong ones, one in this many is kept
_HELD_OUT = 5  # one hidden term in this many is kept from the trees, to calibrate them
_TREES: dict[str, Any] = {
    "objective": "cross_entropy",
    "learning_rate": 0.08,
    "feature_fraction": 0.3,
    "lambda_l2": 20.0,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "seed": 0,
    "verbose": -1,
}


def calibration_error(probabilities: Floats, right: NDArray[np.bool_]) -> float:
    """The mean gap between probability and precision, over ten bins."""
    bins = np.clip(probabilities * 10, 0, 9).astype(int)
    return float(np.abs(np.bincount(bins, probabilities - right)).sum() / max(1, len(bins)))


@dataclass(frozen=True)
class Ranker:
    """The trees, and the line that maps their log-odds to calibrated ones (Platt scaling)."""

    trees: "Booster"
    slope: float = 1.0
    intercept: float = 0.0

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        from lightgbm import Booster

        return cls(Booster(model_str=record["trees"]), record["slope"], record["intercept"])

    def to_record(self) -> dict[str, Any]:
        text = self.trees.model_to_string()
        return {"slope": self.slope, "intercept": self.intercept, "trees": text}

    def log_odds(self, candidates: Candidates) -> Floats:
        raw = np.asarray(self.trees.predict(candidates.features, raw_score=True))
        return self.slope * credit_heads(raw, candidates) + self.intercept

    def contributions(self, features: NDArray[np.float32]) -> Floats:
        """What each feature adds to the log-odds of each line (SHAP values)."""
        added = np.asarray(self.trees.predict(features, pred_contrib=True))
        return np.asarray(self.slope * added[:, :-1])

    def probabilities(self, candidates: Candidates, shape: tuple[int, int]) -> csr_array:
        """Terms x taxonomy."""
        values = expit(self.log_odds(candidates)) if len(candidates.rows) else []
        return csr_array((values, (candidates.rows, candidates.hypernyms)), shape=shape)


def train(examples: "Examples") -> tuple[Ranker, dict[str, float]]:
    """The ranker, and its figures on the hidden terms that its trees never saw."""
    rows = examples.candidates.rows
    held = rows % _HELD_OUT == 0
    trees = _fit(examples, ~held)
    raw = Ranker(trees).log_odds(examples.candidates.only(held))
    order = np.lexsort((-raw, rows[held]))
    firsts = order[np.flatnonzero(np.diff(rows[held][order], prepend=-1))]
    # Fitted to first choices only: those are what users act on, and picking the best of many
    # favours the ones that the trees overrate.
    right = examples.right[held][firsts]
    slope, intercept = _platt(raw[firsts], right, examples.weights[rows[held][firsts]])
    held_terms = len(examples.terms[::_HELD_OUT])
    figures = {
        "training_terms": len(examples.terms) - held_terms,
        "held_out_terms": held_terms,
        "p_at_1": float(right.sum() / held_terms),
    }
    return Ranker(trees, slope, intercept), figures


def _fit(examples: "Examples", allowed: NDArray[np.bool_]) -> "Booster":
    import lightgbm

    features = examples.candidates.features
    # Most lines are wrong answers far down the list. A sample of them says the same.
    unlikely = (examples.candidates.column("pooled rank") >= _ALWAYS_KEPT) & (examples.right == 0)
    sampled = np.random.default_rng(0).integers(_SAMPLED, size=len(features)) == 0
    kept = allowed & (sampled | ~unlikely)
    label = examples.right * np.where(examples.is_parent, 1, _GRANDPARENT_WORTH)
    weight = np.where(unlikely, _SAMPLED, 1)
    leaves = int(np.clip(len(examples.terms) // 300, 8, 63))
    settings = _TREES | {"num_leaves": leaves}
    data = lightgbm.Dataset(features[kept], label[kept], weight=weight[kept], params=settings)
    with task("Training the ranker", ROUNDS) as advance:
        return lightgbm.train(settings, data, ROUNDS, callbacks=[lambda _: advance(1)])


def _platt(raw: Floats, right: Floats, weights: Floats) -> tuple[float, float]:
    """Logistic regression on one variable. A weak pull to the identity keeps it finite."""
    from scipy.optimize import minimize

    def loss(line: Floats) -> float:
        odds = line[0] * raw + line[1]
        pull = (line[0] - 1) ** 2 + 0.1 * line[1] ** 2
        return float(weights @ (np.logaddexp(0, odds) - right * odds) + pull)

    slope, intercept = minimize(loss, [1.0, 0.0], bounds=[(0.1, 10), (None, None)]).x
    return float(slope), float(intercept)
