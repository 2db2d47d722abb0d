"""Count text into a store, and merge the loads that are in force into one set of counts.

    store/loads/ID.parquet      the hashes of one load's documents, and its options
    store/parts/SETTING/NAME/   what one shard's documents hold, by document

A setting is the version of the analysis and the user dictionary. A document is parsed once for
each setting, and a shard that was finished before an interruption is not parsed again.
"""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock
from numpy.typing import NDArray

from kb.errors import InputError, KBError
from kb.home import replacing
from kb.loaders.corpus.dictionary import compile_dictionary
from kb.loaders.corpus.documents import (
    SUFFIXES,
    Body,
    Document,
    corpus_files,
    is_wikipedia,
    read_documents,
)
from kb.loaders.corpus.options import TextOptions
from kb.loaders.corpus.parsed import Counted
from kb.loaders.corpus.shards import (
    ANALYSIS_VERSION,
    Shard,
    count_shard,
    dump_texts,
    shard_triples,
    size_of,
)
from kb.loaders.wikipedia import dump
from kb.pipeline.merge import merge_parts
from kb.pipeline.pool import map_shards
from kb.progress import Advance, log, task
from kb.resources import require_room

SHARD_CHARACTERS = 2_000_000
_STORE_BYTES_PER_FILE_BYTE = 0.5  # the least seen: plain UTF-8 text; compressed files need more
_SHARD_DOCUMENTS = 100_000
_TRIPLE_SHARD_CHARACTERS = 500_000

Hashes = NDArray[np.int64]


@dataclass(frozen=True)
class TextLoad:
    id: str  # the same for the same documents and options, whatever the files are called
    documents: int  # distinct ones
    new_documents: int  # those that had to be parsed


class _HashSet:
    """Eight bytes a member: sorted runs, each at least twice as long as the next."""

    def __init__(self, members: Hashes | None = None) -> None:
        self._runs = [] if members is None or not len(members) else [np.sort(members)]

    def holds(self, hashes: Hashes) -> NDArray[np.bool_]:
        found = np.zeros(len(hashes), np.bool_)
        for run in self._runs:
            found |= run.take(np.searchsorted(run, hashes), mode="clip") == hashes
        return found

    def add(self, hashes: Hashes) -> NDArray[np.bool_]:
        """Add the hashes, and mark the first appearance of each that was not there."""
        fresh = np.zeros(len(hashes), np.bool_)
        fresh[np.unique(hashes, return_index=True)[1]] = True
        fresh &= ~self.holds(hashes)
        if fresh.any():
            run = hashes[fresh]
            while self._runs and len(self._runs[-1]) < 2 * len(run):
                run = np.concatenate([self._runs.pop(), run])
            self._runs.append(np.sort(run, kind="stable"))
        return fresh

    def members(self) -> Hashes:
        return np.sort(np.concatenate([np.empty(0, np.int64), *self._runs]))


def _hash(body: Body) -> int:
    if isinstance(body, Counted):
        data = body.digest
    else:
        data = (body if isinstance(body, str) else repr(body)).encode(errors="surrogatepass")
    return int.from_bytes(blake2b(data, digest_size=8).digest(), "little", signed=True)


def _batches(documents: Iterable[Document], characters: int) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += size_of(document.body)
        if size >= characters or len(batch) >= _SHARD_DOCUMENTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _files(paths: Sequence[Path | str]) -> list[Path]:
    files, skipped = corpus_files(paths)
    kinds = " ".join(SUFFIXES)
    if not files:
        places = ", ".join(map(str, paths)) or "the list of paths"
        raise InputError(f"There is no corpus file in {places}. Give files that end in {kinds}.")
    if skipped:
        log.warning(
            "Skipped %d files such as %s: only %s are read.", len(skipped), skipped[0], kinds
        )
    return files


def _hashes(file: Path) -> Hashes:
    return np.asarray(pq.read_table(file, columns=["document"])["document"], np.int64)


def _parts(store: Path, setting: str = "*") -> list[Path]:
    return sorted(store.glob(f"parts/{setting}/[!.]*"))


def _load_file(store: Path, load_id: str) -> Path:
    return store / "loads" / f"{load_id}.parquet"


def _options(load_file: Path) -> dict[str, Any]:
    options: dict[str, Any] = json.loads(pq.read_schema(load_file).metadata[b"options"])
    return options


def _lock(store: Path) -> FileLock:
    store.mkdir(parents=True, exist_ok=True)
    return FileLock(store / ".lock")


class _Intake:
    """Notes the documents of one load, and picks those that are yet to be parsed."""

    def __init__(self, parts: Sequence[Path]) -> None:
        stored = [_hashes(part / "documents.parquet") for part in parts]
        self._parsed = _HashSet(np.concatenate(stored) if stored else None)
        self.held = _HashSet()
        self.new = 0

    def shard(self, batch: Sequence[Document], dictionary: Path | None) -> Shard:
        hashes = np.array([_hash(body) for _line, body in batch], np.int64)
        self.held.add(hashes)
        new = np.flatnonzero(self._parsed.add(hashes))
        self.new += len(new)
        return Shard(hashes[new].tolist(), [batch[at].body for at in new.tolist()], dictionary)


