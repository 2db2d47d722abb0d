"""Text as a source, and the merged counts of all the text that is loaded."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from kb.errors import InputError
from kb.graph.batches import ALIASES, History, digest
from kb.home import Home, replacing
from kb.pipeline.changes import Offer
from kb.pipeline.offers import batch_for

if TYPE_CHECKING:
    from kb.graph.writer import Writer
    from kb.loaders.corpus.options import TextOptions
    from kb.similarity.counts import Counts


def read_text(
    home: Home,
    paths: Sequence[Path],
    options: "TextOptions | None",
    source: str | None = None,
    replaces: bool = False,
) -> Offer:
    """Count the documents that the home has not seen. They matter once the batch is committed."""
    from kb.pipeline.corpus import count_text

    batch = batch_for("load corpus", paths, source, replaces)
    load = count_text(paths, home.text, options)
    note = f"{load.documents:,} documents, of which {load.new_documents:,} had to be counted"
    return Offer(replace(batch, digest=load.id, text=load.id, rows=load.documents), notes=[note])


def text_ids(history: History) -> list[str]:
    return sorted({batch.text for batch in history.active if batch.text})


def fingerprint(history: History) -> str:
    """Names the counts that this history calls for: its text, merged under its aliases."""
    aliasing = [batch.token for batch in history.active if ALIASES.intersection(batch.kinds)]
    return digest(text_ids(history), aliasing)


def current(home: Home) -> "Counts | None":
    """The counts that were merged last, however old."""
    from kb.similarity.counts import Counts

    name = current_name(home)
    return Counts(home.counts / name) if name else None


def current_name(home: Home) -> str:
    pointer = home.counts / "current"
    return pointer.read_text() if pointer.exists() else ""


def merged(home: Home, writer: "Writer") -> "Counts":
    """The counts of the text that is active or staged."""
    from kb.pipeline.corpus import merge_counts
    from kb.similarity.counts import Counts

    history = writer.view.history
    if not text_ids(history):
        raise InputError("No text is loaded. Add some with `kb load corpus PATH`.")
    folder = home.counts / fingerprint(history)
    if not folder.exists():
        aliases = writer.view.aliases(row.hyponym for row in writer.active_rows(*ALIASES))
        merge_counts(home.text, text_ids(history), aliases, folder)
    return Counts(folder)


def _drop_drafts(home: Home) -> None:
    """Delete what a merge that was stopped has left to go on from."""
    for folder in filter(Path.is_dir, home.counts.glob(".draft-*")):
        shutil.rmtree(folder)


def forget_if_unloaded(home: Home, writer: "Writer") -> None:
    """Stop answering from merged counts once none of their text is loaded."""
    if not writer.staged and not text_ids(writer.view.history):
        (home.counts / "current").unlink(missing_ok=True)
        _drop_drafts(home)


def adopt(home: Home, counts: "Counts") -> None:
    """Make these counts current. The last ones stay, as another command may be reading them."""
    _drop_drafts(home)
    previous = current_name(home)
    if previous == counts.folder.name:
        return
    with replacing(home.counts / "current") as draft:
        draft.write_text(counts.folder.name)
    for folder in home.counts.iterdir():
        if folder.is_dir() and folder.name not in (previous, counts.folder.name):
            shutil.rmtree(folder)
