"""How a corpus is read."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class TextOptions:
    text_column: str | None = None  # of JSON Lines, CSV or Parquet; by default `text` or the like
    encoding: str | None = None
    user_dictionary: Path | None = None  # one term a line, MeCab's CSV, or a compiled .dic
    sentences: bool = False  # also count which nouns share a sentence
    partial: bool = False  # take the whole pages of a dump that stops early
