"""Replacing several files and folders as one step that survives a kill.

The new versions are prepared in a staging folder. One rename commits them; moving them into place
can then be repeated by any later command until it is done.
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

_STAGING = ".staging"
_COMMITTED = ".committed"
_PLAN = "plan.json"


@contextmanager
def scratch(root: Path) -> Iterator[Path]:
    """An empty folder on the file system of `root`. The caller holds the lock on `root`."""
    folder = root / _STAGING
    folder.mkdir(mode=0o700)
    try:
        yield folder
    finally:
        discard(root)


def discard(root: Path) -> None:
    """Delete what was staged and never committed."""
    remove(root / _STAGING)


def commit(root: Path, staging: Path, names: Sequence[str]) -> None:
    """Replace each named path of `root` with that of `staging`; one that it lacks is removed."""
    plan = {name: (staging / name).exists() for name in names}
    (staging / _PLAN).write_text(json.dumps(plan))
    staging.rename(root / _COMMITTED)
    finish(root)


def pending(root: Path) -> bool:
    """Whether a committed swap is unfinished."""
    return (root / _COMMITTED).exists()


def finish(root: Path) -> None:
    """Complete a committed swap, if there is one."""
    committed = root / _COMMITTED
    if (committed / _PLAN).exists():
        for name, replaced in json.loads((committed / _PLAN).read_bytes()).items():
            if not replaced:
                remove(root / name)
            elif (committed / name).exists():
                remove(root / name)
                (committed / name).rename(root / name)
    remove(committed)


def remove(path: Path) -> None:
    """Delete a file or folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