def _dictionary(options: TextOptions, folder: Path) -> Path | None:
    source = options.user_dictionary
    return compile_dictionary(Path(source), folder) if source else None


def _articles(file: Path, options: TextOptions, advance: Advance) -> Iterator[Document]:
    def shards() -> Iterator[dump.Shard]:
        try:
            for shard in dump.read_shards(file):
                advance(shard.file_bytes)
                yield shard
        except dump.CutShortError as error:
            if not options.partial:
                raise
            log.warning("Took the whole pages only. %s", error)

    texts = chain.from_iterable(map_shards(dump_texts, shards()))
    return map(Document, count(1), texts)


def _documents(files: Iterable[Path], options: TextOptions, advance: Advance) -> Iterator[Document]:
    for file in files:
        yield from (_articles if is_wikipedia(file) else read_documents)(file, options, advance)


def count_text(
    paths: Sequence[Path | str], store: Path, options: TextOptions | None = None
) -> TextLoad:
    """Parse the documents that the store lacks, and record which documents this load holds.

    Nothing is counted until `merge_counts` is given the load's ID.
    """
    options = options or TextOptions()
    files = _files(paths)
    sizes = [file.stat().st_size if file.is_file() else 0 for file in files]
    if not _parts(store):  # otherwise most of the text may be known already
        require_room("Counting", store, disk=sum(sizes) * _STORE_BYTES_PER_FILE_BYTE)
    with _lock(store), TemporaryDirectory(prefix=".draft-", dir=store) as scratch:
        drafts = Path(scratch).resolve()
        for left in store.glob(".draft-*"):  # by a run that was killed
            if left.name != drafts.name:
                shutil.rmtree(left)
        dictionary = _dictionary(options, drafts)
        setting = f"v{ANALYSIS_VERSION}" + (f"-{dictionary.stem}" if dictionary else "")
        intake = _Intake(_parts(store, setting))
        with task("Counting text", sum(sizes) or None) as advance:
            batches = _batches(_documents(files, options, advance), SHARD_CHARACTERS)
            shards = (intake.shard(batch, dictionary) for batch in batches)
            jobs = ((shard, drafts) for shard in shards if shard.keys)
            for draft in map_shards(count_shard, jobs):
                (store / "parts" / setting).mkdir(parents=True, exist_ok=True)
                draft.rename(store / "parts" / setting / draft.name)

        held = intake.held.members()
        if not len(held):
            places = ", ".join(map(str, paths))
            raise InputError(f"There is no text in {places}. Give a corpus of Japanese text.")
        record = json.dumps({"setting": setting, "sentences": options.sentences})
        load_id = blake2b(held.tobytes() + record.encode(), digest_size=12).hexdigest()
        (store / "loads").mkdir(exist_ok=True)
        with replacing(_load_file(store, load_id)) as draft:
            pq.write_table(pa.table({"document": held}, metadata={"options": record}), draft)
    return TextLoad(load_id, len(held), intake.new)


def merge_counts(
    store: Path, load_ids: Sequence[str], aliases: Mapping[str, str], out: Path
) -> None:
    """Write the `Counts` of all documents that any of the loads holds, each counted once.

    A variant's counts go to its term. Of loads that hold a document under different user
    dictionaries, the last one listed decides. Past `merge.CEILINGS`, the best-attested stay.
    """
    with _lock(store):
        files = [_load_file(store, load_id) for load_id in load_ids]
        if lost := next((file for file in files if not file.exists()), None):
            raise KBError(f"The counts {lost} are missing. Load that corpus again.")
        options = [_options(file) for file in files]
        loads = [(file, option["setting"]) for file, option in zip(files, options, strict=True)]
        parts = [
            part for setting in sorted({s for _, s in loads}) for part in _parts(store, setting)
        ]
        sentences = any(option["sentences"] for option in options)
        merge_parts(loads, parts, aliases, out, sentences=sentences)


def extract_triples(
    paths: Sequence[Path | str], options: TextOptions | None = None, workers: int | None = None
) -> Iterator[tuple[Any, ...]]:
    """Rows of `TRIPLE_COLUMNS`, in the order of the documents."""
    options = options or TextOptions()
    files = _files(paths)
    with TemporaryDirectory() as scratch:
        dictionary = _dictionary(options, Path(scratch))
        documents = _documents(files, options, lambda _bytes: None)
        shards = (
            Shard([line for line, _ in batch], [body for _, body in batch], dictionary)
            for batch in _batches(documents, _TRIPLE_SHARD_CHARACTERS)
        )
        for columns in map_shards(shard_triples, shards, workers):
            yield from zip(*columns, strict=True)
