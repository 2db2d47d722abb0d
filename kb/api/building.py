"""The main job, its stages one at a time, and what has gone stale."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from kb.api.loading import Loading, Paths
from kb.errors import InputError
from kb.graph.batches import NEIGHBOURS_OF, digest
from kb.loaders.names import checked_name
from kb.pipeline import changes, counting, offers
from kb.pipeline.settings import Settings
from kb.pipeline.stages import Report, Stages, inputs_of
from kb.progress import log

if TYPE_CHECKING:
    from kb.loaders.corpus.options import TextOptions
    from kb.loaders.pairs.options import PairOptions


class Building(Loading):
    def build(
        self,
        *,
        wikipedia: Paths = (),
        pairs: Paths = (),
        corpus: Paths = (),
        settings: Settings | None = None,
        pair_options: "PairOptions | None" = None,
        text_options: "TextOptions | None" = None,
        deepen: bool = False,
        partial: bool = False,
    ) -> Report:
        """Load, count, tune, find neighbours and acquire, redoing only what changed.

        A pair file or dump replaces its older version; text adds up. Without `corpus`, the dump's
        own text is used. With no input at all, what is loaded is brought up to date.
        """
        settings = (settings or Settings()).checked()
        dumps, files, texts = map(offers.existing, (wikipedia, pairs, corpus))
        report = Report()
        with report.timing("pairs"):
            read = [
                offer
                for file in files
                for offer in offers.read_pair_files(
                    [file], pair_options, None, replaces=True, deepen=deepen
                )
            ]
        with self.store.writing() if dumps or files or texts else self._editing() as writer:
            if not (texts or dumps or counting.text_ids(writer.view.history)):
                raise InputError(
                    "A build needs text. Give it with --corpus, or use `kb load pairs` "
                    "for a taxonomy alone."
                )
            staged = []
            with report.timing("pairs"):
                # Pair files go first, so that their terms beat the dump's redirects.
                for offer in read:
                    offer = offers.apart_from_namesakes(offer, writer.view.history)
                    staged.append(changes.stage(writer, offer))
                if dumps:
                    offer = offers.read_dumps(
                        dumps, writer.view.history, self.home.checkpoints, partial=partial
                    )
                    staged.append(changes.stage(writer, offer))
            with report.timing("text"):
                loads = [counting.read_text(self.home, [path], text_options) for path in texts]
                if dumps and not texts:
                    source = f"{offers.WIKIPEDIA_SOURCE} text"
                    loads.append(counting.read_text(self.home, dumps, text_options, source, True))
                staged += [changes.stage(writer, offer) for offer in loads]
            Stages(self.store, writer, settings, report).run_all(staged)
        return report

    def tune(self, methods: Sequence[str] = (), settings: Settings | None = None) -> Report:
        """Choose k, Smin and d, and train the ranker, on terms hidden from the taxonomy."""
        report = Report()
        with self._editing() as writer:
            stages = Stages(self.store, writer, (settings or Settings()).checked(), report)
            stages.tune(methods)
            stages.commit()
        return report

    def similarity(self, settings: Settings | None = None) -> Report:
        """Store each unknown term's nearest taxonomy terms as SIMILAR_TO edges."""
        report = Report()
        with self._editing() as writer:
            stages = Stages(self.store, writer, (settings or Settings()).checked(), report)
            stages.find_neighbours()
            stages.commit()
        return report

    def acquire(
        self,
        terms: Sequence[str] | None = None,
        settings: Settings | None = None,
        *,
        source: str | None = None,
        dry_run: bool = False,
    ) -> Report:
        """Store the best hypernym of each unknown term that passes the threshold, for review.

        A run over the text's terms replaces the last one's unreviewed acquisitions. A run over
        given `terms` replaces only an earlier run under the same `source`, by default its own.
        """
        if terms is not None:
            terms = [checked_name(term) for term in ([terms] if isinstance(terms, str) else terms)]
            source = source or f"terms {digest(sorted(terms))[:8]}"
        source = source and offers.source_name(source)
        settings, report = (settings or Settings()).checked(), Report()
        with self._editing() as writer:
            if any(b.action != "acquire" for b in writer.view.history.of_source(source or "")):
                raise InputError(f"The source {source} was loaded. Choose another with --source.")
            stages = Stages(self.store, writer, settings, report)
            if "tuned_on" not in writer.state or settings.vectors:
                stages.tune([settings.method] if settings.method else ())
            offer = stages.acquire(terms, source, again=dry_run)
            if terms and report.targets < len(terms):
                left = len(terms) - report.targets
                log.info("%s terms are already in the taxonomy, or struck out.", f"{left:,}")
            report.change = changes.describe(writer, [changes.stage(writer, offer)], dry_run)
            if not dry_run:
                stages.commit()
        changes.write_reports(report.change, self.home.reports)
        return report

    def status(self) -> dict[str, Any]:
        """The server's addresses, the graph's sizes, and the commands that refresh what is stale.

        A local server that is stopped stays so, and then only the home is described.
        """
        server = self.store.server
        address = server.address() if server else self.own_server
        state = "running" if address else "stopped" if self.home.exists else "no knowledge base"
        status: dict[str, Any] = {
            "home": str(self.home.path),
            "server": state,
            "bolt": address.bolt if address else "",
            "console": address.console if address else "",
        }
        if address:
            status |= self.totals()
            status["stale"] = self._stale()
        return status

    def totals(self) -> dict[str, int]:
        """How many terms, batches and edges of each type there are."""
        from kb.graph.writes import internal

        (totals,) = self.graph.read(internal("totals"))
        return totals

    def _stale(self) -> list[str]:
        from kb.graph.reads import taxonomy_edges

        history, state = self.store.history(), self.store.state()
        counts = counting.fingerprint(history)
        if not counting.text_ids(history):
            gone = "acquired_on" in state
            return ["all, as no text is loaded: run `kb load corpus PATH`"] * gone
        inputs = inputs_of(counts, taxonomy_edges(self.store))
        if not any(batch.action == "acquire" for batch in history.active):
            state.pop("acquired_on", None)
        usual = NEIGHBOURS_OF + state.get("measure", "")
        stages = {"tuned_on": ("tuning", "kb tune"), usual: ("neighbours", "kb similarity")}
        for key in sorted(state.keys() - {usual}):
            if key.startswith(NEIGHBOURS_OF):
                stages[key] = key, f"kb similarity --measure {key.removeprefix(NEIGHBOURS_OF)}"
        stages["acquired_on"] = "acquisitions", "kb acquire"
        return [
            f"{name}: run `{command}`"
            for key, (name, command) in stages.items()
            if not state.get(key, "").startswith(inputs)
        ]
