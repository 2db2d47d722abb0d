"""Long work on a list of terms, in chunks that outlast a kill."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from contextvars import copy_context
from pathlib import Path

import pyarrow as pa

from kb.home import replacing
from kb.progress import task
from kb.similarity.threads import map_threads, slices


def in_chunks(
    title: str,
    work: Callable[[Sequence[str]], pa.Table],
    terms: Sequence[str],
    size: int,
    checkpoints: Path | None,
    at_once: int = 1,
) -> Iterator[tuple[slice, pa.Table]]:
    """Each chunk's place among the terms and its result, in order, under one progress task.

    A result is saved in `checkpoints` under the title and its terms, and taken from there by a
    later call. The folder's name must stand for all else that the results depend on.
    """
    context = copy_context()  # carries the cluster, if there is one, into the threads
    parts = slices(len(terms), size)

    def file(part: slice) -> Path | None:
        if checkpoints is None:
            return None
        name = hashlib.sha256(json.dumps([title, *terms[part]]).encode()).hexdigest()[:24]
        return checkpoints / f"{name}.arrow"

    def result(part: slice) -> pa.Table:
        saved = file(part)
        if saved:
            # A power cut can leave a file short, even one that was renamed into place.
            with suppress(FileNotFoundError, pa.ArrowInvalid):
                return pa.ipc.open_file(pa.py_buffer(saved.read_bytes())).read_all()
        table = context.copy().run(work, terms[part])
        if saved:
            saved.parent.mkdir(parents=True, exist_ok=True)
            with replacing(saved) as draft, pa.ipc.new_file(str(draft), table.schema) as writer:
                writer.write_table(table)
        return table

    def results() -> Iterator[pa.Table]:
        for number, part in enumerate(parts, 1):
            was_saved = (saved := file(part)) and saved.exists()
            yield result(part)
            # The first chunk to be worked on goes alone, and loads all that the others share.
            if not was_saved and at_once > 1:
                yield from map_threads(result, parts[number:], at_once)
                return

    with task(title, len(terms)) as advance:
        for part, table in zip(parts, results(), strict=True):
            advance(part.stop - part.start)
            yield part, table
