"""The pair classifier: boosted trees on a page's own features, then the rest of the dump's say.

Yamada et al. 2011 (section 3) use an SVM on parts of speech, morphemes and distance. The trees see
those and more. A logistic regression then weighs their log-odds against `EVIDENCE`.
"""

import json
from functools import cache
from pathlib import Path

import lightgbm
import numpy as np
from numpy.typing import NDArray

from kb.loaders.errors import InputError
from kb.loaders.wikipedia.candidates import FEATURES, Candidates

SHIPPED = Path(__file__).parent / "data" / "classifier.json"
DEFAULT_THRESHOLD = 0.8
_BATCH = 2048  # candidates, whose features fit the processor's cache
# What `evidence.py` measures, each with the only sign that its weight may take.
EVIDENCE = {
    "log_odds": 1,
    "other_source": 1,
    "other_article": 1,
    "class_rate": 1,
    "attribute_rate": -1,
    "other_kind": -1,
}


class Classifier:
    def __init__(self, trees: lightgbm.Booster, weights: dict[str, float], bias: float) -> None:
        self.trees, self.weights, self.bias = trees, weights, bias

    def log_odds(self, candidates: Candidates) -> NDArray[np.float64]:
        """Each candidate's score by its own page."""
        scores = np.empty(len(candidates))
        for start in range(0, len(scores), _BATCH):
            batch = candidates.features(start, start + _BATCH)
            scores[start : start + _BATCH] = self.trees.predict(
                batch, raw_score=True, num_threads=1
            )
        return scores

    def as_json(self) -> str:
        trees = self.trees.model_to_string().splitlines()
        return json.dumps({"weights": self.weights, "bias": self.bias, "trees": trees}, indent=0)


def load_classifier(path: Path | None = None) -> Classifier:
    """The shipped model, or one from `kb train pairs`."""
    path = path or SHIPPED
    try:
        return _parse(path, path.stat().st_mtime_ns)
    except OSError as error:
        raise InputError.at(path, None, f"{error.strerror}. Give a model file.") from error
    except (ValueError, KeyError, TypeError, lightgbm.basic.LightGBMError) as error:
        message = "this is no pair model of this release. Make one with `kb train pairs`."
        raise InputError.at(path, None, message) from error


@cache
def _parse(path: Path, _version: int) -> Classifier:
    stored = json.loads(path.read_bytes())
    trees = lightgbm.Booster(model_str="\n".join(stored["trees"]))
    if tuple(trees.feature_name()) != FEATURES:
        raise ValueError("other features")
    weights = {name: float(stored["weights"][name]) for name in EVIDENCE}
    return Classifier(trees, weights, float(stored["bias"]))
