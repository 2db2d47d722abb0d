"""From dumps to is-a pairs, on all cores; and the download and retraining that go with it."""

import hashlib
import math
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial as bind
from importlib.metadata import version
from pathlib import Path

from kb import progress
from kb.errors import InputError, KBError
from kb.home import replacing
from kb.loaders import heads
from kb.loaders.memory import collector_paused
from kb.loaders.rows import Alias, Pair, PairSet
from kb.loaders.wikipedia.candidates import ORIGINS
from kb.loaders.wikipedia.classifier import DEFAULT_THRESHOLD, EVIDENCE, Classifier, load_classifier
from kb.loaders.wikipedia.dump import CutShortError, Shard, read_shards
from kb.loaders.wikipedia.evidence import findings
from kb.loaders.wikipedia.scan import scan_once, scan_shard
from kb.pipeline.pool import map_shards
from kb.resources import free_memory, require_room
from kb.table import Table

# Starting the worker processes takes longer than reading a dump of this many bytes.
_SMALL_DUMP = 16 << 20
# Rough bounds: the spooled rows are smaller than the compressed dump, which is about 4 GB.
_MOST_SCRATCH, _MEMORY = 4e9, 1e9
_BYTES_A_PAIR = 1400  # at the peak of a load
MOST_PAIRS = 3_000_000  # unless a threshold is given; a build with so many needs about 16 GB


@dataclass
class Extraction:
    """What dumps gave. `pairs` and `aliases` stream from disk: read one, then the other."""

    pairs: Iterator[Pair] = field(default_factory=lambda: iter(()))
    aliases: Iterator[Alias] = field(default_factory=lambda: iter(()))
    articles: int = 0
    candidates: int = 0
    cut_short: list[CutShortError] = field(default_factory=list)
    raised: tuple[float, int] | None = None  # the threshold, and the pairs before it was raised


@contextmanager
def extraction(
    dumps: Sequence[Path],
    *,
    threshold: float | None = None,
    model: Path | None = None,
    workers: int | None = None,
    cache: Path | None = None,
    most: int | None = None,
) -> Iterator[Extraction]:
    """Read dumps, or the parts of one, in flat memory. One cut short gives its whole pages.

    A large dump's finished shards stay under `cache`, for a later run to resume from.
    The threshold is raised until at most `most` pairs are left.
    """
    threshold = DEFAULT_THRESHOLD if threshold is None else threshold
    if not 0 <= threshold <= 1:
        raise InputError(f"The threshold {threshold} is no probability. Give one from 0 to 1.")
    for dump in dumps:
        if not dump.exists():
            raise InputError.at(dump, None, "no such file. `kb download jawiki` fetches a dump.")
    classifier = load_classifier(model)
    model, floor = model and model.resolve(), _floor(classifier, threshold)
    scan = bind(scan_shard, model=model, floor=floor)
    size = sum(dump.stat().st_size for dump in dumps)
    if size >= _SMALL_DUMP:
        scratch = min(size, _MOST_SCRATCH)
        require_room("Reading Wikipedia", Path(tempfile.gettempdir()), disk=scratch, memory=_MEMORY)
    if cache and size >= _SMALL_DUMP:
        settings = f"{version('japanese-isa-kb')} {floor} {classifier.as_json()}".encode()
        checkpoints = cache.resolve() / f"wikipedia-{hashlib.sha256(settings).hexdigest()[:16]}"
        require_room("Reading Wikipedia", checkpoints, disk=scratch / 2)
        checkpoints.mkdir(parents=True, exist_ok=True)
        scan = bind(scan_once, model=model, floor=floor, checkpoints=checkpoints)
    workers = workers or (1 if 0 < size < _SMALL_DUMP else None)
    result = Extraction()
    with findings() as found:
        with progress.task("Reading Wikipedia", size or None) as advance:
            for done in map_shards(scan, _shards(dumps, result.cut_short), workers):
                found.add(done.tables)
                result.articles += done.articles
                result.candidates += done.candidates
                advance(done.file_bytes)
        found.close()
        if most is not None and result.candidates > most:
            yields = found.yields(classifier, threshold)
            if yields and yields[-1][1] > most:
                threshold = min((score for score, count in yields if count <= most), default=1.0)
                result.raised = threshold, yields[-1][1]
        result.pairs, result.aliases = found.pairs(classifier, threshold), found.aliases()
        yield result


