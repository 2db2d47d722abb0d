"""Users' files as streams: compressed or not, from disk or standard input."""

import codecs
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TextIO

from kb.loaders.errors import InputError

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
_ENCODINGS = ["utf_16", "utf_32", "cp932", "euc_jp"]
_SAMPLE_BYTES = 1 << 20

Advance = Callable[[float], None]


def label(path: Path | str) -> str:
    """What messages call a file."""
    return "standard input" if str(path) == "-" else str(path)


def suffix(path: Path | str) -> str:
    """The extension under any compression: `.tsv` for `a.TSV.gz`."""
    name = Path(str(path).lower())
    return (name.with_suffix("") if name.suffix in COMPRESSIONS else name).suffix


class _Source(io.RawIOBase):
    """A stream that fills each read, even from a pipe, and whose faults name the file."""

    def __init__(self, stream: IO[bytes], name: str, after_read: Callable[[], None]) -> None:
        self._stream = stream
        self._after_read = after_read
        self._name = name

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._stream.read(len(buffer))
        except Exception as error:  # Each decompressor has error classes of its own.
            message = f"it is damaged or cut short ({error}). Copy or download it again."
            raise InputError.at(self._name, None, message) from error
        buffer[: len(data)] = data
        self._after_read()
        return len(data)


@contextmanager
def open_bytes(path: Path | str, *, advance: Advance | None = None) -> Iterator[io.BufferedReader]:
    """Read a file, or standard input for `-`, through gzip, bzip2, xz or zstd.

    `advance` is told how many bytes of the file on disk each read has used up.
    """
    from xopen import xopen

    with ExitStack() as stack:
        try:
            file = (
                sys.stdin.buffer if str(path) == "-" else stack.enter_context(Path(path).open("rb"))
            )
        except OSError as error:
            message = f"cannot be opened ({error.strerror}). Check the path."
            raise InputError.at(path, None, message) from error
        stream = xopen(file, "rb", threads=0)
        if stream is not file:
            stack.enter_context(stream)
        position = 0

        def report() -> None:
            nonlocal position
            if advance and file.seekable():
                advance(file.tell() - position)
                position = file.tell()

        yield io.BufferedReader(_Source(stream, label(path), report), _SAMPLE_BYTES)


@contextmanager
def open_text(
    path: Path | str,
    encoding: str | None = None,
    *,
    newline: str | None = None,
    advance: Advance | None = None,
) -> Iterator[TextIO]:
    """Like `open_bytes`, decoded. `newline` is that of `open`."""
    with (
        open_bytes(path, advance=advance) as stream,
        decoded(stream, label(path), encoding, newline) as text,
    ):
        yield text


@contextmanager
def decoded(
    stream: io.BufferedReader, name: str, encoding: str | None, newline: str | None
) -> Iterator[TextIO]:
    """The text of a stream from `open_bytes`. Bytes that do not decode are an error."""
    encoding = encoding or _encoding_of(stream.peek(_SAMPLE_BYTES))
    try:
        codec = codecs.lookup(encoding).name
        text = io.TextIOWrapper(stream, "utf-8-sig" if codec == "utf-8" else codec, newline=newline)
    except LookupError as error:
        message = f"There is no encoding {encoding!r}. Try utf-8, cp932, euc-jp or utf-16."
        raise InputError(message) from error
    try:
        yield text
    except UnicodeError as error:
        near = ""
        if isinstance(error, UnicodeDecodeError):
            before = error.object[: error.start].decode(codec, "ignore")[-20:]
            near = f" after {before!r}" if before else ""
        message = f"it is not {codec} text{near}. Name its encoding with --encoding."
        raise InputError.at(name, None, message) from error


def _encoding_of(sample: bytes) -> str:
    # charset-normalizer ranks CP932 first for some valid UTF-8, such as "犬\nC++".
    with suppress(UnicodeDecodeError):
        codecs.getincrementaldecoder("utf-8")().decode(sample)
        return "utf-8"

    from charset_normalizer import from_bytes

    # A full sample may end inside a character, which is at most four bytes long.
    for end in range(_SAMPLE_BYTES, _SAMPLE_BYTES - 4, -1):
        found = from_bytes(
            sample[:end], cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
        )
        if best := found.best():
            return best.encoding
    return "utf-8"
