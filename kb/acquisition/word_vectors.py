"""Pretrained word vectors in word2vec's text format, as one more space of neighbours."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kb.acquisition.taxonomy import Rows
from kb.errors import InputError
from kb.home import replacing
from kb.loaders.files import open_text
from kb.loaders.names import normalise
from kb.progress import task

MAX_DIMENSIONS = 4096
_MAX_LINE = 40 * MAX_DIMENSIONS
_FORMAT = "Give word2vec's text format: a word and its numbers on each line, joined by spaces."


def read_vectors(file: Path) -> Iterator[tuple[str, NDArray[np.float64]]]:
    """Each word and its vector. The first line may give the count and the dimensions."""
    width = 0
    with open_text(file) as text:
        for number, line in enumerate(iter(lambda: text.readline(_MAX_LINE), ""), 1):
            word, *fields = line.rstrip("\r\n ").split(" ")
            if number == 1 and len(fields) == 1 and word.isdecimal() and fields[0].isdecimal():
                continue
            if not word and not fields:
                continue
            width = width or len(fields)
            if not 1 < width <= MAX_DIMENSIONS or len(line) == _MAX_LINE:
                cause = f"A vector needs 2 to {MAX_DIMENSIONS} numbers."
                raise InputError.at(file, number, f"{cause} {_FORMAT}")
            try:
                vector = np.array(fields, np.float64)
            except ValueError:
                vector = np.zeros(0)
            if len(vector) != width or not np.isfinite(vector).all():
                raise InputError.at(file, number, f"Expected {width} finite numbers. {_FORMAT}")
            yield normalise(word), vector
    if not width:
        raise InputError.at(file, None, f"There is no vector in it. {_FORMAT}")


class WordVectors:
    """A copy of the vectors at unit length, so that later commands need no file and no parsing."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @property
    def stamp(self) -> str:
        """Which file the copy was made from; empty if there is none."""
        file = self._folder / "source.txt"
        return file.read_text("utf-8") if file.exists() else ""

    def load(self, file: Path) -> None:
        """Copy the file in, unless that is done. Of a repeated word the first vector counts."""
        stamp = "missing"
        if file.exists():
            stamp = json.dumps([str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns])
        if stamp == self.stamp:
            return
        words: dict[str, None] = {}
        with task("Reading word vectors"), replacing(self._folder) as draft:
            draft.mkdir(parents=True)
            with (draft / "vectors.f16").open("wb") as out:
                for word, vector in read_vectors(file):
                    if word not in words:
                        words[word] = None
                        out.write((vector / (np.linalg.norm(vector) or 1)).astype("<f2").tobytes())
            (draft / "words.txt").write_text("\n".join(words), "utf-8")
            (draft / "source.txt").write_text(stamp, "utf-8")

    @cached_property
    def _index(self) -> dict[str, int]:
        words = (self._folder / "words.txt").read_text("utf-8").split("\n")
        return {word: row for row, word in enumerate(words)}

    def of(self, terms: Sequence[str]) -> NDArray[np.float32]:
        """A row for each term; zeros where there is no vector."""
        rows: Rows = np.array([self._index.get(term, -1) for term in terms], np.int64)
        stored = np.memmap(self._folder / "vectors.f16", "<f2", "r").reshape(len(self._index), -1)
        return np.asarray(stored[rows] * (rows >= 0)[:, None], np.float32)
