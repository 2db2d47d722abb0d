"""Where an export goes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from kb.errors import InputError
from kb.home import replacing

Output = Path | str | BinaryIO


@contextmanager
def opened(output: Output) -> Iterator[BinaryIO]:
    """A file appears only when it is whole, compressed if its name ends in .gz or the like."""
    from xopen import xopen

    if not isinstance(output, Path | str):
        yield output
        output.flush()
        return
    path = Path(output)
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} cannot be written. Name a file in a folder that exists.")
    if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
        with path.open("wb") as stream:
            yield stream
        return
    with replacing(path.resolve()) as draft, xopen(draft, "wb", threads=0) as file:
        yield file


def write_lines(file: BinaryIO, lines: Iterable[str]) -> None:
    for line in lines:
        file.write(f"{line}\n".encode())
