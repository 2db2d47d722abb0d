"""Arrays that are slow to derive, kept in files that the next process maps into memory."""

import json
import mmap
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from kb.home import replacing

Value = TypeVar("Value")

_ALIGNMENT = 64
_POINTER = 8  # the last bytes of a file say where its table of contents starts


@dataclass(frozen=True)
class Shelf:
    """A folder with one file for each name. `key` stands for all that the values depend on.

    Values are vectors, sparse matrices, Arrow strings without nulls, and dicts of those.
    Without a folder nothing is kept.
    """

    folder: Path | None = None
    key: str = ""

    def get(self, name: str, make: Callable[[], Value]) -> Value:
        """The value that was kept under this key, or else a new one, which replaces any other."""
        if self.folder is None:
            return make()
        file = self.folder / f"{name}.{self.key}.arrays"
        with suppress(OSError, ValueError):  # missing or cut short
            kept: Value = _read(file)
            return kept
        value = make()
        # A full disk, or another process that clears the draft away, costs only time.
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            for pattern in (f"{name}.*", f".draft-????????-{name}.*"):
                for stale in self.folder.glob(pattern):
                    stale.unlink(missing_ok=True)
            with replacing(file) as draft, draft.open("wb") as out:
                contents = json.dumps(_write(value, out)).encode()
                out.write(contents + out.tell().to_bytes(_POINTER, "little"))
        return value


NO_SHELF = Shelf()


def _write(value: Any, out: BinaryIO) -> list[Any]:
    """Append the value's arrays, and say how to find them."""
    if isinstance(value, dict):
        return ["dict", {key: _write(part, out) for key, part in value.items()}]
    if isinstance(value, csr_array):
        parts = value.data, value.indices, value.indptr
        return ["sparse", list(map(int, value.shape)), [_write(part, out) for part in parts]]
    if isinstance(value, pa.StringArray):
        buffers = [_write(np.frombuffer(part or b"", "u1"), out) for part in value.buffers()[1:]]
        return ["strings", len(value), value.offset, buffers]
    out.write(bytes(-out.tell() % _ALIGNMENT))
    start = out.tell()
    out.write(np.ascontiguousarray(value).data)
    return ["vector", value.dtype.str, len(value), start]


def _read(file: Path) -> Any:
    # Mapped copy-on-write: the kernels take the arrays as they are, and the file cannot change.
    with file.open("rb") as handle:
        memory = mmap.mmap(handle.fileno(), 0, access=mmap.ACCESS_COPY)

    def value(entry: list[Any]) -> Any:
        match entry:
            case ["dict", parts]:
                return {key: value(part) for key, part in parts.items()}
            case ["sparse", shape, parts]:
                return csr_array(tuple(map(value, parts)), shape=tuple(shape))
            case ["strings", length, offset, parts]:
                buffers = [None, *(pa.py_buffer(value(part)) for part in parts)]
                return pa.Array.from_buffers(pa.string(), length, buffers, offset=offset)
            case ["vector", dtype, length, start]:
                return np.frombuffer(memory, dtype, length, start)
        raise ValueError(f"{file} is damaged.")

    return value(json.loads(memory[int.from_bytes(memory[-_POINTER:], "little") : -_POINTER]))
