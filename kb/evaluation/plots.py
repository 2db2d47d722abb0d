"""Figures 3 to 6 of Aizawa 2008. Needs the `plot` extra."""

from collections.abc import Iterator
from pathlib import Path

import matplotlib_fontja
import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from kb.evaluation.similarity import Experiment, Trial, occurrences
from kb.home import replacing
from kb.similarity.counts import Counts

_JAPANESE = {
    "none": "選別なし",
    "rare": "低頻度ペア削除",
    "filter": "フィルタリング法",
    "sample": "サンプリング法",
    "verb": "格+動詞",
    "bare-verb": "動詞",
    "noun": "名詞",
    "sentence": "文内共起",
    "jaccard": "Jaccard 係数",
    "simpson": "Simpson 係数",
    "tfidf": "tf-idf コサイン",
    "ppmi": "PPMI コサイン",
    "dds": "DDS",
    "cds": "CDS",
    "hits": "ヒット数 PMI",
}
_LEVEL_AXES = {"filter": ("閾値 β", "linear"), "sample": ("サンプル数の上限 N", "log")}


def save_figures(experiment: Experiment, counts: Counts, folder: Path, prefix: str) -> list[Path]:
    """Write a PNG of each figure that the experiment has the data for."""
    paths = []
    with rc_context():
        matplotlib_fontja.japanize()
        for name, figure in _figures(experiment, counts):
            paths.append(folder / f"{prefix}-{name}.png")
            with replacing(paths[-1]) as draft:
                figure.savefig(draft, dpi=130)
    return paths


def _figures(experiment: Experiment, counts: Counts) -> Iterator[tuple[str, Figure]]:
    cells = experiment.cells()
    for measure in dict.fromkeys(measure for _, _, measure in cells):
        best = [
            max(trials, key=lambda trial: trial.best.f)
            for (_, _, other), trials in cells.items()
            if other == measure
        ]
        yield f"frequency-{measure}", _frequency_bias(experiment, counts, best)
    for method in _LEVEL_AXES:
        if curves := [trials for key, trials in cells.items() if key[0] == method]:
            yield method, _f_by_level(method, curves)


def _context_title(context: str) -> str:
    return "・".join(_JAPANESE[kind] for kind in context.split("+"))


def _frequency_bias(experiment: Experiment, counts: Counts, trials: list[Trial]) -> Figure:
    """Figures 3 and 4: each item's similarity against the product of its nouns' frequencies."""
    items, frequency = experiment.items, np.log(np.maximum(occurrences(counts), 1))
    products = np.exp((frequency[items.left] + frequency[items.right]).mean(axis=1))
    methods = list(dict.fromkeys(trial.method for trial in trials))
    contexts = list(dict.fromkeys(trial.space.context for trial in trials))
    figure = Figure((1 + 3.6 * len(contexts), 1 + 2.7 * len(methods)), layout="constrained")
    grid = figure.subplots(len(methods), len(contexts), sharex=True, squeeze=False)
    groups = (items.related, "#e08214", "関係あり"), (~items.related, "#222222", "関係なし")
    for trial in trials:
        axes = grid[methods.index(trial.method), contexts.index(trial.space.context)]
        for chosen, colour, name in groups:
            axes.scatter(
                products[chosen], trial.scores[chosen], 5, colour, alpha=0.5, lw=0, label=name
            )
        level = trial.space.noise.partition("=")[2]
        setting = f"{_JAPANESE[trial.method]} {level}".strip()
        title = f"{_context_title(trial.space.context)} / {setting} (F = {trial.best.f:.3f})"
        axes.set_title(title, fontsize=9)
        axes.set_xscale("log")
    grid[0, 0].legend(markerscale=3)
    figure.supxlabel("語の出現頻度の積")
    figure.supylabel(_JAPANESE[trials[0].space.measure])
    return figure


def _f_by_level(method: str, curves: list[list[Trial]]) -> Figure:
    """Figures 5 and 6: F against β or N."""
    contexts = list(dict.fromkeys(trials[0].space.context for trials in curves))
    figure = Figure((1 + 3.6 * len(contexts), 3.8), layout="constrained")
    grid = figure.subplots(1, len(contexts), sharey=True, squeeze=False)[0]
    axis_name, scale = _LEVEL_AXES[method]
    for trials in curves:
        space = trials[0].space
        points = sorted((float(t.space.noise.partition("=")[2]), t.best.f) for t in trials)
        axes = grid[contexts.index(space.context)]
        axes.plot(*zip(*points, strict=True), marker=".", label=_JAPANESE[space.measure])
        axes.set(title=_context_title(space.context), xlabel=axis_name, xscale=scale)
        axes.grid(visible=True, alpha=0.3)
    grid[0].set_ylabel("F 値")
    grid[0].legend(fontsize=8)
    figure.suptitle(_JAPANESE[method])
    return figure
