"""Run a command; print its time and the peak memory of it and all that it starts, Neo4j too."""

import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

import psutil

from kb.pipeline.stages import Report


def resident(process):
    """Bytes held by a process and its descendants. Shared pages count once for each."""
    total = 0
    with suppress(psutil.Error):
        for one in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                total += one.memory_info().rss
    return total


class Meter(Report):
    """A report that also keeps each stage's peak memory, of this process and all that it starts."""

    def __init__(self):
        super().__init__()
        self.peaks, self.stage = {}, ""
        threading.Thread(target=self.watch, daemon=True).start()

    def watch(self):
        me = psutil.Process()
        while True:
            self.peaks[self.stage] = max(resident(me), self.peaks.get(self.stage, 0))
            time.sleep(0.2)

    @contextmanager
    def timing(self, stage):
        self.stage = stage
        with super().timing(stage):
            yield
        peak = self.peaks.get(stage, 0) / 1e9
        print(f"{stage}: {self.seconds[stage]:.0f} s, {peak:.1f} GB", file=sys.stderr, flush=True)

    def print_table(self, title):
        peaks = {stage: self.peaks.get(stage, 0) / 1e9 for stage in self.seconds}
        print(f"| {title} | Seconds | Peak GB |\n|---|---|---|")
        for stage, seconds in self.seconds.items():
            print(f"| {stage} | {seconds:.0f} | {peaks[stage]:.1f} |")
        print(f"| all | {sum(self.seconds.values()):.0f} | {max(peaks.values()):.1f} |")


def disk_used(folder):
    total = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # a running server drops its old logs
            total += path.stat().st_size if path.is_file() else 0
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
