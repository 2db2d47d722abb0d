"""The home folder: everything of one knowledge base that is not in the graph."""

import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kb.errors import InputError, KBError

FORMAT_VERSION = 1


def data_folder() -> Path:
    """Where this user's homes go unless told otherwise."""
    from platformdirs import user_data_path

    return user_data_path("japanese-isa-kb")


def require_format(version: int, holder: object) -> None:
    """Refuse what a later release wrote."""
    if version != FORMAT_VERSION:
        raise KBError(
            f"{holder} has format version {version}, and this release reads version "
            f"{FORMAT_VERSION}. Upgrade kb to open it."
        )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft path for a file or folder, which becomes `path` only if the block succeeds."""
    draft = path.with_name(f".draft-{uuid.uuid4().hex[:8]}-{path.name}")
    try:
        yield draft
        if draft.is_dir() and path.is_dir():
            shutil.rmtree(path)
        draft.replace(path)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)


class Home:
    """The paths of one knowledge base. Nothing is written until `create`."""

    def __init__(self, path: Path | str | None = None) -> None:
        chosen = path or os.environ.get("KB_HOME") or data_folder() / "default"
        self.path = Path(chosen).expanduser().resolve()
        self.manifest = self.path / "home.json"
        self.server = self.path / "neo4j"
        self.ledger = self.path / "batches.sqlite"
        self.text = self.path / "text"
        self.counts = self.path / "counts"
        self.models = self.path / "models"
        self.reports = self.path / "reports"
        self.cache = self.path / "cache"
        self.checkpoints = self.cache / "checkpoints"
        if self.exists:
            try:
                version = json.loads(self.manifest.read_bytes())["format"]
            except (ValueError, KeyError, TypeError):
                raise InputError.at(
                    self.manifest, None, "this is not kb's file. Check --home, or restore a backup."
                ) from None
            require_format(version, self.path)

    @property
    def exists(self) -> bool:
        return self.manifest.exists()

    def drop_checkpoints(self) -> None:
        """Forget the finished parts of long stages, once their result is in the graph."""
        shutil.rmtree(self.checkpoints, ignore_errors=True)

    def create(self) -> None:
        """Make the folder a home, unless it is one."""
        if self.exists:
            return
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        occupied = any(not entry.name.startswith((".", "lost+")) for entry in self.path.iterdir())
        # Another command may have made the home since the first look.
        if occupied and not self.exists:
            raise InputError(
                f"{self.path} holds other files and is no knowledge base. "
                "Give --home a new or empty folder."
            )
        with replacing(self.manifest) as draft:
            draft.write_text(json.dumps({"format": FORMAT_VERSION}))
