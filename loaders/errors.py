"""The base error, and the one for bad input. Each message gives the cause and the fix."""

from pathlib import Path
from typing import Self


class KBError(Exception):
    """Something could not be done. The command exits with 1."""


class InputError(KBError):
    """A file, term or option is wrong. The command exits with 2."""

    @classmethod
    def at(cls, file: Path | str, line: int | None, message: str) -> Self:
        """An error that names its place."""
        return cls(f"{file}, line {line}: {message}" if line else f"{file}: {message}")
