"""Refusing a long stage at its start, when it could not finish."""

import shutil
from contextlib import suppress
from pathlib import Path

from kb.errors import KBError

_GB = 1e9
_CONTAINER = Path("/sys/fs/cgroup")


def total_memory() -> int:
    """The machine's bytes of memory, or the container's where that is less."""
    import psutil

    total = int(psutil.virtual_memory().total)
    with suppress(OSError, ValueError):
        total = min(total, int((_CONTAINER / "memory.max").read_text()))
    return total


def free_memory() -> int:
    """The bytes that this process could still take."""
    import psutil

    mine = psutil.Process().memory_info().rss
    return int(min(psutil.virtual_memory().available, total_memory() - mine))


def require_room(stage: str, folder: Path, *, disk: float = 0, memory: float = 0) -> None:
    """Raise unless this many bytes are free on the folder's disk and in memory."""
    existing = next(path for path in (folder, *folder.resolve().parents) if path.exists())
    if disk > (free := shutil.disk_usage(existing).free):
        raise KBError(
            f"{stage} needs about {disk / _GB:.1f} GB in {folder}, and {free / _GB:.1f} GB is "
            "free. Free some space, or move the home to a larger disk."
        )
    if memory > (free := free_memory()):
        raise KBError(
            f"{stage} needs about {memory / _GB:.1f} GB of memory, and {free / _GB:.1f} GB is "
            "free. Close other programs, or use less input, fewer --targets or fewer --classes."
        )
