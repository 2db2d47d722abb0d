"""From users' files to the batches that they offer."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from kb.errors import InputError
from kb.graph.batches import Assertion, Batch, History, Kind, digest
from kb.loaders.memory import collector_paused
from kb.loaders.rows import PairSet
from kb.pipeline.changes import Offer
from kb.progress import log

if TYPE_CHECKING:
    from kb.loaders.pairs.options import PairOptions

DECISIONS_SOURCE = "decisions"
ACQUISITIONS_SOURCE = "acquisitions"
WIKIPEDIA_SOURCE = "wikipedia"

_LOADED = json.dumps({"method": "loaded"})


def existing(paths: Sequence[Path | str]) -> list[Path]:
    """These paths, once each is known to be there: better than failing after the first's work."""
    if isinstance(paths, str | Path):
        paths = [paths]
    found = [Path(path).expanduser() for path in paths]
    for path in found:
        if str(path) != "-" and not path.exists():
            raise InputError.at(path, None, "there is no such file or folder. Check the path.")
    return found


def batch_for(action: str, paths: Sequence[Path], source: str | None, replaces: bool) -> Batch:
    """The batch of some files, under the given source name or that of the first file."""
    piped = str(paths[0]) == "-"
    name = source_name(source or ("stdin" if piped else paths[0].resolve().name))
    files = "-" if piped else ", ".join(_text(str(path.resolve())) for path in paths)
    return Batch(action, name, files, replaces=replaces)


def source_name(name: str) -> str:
    if not name or name in (DECISIONS_SOURCE, ACQUISITIONS_SOURCE):
        raise InputError(f"A source cannot be named {name!r}. Choose a name with --source.")
    return _text(name)


def _text(name: str) -> str:
    """File names need not be valid Unicode, as those from a Windows archive often are not."""
    return name.encode(errors="backslashreplace").decode()


def apart_from_namesakes(offer: Offer, history: History) -> Offer:
    """Name a source by its whole path, where replacing by file name would drop another file."""
    batch = offer.batch
    namesakes = history.of_source(batch.source)
    others = [known for known in namesakes if known.file != batch.file]
    if others and all(known.digest != batch.digest for known in others):
        log.info(
            "Another file is loaded as %s, from %s. If this one is its newer version, "
            "drop the old with `kb unload`.",
            batch.source,
            others[0].file,
        )
        return replace(offer, batch=replace(batch, source=batch.file))
    return offer


def offer_pairs(batch: Batch, found: PairSet, acquired: bool = False) -> Offer:
    unreviewed = set(found.pairs) if acquired else found.unreviewed
    rows = [
        Assertion(*pair, Kind.ACQUIRED, _LOADED)
        if unreviewed and pair in unreviewed
        else Assertion(*pair)
        for pair in found.pairs
    ]
    rows += [Assertion(*alias, kind=Kind.REDIRECT) for alias in found.aliases]
    rows += [Assertion(*term_id, kind=Kind.ID) for term_id in found.ids]
    # Line numbers stay out: the same pairs under a new title row are the same pairs.
    content = batch.digest or digest([(*row[:6], row.kind) for row in rows])
    return Offer(replace(batch, digest=content), rows, found.set_aside, found.notes)


@collector_paused()
def read_pair_files(
    paths: Sequence[Path],
    options: "PairOptions | None",
    source: str | None,
    *,
    replaces: bool,
    acquired: bool = False,
    deepen: bool = False,
) -> list[Offer]:
    """One offer for each source name."""
    from kb.loaders.pairs.reader import read_pairs

    action = "load acquired" if acquired else "load pairs"
    sources: dict[str, list[Path]] = {}
    for path in paths:
        sources.setdefault(batch_for(action, [path], source, replaces).source, []).append(path)
    offers = []
    for files in sources.values():
        found = PairSet()
        for path in files:
            one = read_pairs(path, options)
            where = f"{_text(str(path))}: " if len(files) > 1 else ""
            found.pairs += one.pairs
            found.unreviewed |= one.unreviewed
            found.aliases += one.aliases
            found.ids += one.ids
            found.set_aside += [row._replace(text=where + row.text) for row in one.set_aside]
            found.notes += [where + note for note in one.notes]
        if deepen:
            from kb.loaders import heads

            found.pairs += heads.deepen(found.pairs)
        offers.append(offer_pairs(batch_for(action, files, source, replaces), found, acquired))
    # An empty file must not pass as the newer version of a source, which would empty it.
    empty = [offer for offer in offers if not offer.rows]
    if empty and (replaces or len(empty) == len(offers)):
        reason = "".join(f" Line {row.line}: {row.reason}." for row in empty[0].set_aside[:1])
        raise InputError(
            f"{empty[0].batch.file} holds no pair.{reason} Give a hypernym and a hyponym a row."
        )
    return [offer for offer in offers if offer.rows]


def read_dumps(
    paths: Sequence[Path],
    history: History,
    cache: Path,
    source: str = WIKIPEDIA_SOURCE,
    *,
    threshold: float | None = None,
    model: Path | None = None,
    partial: bool = False,
    deepen: bool = True,
) -> Offer:
    """The pairs of one dump, in one or more parts. A dump that is already loaded is not read."""
    from importlib.metadata import version

    from kb.loaders.wikipedia.classifier import SHIPPED
    from kb.pipeline.wikipedia import extract_pairs

    contents = sorted(map(_file_digest, [*paths, model or SHIPPED]))
    batch = replace(
        batch_for("load wikipedia", paths, source, replaces=True),
        digest=digest(contents, threshold, partial, deepen, version("japanese-isa-kb")),
    )
    if history.holds(batch):
        return Offer(batch)
    found = extract_pairs(
        paths, threshold=threshold, model=model, partial=partial, deepen=deepen, cache=cache
    )
    if not found.pairs:
        raise InputError.at(paths[0], None, "no article gave a pair. Give a pages-articles dump.")
    return offer_pairs(batch, found)


def _file_digest(path: Path) -> str:
    if not path.is_file():
        raise InputError.at(
            path, None, "this is no file. Name the file itself, not a folder or a pipe."
        )
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
