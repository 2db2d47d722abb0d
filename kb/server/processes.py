"""Starting, finding and ending the Java processes of one home. A pid alone is never trusted."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

_CLEAN_STOP_SECONDS = 300


def environment() -> dict[str, str]:
    """Java reads paths by the locale, which under cron is ASCII where Python chose UTF-8."""
    utf8 = {"LC_ALL": "C.UTF-8"} if sys.getfilesystemencoding() == "utf-8" else {}
    return {**os.environ, **utf8}


def spawn(command: Sequence[str], folder: Path, output: Path) -> "subprocess.Popen[bytes]":
    """Start a program in `folder` that outlives this one, and that Ctrl-C does not reach."""
    with output.open("wb") as stream:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment(),
            stdin=subprocess.DEVNULL,
            stdout=stream,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    # Reaps it if it ends while this program still runs.
    threading.Thread(target=process.wait, daemon=True).start()
    return process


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
