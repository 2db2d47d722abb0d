"""The bytes of a plain or compressed file, block by block. Multistream bzip2 uses all cores."""

import bz2
import io
import os
import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import BinaryIO, cast

from xopen import xopen

BLOCK_SIZE = 1 << 20
# Wikimedia's streams hold 100 pages. A file with a longer first stream is read in sequence.
_LONGEST_FIRST_STREAM = 4 << 20
_STREAM_START = re.compile(rb"BZh[1-9]1AY&SY")
_MAX_THREADS = 8

_Started = tuple[bytes, bz2.BZ2Decompressor]


def read_blocks(file: io.BufferedReader) -> Iterator[bytes]:
    """Yield the unpacked bytes. A compressed file that stops early ends in `EOFError`."""
    if file.seekable():
        start = file.read(_LONGEST_FIRST_STREAM)
        file.seek(0)
        if _STREAM_START.match(start) and _STREAM_START.search(start, 1):
            yield from _unpack_streams(file)
            return
    with xopen(file, "rb", threads=0) as unpacked:
        # `read` would throw away what it had gathered when it meets the early end.
        while block := cast(io.BufferedReader, unpacked).read1(BLOCK_SIZE):
            yield block


def first_bytes(path: Path, size: int) -> bytes:
    """The start of the unpacked file."""
    with xopen(path, "rb", threads=0) as unpacked:
        return unpacked.read(size)


def _pieces(file: BinaryIO) -> Iterator[bytes]:
    """Cut the file before each stream, and within streams that are very long."""
    held = b""
    while block := file.read(BLOCK_SIZE):
        held += block
        start = 0
        for match in _STREAM_START.finditer(held, 1):
            yield held[start : match.start()]
            start = match.start()
        held = held[start:]
        if len(held) > _LONGEST_FIRST_STREAM:
            yield held[:BLOCK_SIZE]
            held = held[BLOCK_SIZE:]
    yield held


def _start(piece: bytes) -> _Started:
    stream = bz2.BZ2Decompressor()
    return stream.decompress(piece, 4 * BLOCK_SIZE), stream


def _ahead(file: BinaryIO) -> Iterator[Future[_Started] | bytes]:
    """Each stream under way in a thread (bz2 releases the lock), or the next piece of one."""
    threads = min(os.cpu_count() or 1, _MAX_THREADS)
    waiting: deque[Future[_Started] | bytes] = deque()
    with ThreadPoolExecutor(threads) as executor:
        for piece in _pieces(file):
            waiting.append(executor.submit(_start, piece) if _STREAM_START.match(piece) else piece)
            if len(waiting) > 2 * threads:
                yield waiting.popleft()
        yield from waiting


def _unpack_streams(file: BinaryIO) -> Iterator[bytes]:
    stream = bz2.BZ2Decompressor()
    for number, piece in enumerate(_ahead(file)):
        if isinstance(piece, bytes):
            block = stream.decompress(piece, BLOCK_SIZE)
        elif number and not stream.eof:
            raise OSError("a bzip2 stream is incomplete")
        else:
            block, stream = piece.result()
        yield block
        while not (stream.eof or stream.needs_input):
            yield stream.decompress(b"", BLOCK_SIZE)
    if not stream.eof:
        raise EOFError
