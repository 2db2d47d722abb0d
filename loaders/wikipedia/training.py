"""Train the pair classifier on labelled pairs and on what other articles' definitions imply."""

import csv
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import lightgbm
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from kb.loaders.errors import InputError
from kb.loaders.files import open_text
from kb.loaders.wikipedia.candidates import DEFINITION, FEATURES, Candidate
from kb.loaders.wikipedia.classifier import EVIDENCE, SHIPPED, Classifier
from kb.loaders.wikipedia.definitions import Predicate, Topic
from kb.loaders.wikipedia.dump import read_pages
from kb.loaders.wikipedia.evidence import findings
from kb.loaders.wikipedia.pages import PageReader
from kb.loaders.wikipedia.scan import tables_of
from kb.loaders.wikipedia.split import is_test_article

LABELS = SHIPPED.with_name("labels.tsv")
# Kinds of page that the labelled dumps lack (lists, categories), written by a language model.
WRITTEN_PAGES = SHIPPED.with_name("written-pages.xml")
LABEL_COLUMNS = ("article", "source", "hyponym", "hypernym", "correct")
MIN_LABELS = 200
MAX_UNLABELLED_ARTICLES = 20_000  # of each dump; the features are held in memory
FOLDS = 5

_DISTANT_WEIGHT = 0.2
_ROUNDS = 70
_CATEGORICAL = [
    name
    for name in FEATURES
    if name.endswith(("_kind", "_script", "_last_word", "_last_part", "_proper"))
    and name not in ("same_kind", "other_kind")
] + ["origin", "next_mark", "parent_role", "predicate", "wrapper"]
# Known directions keep the trees sensible on kinds of page that the labels do not cover.
_DIRECTIONS = {
    **dict.fromkeys(
        ("link", "announces_list", "same_kind_between", "linked_share", "fitting_share", "topic"), 1
    ),
    **dict.fromkeys(("ends_with_head", "has_class_ending", "same_kind", "remark_has_head"), 1),
    **dict.fromkeys(("hypernym_is_class", "defined_so", "same_kind_as_page", "kinds_between"), 1),
    **dict.fromkeys(("children", "rival_share", "alternatives", "attributes_between"), -1),
    **dict.fromkeys(("other_kind_between", "items_between", "main_article", "sentence"), -1),
    **dict.fromkeys(("other_kind", "stray_place", "other_subject_between"), -1),
}
_PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.14,
    "num_leaves": 16,
    "min_data_in_leaf": 10,
    "feature_fraction": 0.4,
    "lambda_l2": 3,
    "min_data_per_group": 15,
    "cat_smooth": 10,
    "monotone_constraints": [_DIRECTIONS.get(name, 0) for name in FEATURES],
    "num_threads": 1,
    "deterministic": True,
    "force_row_wise": True,
    "seed": 0,
    "verbose": -1,
}

Key = tuple[str, str, str, str]  # article, source, hyponym, hypernym


class Trained(NamedTuple):
    classifier: Classifier
    held_out: dict[Key, float]  # each candidate's probability by trees that never saw its article
    labels: dict[Key, bool]  # those that the given dumps propose
    distant: int


def read_labels(path: Path) -> dict[Key, bool]:
    """A TSV file with `LABEL_COLUMNS`, where `correct` is 1 or 0."""
    labels: dict[Key, bool] = {}
    with open_text(path) as file:
        rows = csv.DictReader(file, delimiter="\t")
        for row in rows:
            article, source, hyponym, hypernym, correct = (row.get(c) or "" for c in LABEL_COLUMNS)
            if not (article and source and hyponym and hypernym and correct in ("0", "1")):
                message = f"give the columns {', '.join(LABEL_COLUMNS)} (1 or 0), with tabs."
                raise InputError.at(path, rows.line_num, message)
            labels[article, source, hyponym, hypernym] = correct == "1"
    return labels


