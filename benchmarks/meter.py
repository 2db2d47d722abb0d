"""Run a command; print its time and the peak memory of it and all that it starts, Neo4j too."""

import subprocess
import sys
import time
from contextlib import suppress

import psutil


def resident(process):
    """Bytes held by a process and its descendants. Shared pages count once for each."""
    total = 0
    with suppress(psutil.Error):
        for one in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                total += one.memory_info().rss
    return total


def measure(words):
    """The seconds that a command takes and its peak in bytes. If it fails, so does this script."""
    started, peak = time.monotonic(), 0
    with subprocess.Popen(words) as command:
        process = psutil.Process(command.pid)
        while command.poll() is None:
            peak = max(peak, resident(process))
            time.sleep(0.2)
    if command.returncode:
        sys.exit(command.returncode)
    return time.monotonic() - started, peak


def main():
    seconds, peak = measure(sys.argv[1:])
    print(f"{seconds:.0f} s, at most {peak / 1e9:.1f} GB", file=sys.stderr)


if __name__ == "__main__":
    main()
