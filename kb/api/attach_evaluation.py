"""How well terms are placed: against a gold file, or by blind judges."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from kb.acquisition.methods import BASELINES, METHODS, PAPER_METHODS, RANKER, require_method
from kb.api.placing import Placing
from kb.errors import InputError, KBError
from kb.evaluation.extras import require_plotting
from kb.progress import log
from kb.table import Table

SAMPLE_SIZE = 200
JUDGES = 4
TOPS = (10_000, None)


class AttachEvaluation(Placing):
    def evaluate_attachment(
        self, gold: Path | str, *, methods: Sequence[str] = (), plot: Path | str | None = None
    ) -> Table:
        """P@1, MRR and precision among the most confident, with 95% intervals, of each method.

        `gold` is a pair file of the right hypernyms. Its terms are first taken out of the taxonomy
        if they are in it. `plot` is a file for the curves of precision against coverage.
        """
        from kb.evaluation import attach
        from kb.loaders.pairs.reader import read_pairs

        for method in methods:
            require_method(method, (*METHODS, *BASELINES))
        if plot:
            _require_plot(Path(plot))
        right: dict[str, set[str]] = {}
        for pair in read_pairs(gold).pairs:
            right.setdefault(pair.hyponym, set()).add(pair.hypernym)
        if not right:
            raise InputError.at(gold, None, "it holds no pair. Give columns hypernym and hyponym.")
        placer = self.placer()
        with TemporaryDirectory(prefix="kb-eval-") as scratch:
            if known := [term for term in right if term in placer.taxonomy.index]:
                log.info(
                    "%d gold terms are in the taxonomy, so this run tunes and trains without them.",
                    len(known),
                )
                placer = placer.without(known, Path(scratch))
                if not methods or RANKER in methods:
                    placer.train()
            usual = METHODS if placer.default_method == RANKER else PAPER_METHODS
            outcomes = attach.compare(placer, right, methods or (*usual, *BASELINES))
        if plot:
            attach.save_plot(outcomes, Path(plot))
            log.info("Wrote %s.", plot)
        return attach.report(outcomes, right)

    def draw_sample(
        self,
        folder: Path | str,
        *,
        methods: Sequence[str] = (),
        tops: Sequence[int | None] = TOPS,
        size: int = SAMPLE_SIZE,
        judges: int = JUDGES,
        seed: int = 0,
    ) -> Table:
        """Write shuffled sheets of `size` acquisitions from each top N (None: all) of each method.

        The sheets show no method and no score. Default methods: the default one, and `yamada`.
        """
        from kb.evaluation import judging

        folder = Path(folder).resolve()
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise InputError.at(folder, None, "it is in use. Give a new or empty folder.")
        if min(size, judges, *(top for top in tops if top is not None)) < 1:
            raise InputError("The size, the number of judges and each top N must be at least 1.")
        for method in methods:
            require_method(method, (*METHODS, *BASELINES))
        placer = self.placer()
        methods = list(dict.fromkeys(methods or (placer.default_method, "yamada")))
        tops = list(dict.fromkeys(tops))
        drawn = list(judging.draw(placer, placer.targets(), methods, tops, size, seed))
        if not drawn:
            raise KBError("No corpus term gets a hypernym. Load more text with `kb load corpus`.")
        patterns = placer.usage.counts.patterns().select(["hyponym", "hypernym"]).to_pydict()
        in_patterns = set(zip(*patterns.values(), strict=True))
        return judging.write_sheets(drawn, in_patterns, judges, folder, seed)

    def evaluate_judged(self, folder: Path | str, sheets: Sequence[Path | str] = ()) -> Table:
        """Precision by majority, Fleiss' kappa and Fisher's test, from filled-in sheets.

        `folder` is that of `draw_sample`. `sheets` default to its files named sheet-*.
        """
        from kb.evaluation.judging import judged

        return judged(Path(folder), [Path(sheet) for sheet in sheets])


def _require_plot(file: Path) -> None:
    require_plotting()
    if file.suffix.lower() not in (".png", ".svg", ".pdf") or not file.parent.is_dir():
        raise InputError.at(file, None, "give a .png, .svg or .pdf file in a folder that exists.")
