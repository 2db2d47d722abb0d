"""Aizawa's (2008) two experiments on the loaded text."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kb.api.core import Core
from kb.errors import InputError
from kb.evaluation.extras import require_plotting
from kb.progress import log
from kb.table import Table

if TYPE_CHECKING:
    from kb.evaluation.similarity import Items
    from kb.similarity.counts import Counts

MIN_COUNT = 10  # the paper's k


class SimilarityEvaluation(Core):
    def evaluate_similarity(
        self,
        thesaurus: Path | str,
        *,
        measures: Sequence[str] = (),
        contexts: Sequence[str] = (),
        noises: Sequence[str] = (),
        pairs: str = "auto",
        min_count: int = MIN_COUNT,
        plots: Path | str | None = None,
        encoding: str | None = None,
    ) -> Table:
        """Task I: how well each space tells coordinated words of one class from unrelated ones.

        `thesaurus` has the columns word and class. There is a row for each measure, context and
        noise reduction, at its best level. `plots` is a folder for the paper's figures.
        """
        from kb.evaluation.thesaurus import read_thesaurus, task_one

        classes = read_thesaurus(thesaurus, encoding)
        counts = self.load_counts()
        items = task_one(counts, classes, pairs, min_count)
        return self._experiment(counts, items, (measures, contexts, noises), plots, "task1")

    def evaluate_phrases(
        self,
        phrases: Path | str,
        *,
        measures: Sequence[str] = (),
        contexts: Sequence[str] = (),
        noises: Sequence[str] = (),
        min_count: int = MIN_COUNT,
        plots: Path | str | None = None,
        encoding: str | None = None,
    ) -> Table:
        """Task II: how well each space tells whether the C of 「AやBなどのC」 is a hypernym.

        `phrases` has the columns a, b, c and label. The result is as for `evaluate_similarity`.
        """
        from kb.evaluation.phrases import task_two

        counts = self.load_counts()
        items = task_two(counts, phrases, min_count, encoding)
        return self._experiment(counts, items, (measures, contexts, noises), plots, "task2")

    def draw_phrases(
        self,
        size: int = 500,
        *,
        thesaurus: Path | str | None = None,
        min_count: int = MIN_COUNT,
        encoding: str | None = None,
    ) -> Table:
        """A random sample of 「AやBなどのC」 to label for `evaluate_phrases`, with no score."""
        from kb.evaluation.phrases import draw_phrases
        from kb.evaluation.thesaurus import read_thesaurus

        words = read_thesaurus(thesaurus, encoding) if thesaurus else None
        return draw_phrases(self.load_counts(), size, words, min_count)

    def _experiment(
        self,
        counts: "Counts",
        items: "Items",
        grid: tuple[Sequence[str], Sequence[str], Sequence[str]],
        plots: Path | str | None,
        name: str,
    ) -> Table:
        from kb.evaluation.similarity import Experiment, choose_spaces

        spaces = choose_spaces(counts, *grid)
        folder = _plot_folder(plots) if plots else None  # refused before the long part
        log.info("%s.", items.description)
        experiment = Experiment.run(counts, items, spaces, self.home.models / "vectors")
        if folder:
            from kb.evaluation.plots import save_figures

            paths = save_figures(experiment, counts, folder, name)
            log.info("Wrote %d figures to %s.", len(paths), folder)
        return experiment.table()


def _plot_folder(path: Path | str) -> Path:
    require_plotting()
    folder = Path(path)
    if folder.is_file():
        raise InputError.at(folder, None, "it is a file. Give --plots a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    return folder