def extract_pairs(
    dumps: Sequence[Path],
    *,
    threshold: float | None = None,
    partial: bool = False,
    deepen: bool = True,
    model: Path | None = None,
    workers: int | None = None,
    cache: Path | None = None,
) -> PairSet:
    """The pairs and aliases of the dumps. Unless `partial`, one that stops early is an error.

    Without a `threshold`, only the surest three million pairs are kept.
    """
    memory = free_memory()
    fitting = int(memory / _BYTES_A_PAIR)
    most = min(fitting, MOST_PAIRS) if threshold is None else fitting
    with extraction(
        dumps, threshold=threshold, model=model, workers=workers, cache=cache, most=most
    ) as result:
        if result.cut_short and not partial:
            raise CutShortError(f"{result.cut_short[0]} Or take its whole pages with --partial.")
        if result.raised and most == fitting:
            raise KBError(
                f"The dump gives {result.raised[1]:,} pairs, and the {memory / 1e9:.1f} GB of free "
                f"memory hold about {fitting:,}. Free more, or take the surest with `kb load "
                f"wikipedia DUMP --threshold {result.raised[0]}`, then `kb build --corpus DUMP`."
            )
        with collector_paused():
            found = PairSet(_sharing_names(result.pairs), list(result.aliases))
    if result.raised:
        found.notes.append(
            f"Of {result.raised[1]:,} pairs, those from a score of {result.raised[0]} were kept, "
            "so that a build fits in memory. `kb load wikipedia --threshold` takes more."
        )
    counts = Counter(pair.origin for pair in found.pairs)
    sources = ", ".join(f"{counts[origin]:,} {origin}" for origin in ORIGINS if counts[origin])
    found.notes += map(str, result.cut_short)
    found.notes.append(
        f"{result.articles:,} articles gave {result.candidates:,} candidates, "
        f"of which {len(found.pairs):,} were kept" + (f": {sources}." if sources else ".")
    )
    if deepen:
        before, added = heads.mean_depth(found.pairs), heads.deepen(found.pairs)
        found.pairs += added
        found.notes.append(
            f"Compound heads added {len(added):,} pairs: "
            f"mean depth {before:.2f} before, {heads.mean_depth(found.pairs):.2f} after."
        )
    return found


def _sharing_names(pairs: Iterator[Pair]) -> list[Pair]:
    """The pairs, with each name once in memory."""
    names: dict[str, str] = {}
    one = names.setdefault
    return [
        Pair(one(a, a), one(b, b), score, one(origin, origin), sense, one(article, article))
        for a, b, score, origin, sense, article, _line in pairs
    ]


def _shards(dumps: Sequence[Path], cut_short: list[CutShortError]) -> Iterator[Shard]:
    for dump in dumps:
        try:
            yield from read_shards(dump)
        except CutShortError as error:
            cut_short.append(error)


def _floor(classifier: Classifier, threshold: float) -> float:
    """The log-odds under which no evidence could lift a candidate to the threshold."""
    slope = classifier.weights["log_odds"]
    if not threshold or not slope:
        return -math.inf
    lift = sum(max(classifier.weights[name], 0) for name in EVIDENCE if name != "log_odds")
    needed = math.log(threshold / max(1 - threshold, 1e-4))
    # Candidates above 0 are evidence for others, whatever the threshold.
    return min((needed - classifier.bias - lift) / slope, 0)


def train_classifier(dumps: Sequence[Path], labels: Sequence[Path], output: Path) -> Table:
    """Train on the shipped labels and these, write the model, and report cross-validation."""
    from kb.loaders.wikipedia import training

    if not output.parent.is_dir() or output.is_dir():
        raise InputError.at(output, None, "give --output a file in a folder that exists.")
    known: dict[training.Key, bool] = {}
    for file in (training.LABELS, *labels):
        known |= training.read_labels(file)
    with progress.task("Training"):
        trained = training.train(dumps, known)
    with replacing(output) as draft:
        draft.write_text(trained.classifier.as_json(), encoding="utf-8")
    progress.log.info(
        f"Wrote {output} from {len(trained.labels):,} labels and {trained.distant:,} distant ones."
    )
    rows = []
    for origin in ORIGINS:
        judged = {key: right for key, right in trained.labels.items() if key[1] == origin}
        kept = [
            right for key, right in judged.items() if trained.held_out[key] >= DEFAULT_THRESHOLD
        ]
        if any(kept):
            right = sum(kept)
            rows.append((origin, len(judged), right / len(kept), right / sum(judged.values())))
    return Table(("source", "labels", "precision", "recall"), rows)
