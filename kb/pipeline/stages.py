"""The stages after loading: tune, neighbours, acquire. Each runs only if its inputs changed."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from kb.errors import InputError
from kb.graph.batches import NEIGHBOURS_OF, Assertion, Batch, Kind, digest
from kb.pipeline import changes, counting
from kb.pipeline.changes import Change, Offer, Staged
from kb.pipeline.offers import ACQUISITIONS_SOURCE
from kb.pipeline.settings import NO_PROBABILITY, Settings
from kb.progress import log
from kb.table import Table

if TYPE_CHECKING:
    import pyarrow as pa

    from kb.acquisition.taxonomy import Taxonomy
    from kb.graph.neighbours import NeighbourEdges
    from kb.graph.store import Store
    from kb.graph.writer import Writer

LEAST_NEIGHBOURS = 20  # stored for browsing, even where tuning chose fewer
BROAD_COVERAGE = 0.6  # WordNet knows 0.85 of the reference corpus, taxonomies of names 0.3 to 0.4
DEFAULT_SHARE = 0.15  # the paper's top 100,000 of 670,000
_FEW = 100  # so few answers can all be reviewed


@dataclass
class Report:
    """What a build, or one stage of it, did."""

    change: Change | None = None
    tuning: Table | None = None
    method: str = ""
    targets: int = 0
    neighbours: int = 0
    acquisitions: Table = field(default_factory=lambda: Table((), []))
    seconds: dict[str, float] = field(default_factory=dict)
    unchanged: list[str] = field(default_factory=list)

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        started = time.monotonic()
        yield
        self.seconds[stage] = self.seconds.get(stage, 0) + time.monotonic() - started


def as_taxonomy(edges: "pa.Table") -> "Taxonomy":
    from kb.acquisition.taxonomy import Taxonomy

    return Taxonomy.from_edges(*(column.to_pylist() for column in edges.columns))


def inputs_of(counts_name: str, edges: "pa.Table") -> str:
    """The fingerprint of the text and the taxonomy."""
    from kb.graph.reads import edges_digest

    return digest(counts_name, edges_digest(edges))


class Stages:
    """Works on the graph as the writer's staged batches will leave it, and commits once."""

    def __init__(self, store: "Store", writer: "Writer", settings: Settings, report: Report):
        from kb.acquisition.placer import Placer
        from kb.graph import reads

        settings = settings.over(json.loads(writer.state.get("settings", "{}")))
        self._store, self._writer, self._settings, self._report = store, writer, settings, report
        self._state: dict[str, Any] = {"settings": json.dumps(settings.kept())}
        self._rejected = reads.rejections(store) if writer.online else {}
        self._neighbours: NeighbourEdges | None = None
        with report.timing("taxonomy"):
            edges = reads.taxonomy_edges(store) if writer.online else reads.SCHEMA.empty_table()
            edges = reads.after_plan(edges, writer.plan())
            if not len(edges):
                raise InputError(
                    "There is no taxonomy. Give one with --pairs or --wikipedia, or `kb load` it."
                )
            taxonomy = as_taxonomy(edges)
        with report.timing("counts"):
            self._counts = counting.merged(store.home, writer)
        if not any(name in self._counts.index for name in taxonomy.names):
            raise InputError(
                f"No term of the taxonomy (such as {taxonomy.names[len(taxonomy) // 2]}) occurs in "
                "the text, so there is nothing to compare unknown terms with. Load Japanese text "
                "of the same field, or a taxonomy with more everyday terms."
            )
        self._inputs = inputs_of(self._counts.folder.name, edges)
        self.placer: Placer = Placer(
            taxonomy,
            self._counts,
            store.home.models,
            classes=settings.classes,
            word_vectors=settings.vectors,
            rejected=self._rejected,
        )

    def run_all(self, sources: Sequence[Staged]) -> None:
        """Every stage, after these sources were offered, and then the commit."""
        report, method = self._report, self._settings.method
        report.unchanged += [offer.batch.source for offer, batch in sources if not batch]
        self.tune([method] if method else ())
        self.find_neighbours()
        offer = self.acquire()
        with report.timing("writing"):
            staged = [*sources, changes.stage(self._writer, offer)]
            new = [(offer, batch) for offer, batch in staged if batch]
            report.change = changes.describe(self._writer, new, dry_run=False)
        self.commit()
        changes.write_reports(report.change, self._store.home.reports)

    def tune(self, methods: Sequence[str] = ()) -> None:
        """Tune the paper's methods and train the ranker, or only the named ones."""
        from kb.acquisition.methods import METHODS, RANKER, require_method

        methods = [require_method(method) for method in methods] or list(METHODS)
        with self._report.timing("tuning"):
            self._report.tuning = self.placer.tune([name for name in methods if name != RANKER])
        if RANKER in methods:
            with self._report.timing("training"):
                if self.placer.train() is None:
                    log.info(
                        "The taxonomy is too small to train the ranker on, so equation 7 is "
                        "used, whose scores are no probabilities."
                    )
        self._state["tuned_on"] = self._inputs

    def find_neighbours(self) -> None:
        """Find each target's nearest taxonomy terms, to be stored as SIMILAR_TO."""
        from kb.graph.neighbours import NeighbourEdges
        from kb.similarity.spaces import Space

        settings, placer = self._settings, self.placer
        stored = self._writer.state.get("measure")
        usual = "cds" if settings.method == "yamada" else stored or "dds"
        measure = Space.parse(settings.measure or usual).name
        with self._report.timing("neighbours"):
            method = "yamada" if measure.startswith("cds") else "yamada-dds"
            tuned = placer.parameters(method)
            k = settings.neighbours or max(tuned.k, LEAST_NEIGHBOURS)
            key = f"{NEIGHBOURS_OF}{measure}"
            choices = digest(k, settings.targets, settings.classes, sorted(self._struck_out()))
            done = f"{self._inputs} {choices}"
            # A further measure stands beside the one that the saved queries use by default.
            if not stored or measure == stored or measure == tuned.space:
                smin = tuned.smin if measure == tuned.space else 0.0
                self._state |= {"measure": measure, "k": int(tuned.k), "smin": float(smin)}
                self._state |= {"d": float(tuned.d), "all_voters_stored": k >= tuned.k}
            else:
                self._state.pop("settings")  # its -k and --targets are its own
            if self._writer.state.get(key) == done:
                self._report.unchanged.append("neighbours")
                return
            terms = self._targets()
            saved = self._store.home.checkpoints / digest(
                done, measure, placer.model_digest(method)
            )
            found = placer.neighbours(terms, measure, k, saved)
        self._neighbours = NeighbourEdges(measure, terms, placer.taxonomy.names, *found)
        self._report.neighbours = len(self._neighbours)
        self._state[key] = done

    def acquire(
        self, terms: Sequence[str] | None = None, source: str | None = None, again: bool = False
    ) -> Offer:
        """The best hypernym of each target that passes the threshold, as a batch."""
        settings = self._settings
        method = self._report.method = settings.method or self.placer.default_method
        named = None if terms is None else self._unknown(terms)
        batch = Batch(
            "acquire",
            source or ACQUISITIONS_SOURCE,
            replaces=True,
            digest=digest(
                self._inputs, method, settings.threshold, settings.share, settings.targets, named,
                bool(settings.any_evidence), self.placer.model_digest(method),
                sorted(self._struck_out()),
                {term: sorted(names) for term, names in self._rejected.items()},
            ),
        )  # fmt: skip
        if named is None:
            self._state["acquired_on"] = self._inputs
        else:
            self._state.pop("settings")  # the choices for a list of terms are its own
        self._report.targets = len(named or ())
        if not again and self._writer.view.history.holds(batch):
            self._report.unchanged.append("acquisitions")
            return Offer(batch)
        with self._report.timing("scoring"):
            targets = self._targets() if named is None else named
            saved = self._store.home.checkpoints / batch.digest
            best = self.placer.suggest(targets, method, 1, saved)
            rows = _passing(best, settings, named is not None)
            if named is None and not settings.any_evidence:
                rows = self._within_reach(rows)
        columns = ("term", "hypernym", "score", "probability")
        self._report.acquisitions = Table(columns, [[row[key] for key in columns] for row in rows])
        return Offer(batch, [_assertion(row, method) for row in rows])

    def commit(self) -> None:
        with self._report.timing("writing"):
            state = {k: v for k, v in self._state.items() if self._writer.state.get(k) != v}
            self._writer.commit(state, self._neighbours)
            counting.adopt(self._store.home, self._counts)
            self._store.home.drop_checkpoints()

    def _within_reach(self, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Where most of the text is about other things, keep only what a term's own ending says.

        The ranker learns from terms that belong in the taxonomy, and its probability assumes that.
        Given a taxonomy of works and musicians, it would call any word one or the other.
        """
        if not rows or rows[0]["probability"] is None:
            return rows
        coverage = self.placer.coverage()
        if coverage >= BROAD_COVERAGE:
            return rows
        kept = [row for row in rows if row["term"].endswith(row["hypernym"])]
        log.info(
            f"The taxonomy knows only {coverage:.0%} of the text's commonest terms, so most "
            "others belong nowhere in it. Only terms that end with their hypernym are stored; "
            f"--any-evidence stores {len(rows) - len(kept):,} more, less reliable."
        )
        return kept

    def _targets(self) -> list[str]:
        self._report.targets = len(self._text_targets)
        return self._text_targets

    @cached_property
    def _text_targets(self) -> list[str]:
        return self._unknown(self.placer.targets(self._settings.targets))

    def _unknown(self, terms: Sequence[str]) -> list[str]:
        aliases, struck_out = self._writer.view.aliases(terms), self._struck_out()
        names = dict.fromkeys(aliases.get(term, term) for term in terms)
        taxonomy = self.placer.taxonomy
        rows = taxonomy.rows(names)
        placed = (rows >= 0) & (taxonomy.parent_count[rows] > 0)
        return [
            n for n, known in zip(names, placed, strict=True) if not known and n not in struck_out
        ]

    def _struck_out(self) -> set[str]:
        return {row.hyponym for row in self._writer.active_rows(Kind.NOT_A_TERM)}


def _passing(suggestions: "pa.Table", settings: Settings, named: bool) -> list[dict[str, Any]]:
    """The rows to store, best first. A probability threshold never reads a plain score."""
    import pyarrow.compute as pc

    from kb.acquisition.methods import DEFAULT_THRESHOLD

    answered = suggestions.filter(pc.field("hypernym").is_valid())
    answered = answered.sort_by([("score", "descending"), ("term", "ascending")])
    if not len(answered):
        return []
    if not answered["probability"].null_count:
        threshold = DEFAULT_THRESHOLD if settings.threshold is None else settings.threshold
        return list(answered.filter(pc.field("probability") >= threshold).to_pylist())
    if settings.threshold is not None:
        raise InputError(NO_PROBABILITY)
    usual = len(answered) if named else max(_FEW, round(DEFAULT_SHARE * len(answered)))
    count = usual if settings.share is None else round(settings.share * len(answered))
    return list(answered[:count].to_pylist())


def _assertion(row: Mapping[str, Any], method: str) -> Assertion:
    evidence = {
        "method": method,
        "probability": row["probability"],
        "neighbours": row["neighbours"],
    }
    known = {key: value for key, value in evidence.items() if value not in (None, [])}
    return Assertion(
        row["term"],
        row["hypernym"],
        row["score"],
        kind=Kind.ACQUIRED,
        evidence=json.dumps(known, ensure_ascii=False),
    )
