"""Finding and ending the Java processes of one home. A pid alone is never trusted."""

import time
from contextlib import suppress
from pathlib import Path

import psutil

_CLEAN_STOP_SECONDS = 300


def marker(folder: Path) -> str:
    """The argument by which a Java process is known to work for `folder`."""
    return f"-Dkb.server={folder}"


def belongs(pid: int, folder: Path) -> bool:
    """Whether `pid` is a live process that works for `folder`."""
    try:
        return bool(psutil.Process(pid).cmdline()[1:2] == [marker(folder)])
    except psutil.Error:
        return False


def end_all(folder: Path) -> bool:
    """End every process of `folder`, and wait. Returns whether there was one."""
    found = [pid for pid in psutil.pids() if belongs(pid, folder)]
    for pid in found:
        with suppress(psutil.NoSuchProcess):
            _end(psutil.Process(pid))
    return bool(found)


def _end(process: psutil.Process) -> None:
    process.terminate()
    deadline = time.monotonic() + _CLEAN_STOP_SECONDS
    # Not `wait`: in a container without an init, nobody reaps the server.
    while process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
        if time.monotonic() > deadline:
            process.kill()
        time.sleep(0.05)
