"""A sitting's answers on disk, from the key press until their batch is committed."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from kb.loaders.pairs.answers import Answer, Choice


class Journal:
    """One line a key press. Its lock tells a live sitting from one that crashed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.answers: list[Answer] = []
        self._lock = FileLock(path.with_suffix(".lock"))
        self._lock.acquire(timeout=0)
        with suppress(FileNotFoundError):
            # What follows the last line end was cut short by the crash.
            for line in path.read_bytes().split(b"\n")[:-1]:
                if entry := json.loads(line):
                    term, hypernym, choice, other = entry
                    self.answers.append(Answer(term, hypernym, Choice(choice), other))
                else:
                    self.answers.pop()

    @classmethod
    def start(cls, folder: Path) -> Self:
        folder.mkdir(exist_ok=True)
        return cls(folder / f"{time.time_ns()}-{os.getpid()}.jsonl")

    @classmethod
    def abandoned(cls, folder: Path) -> Iterator[Self]:
        """The journals that no running command holds, oldest first."""
        for path in sorted(folder.glob("*.jsonl")):
            try:
                journal = cls(path)
            except Timeout:
                continue
            yield journal

    def record(self, answer: Answer) -> None:
        self._append(answer[:4])
        self.answers.append(answer)

    def take_back(self) -> Answer:
        self._append(None)
        return self.answers.pop()

    def close(self) -> None:
        """Leave the answers for the next review to apply."""
        self._lock.release()

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        self.close()
        self.path.with_suffix(".lock").unlink(missing_ok=True)

    def _append(self, entry: object) -> None:
        with self.path.open("ab") as file:
            file.write(json.dumps(entry).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