def train(dumps: Sequence[Path], labels: Mapping[Key, bool]) -> Trained:
    """Fit both stages. Test articles are not even read."""
    readers = [_read(dump, {key[0] for key in labels}) for dump in (*dumps, WRITTEN_PAGES)]
    candidates = [row for one in readers for row in one.candidates.rows(range(len(one.candidates)))]
    features = np.vstack([reader.candidates.features() for reader in readers])
    keys = [_key(candidate) for candidate in candidates]
    used = {key: labels[key] for key in keys if key in labels}
    written = set(keys[-len(readers[-1].candidates) :])
    real = {key: right for key, right in used.items() if key not in written}
    if len(real) < MIN_LABELS:
        raise InputError(
            f"Only {len(real)} labelled pairs occur in these dumps' training articles, and "
            f"{MIN_LABELS} are needed. Give the dumps that the labels came from, or more --labels."
        )
    distant = _distant_labels(candidates, features)
    # A pair that an article proposes in several places is trained on in its closest one.
    distance = features[:, FEATURES.index("distance")]
    closest = {keys[row]: int(row) for row in np.argsort(-distance, kind="stable")}
    known = distant | used
    chosen = np.array([closest[key] for key in known])
    target = np.array(list(known.values()), np.float64)
    weight = np.array([1 if key in used else _DISTANT_WEIGHT for key in known])

    folds = np.array([zlib.crc32(candidate.article.encode()) % FOLDS for candidate in candidates])
    log_odds = np.zeros(len(candidates))
    for fold in np.unique(folds):
        rest = folds[chosen] != fold
        if not rest.any():
            raise InputError(
                "The labels come from too few articles. Label pairs of a dozen or more."
            )
        trees = _fit_trees(features[chosen[rest]], target[rest], weight[rest])
        log_odds[folds == fold] = trees.predict(features[folds == fold], raw_score=True)

    evidence = _gather_evidence(readers, log_odds)
    *weights, bias = _fit_weights(
        np.array([evidence[key] for key in used]), np.array(list(used.values()), np.float64)
    )
    probabilities = expit(np.array(list(evidence.values())) @ weights + bias)
    trees = _fit_trees(features[chosen], target, weight)
    classifier = Classifier(trees, dict(zip(EVIDENCE, weights, strict=True)), bias)
    held_out = dict(zip(evidence, probabilities.tolist(), strict=True))
    return Trained(classifier, held_out, real, len(known) - len(used))


def _key(candidate: Candidate) -> Key:
    return candidate.article, candidate.origin, candidate.hyponym, candidate.hypernym


def _read(dump: Path, labelled: set[str]) -> PageReader:
    reader = PageReader()
    for page in read_pages(dump):
        wanted = page.title in labelled or reader.articles < MAX_UNLABELLED_ARTICLES
        if dump == WRITTEN_PAGES or (wanted and not is_test_article(page.title)):
            reader.read(page)
    return reader


def _distant_labels(
    candidates: Sequence[Candidate], features: NDArray[np.float32]
) -> dict[Key, bool]:
    """Judge by the hyponym's plain definition: the same head is right, another kind wrong."""
    plain = {"origin": DEFINITION, "topic": Topic.SUBJECT, "predicate": Predicate.FINAL}
    sure = np.all([features[:, FEATURES.index(name)] == value for name, value in plain.items()], 0)
    defined: dict[tuple[str, str], list[Candidate]] = defaultdict(list)
    for row in np.flatnonzero(sure).tolist():
        if (candidate := candidates[row]).kind:
            defined[candidate.hyponym, candidate.sense].append(candidate)
    labels: dict[Key, bool] = {}
    for candidate in candidates:
        definitions = defined.get((candidate.hyponym, candidate.sense))
        if definitions and candidate.origin != "definition":
            if any(one.head == candidate.head for one in definitions):
                labels[_key(candidate)] = True
            elif candidate.kind and all(one.kind != candidate.kind for one in definitions):
                labels[_key(candidate)] = False
    return labels


def _fit_trees(
    features: NDArray[np.float32], target: NDArray[np.float64], weight: NDArray[np.float64]
) -> lightgbm.Booster:
    data = lightgbm.Dataset(
        features, target, weight=weight, feature_name=[*FEATURES], categorical_feature=_CATEGORICAL
    )
    return lightgbm.train(_PARAMETERS, data, _ROUNDS)


def _gather_evidence(
    readers: Iterable[PageReader], log_odds: NDArray[np.float64]
) -> dict[Key, list[float]]:
    """Dump by dump, as extraction will see it."""
    evidence: dict[Key, list[float]] = {}
    for reader in readers:
        own, log_odds = np.split(log_odds, [len(reader.candidates)])
        with findings() as found:
            found.add(tables_of(reader, own, np.arange(len(own))))
            found.close()
            for row in found.evidence().sort_by("position").to_pylist():
                key = row["article"], row["origin"], row["hyponym"], row["hypernym"]
                evidence[key] = [row[name] for name in EVIDENCE]
    return evidence


def _fit_weights(evidence: NDArray[np.float64], target: NDArray[np.float64]) -> list[float]:
    """Logistic regression with a light ridge and fixed signs; the last weight is the bias."""
    design = np.column_stack([evidence, np.ones(len(target))])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = design @ weights
        value = np.logaddexp(0, scores).sum() - scores @ target + weights @ weights
        return value, design.T @ (expit(scores) - target) + 2 * weights

    bounds = [(0, None) if sign > 0 else (None, 0) for sign in EVIDENCE.values()]
    best = minimize(loss, np.zeros(design.shape[1]), jac=True, bounds=[*bounds, (None, None)])
    return [round(float(weight), 4) for weight in best.x]
