"""Sentences in, arrays of attached phrases out.

Python sees each distinct content part and tail once. It packs what it finds into a record, and a
batch of sentences is then those records joined and read as an array.
"""

import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kb.loaders.text import parts
from kb.loaders.text.attachment import Floats, Ints, Model, attach, shipped_model
from kb.loaders.text.nouns import Sort
from kb.loaders.text.parts import Link
from kb.loaders.text.phrases import boundaries
from kb.loaders.text.tokens import MAX_VOCABULARY, Tokeniser, Word
from kb.loaders.text.trees import Tree

Mask = NDArray[np.bool_]

_NOUN_LINKS = (Link.CASE, Link.ADNOMINAL, Link.LISTING, Link.COMMA, Link.GAP)
_MAX_CONTENTS = 200_000  # the pool restarts a worker that grows by 300 MB


def _record_type(fields: Sequence[str], extra: Sequence[str], features: int) -> np.dtype[np.void]:
    plain = [(name, np.int32) for name in (*fields[:-1], *extra)]
    return np.dtype([*plain, ("features", np.int32, features)])


_CONTENT = _record_type(parts.Content._fields, ["ending"], parts.CONTENT_FEATURES)
_TAIL = _record_type(parts.Tail._fields, ["topic"], parts.TAIL_FEATURES)
_pack_content = struct.Struct(f"{_CONTENT.itemsize // 4}i").pack
_pack_tail = struct.Struct(f"{_TAIL.itemsize // 4}i").pack


class Strings(dict[str, int]):
    """Numbers each string when it is first looked up. The empty string is 0."""

    def __init__(self) -> None:
        super().__init__({"": 0})
        self.texts = [""]

    def __missing__(self, text: str) -> int:
        number = self[text] = len(self.texts)
        self.texts.append(text)
        return number

    def framed(self, numbers: NDArray[Any], frame: str) -> Ints:
        """The numbers of the texts that result from putting each text into a format string."""
        distinct, positions = np.unique(numbers, return_inverse=True)
        framed = [self[frame.format(self.texts[number])] for number in distinct.tolist()]
        return np.array(framed, np.int32)[positions]

    def among(self, numbers: NDArray[Any], texts: frozenset[str] | Sequence[str]) -> Mask:
        """Which numbers stand for one of the texts."""
        return np.isin(numbers, [self[text] for text in texts], kind="table")


class _Memo(dict[bytes, bytes]):
    def __init__(self, compute: Callable[[bytes], bytes]) -> None:
        super().__init__()
        self._compute = compute

    def __missing__(self, codes: bytes) -> bytes:
        record = self[codes] = self._compute(codes)
        return record

    def records(self, keys: pa.Array, dtype: np.dtype[np.void]) -> NDArray[np.void]:
        encoded = keys.dictionary_encode()
        joined = b"".join(map(self.__getitem__, encoded.dictionary.to_pylist()))
        return np.frombuffer(joined, dtype).take(np.asarray(encoded.indices))


@dataclass
class Parse:
    """The phrases of some sentences, one array element each. Texts are numbers in `strings`."""

    sentences: Sequence[str]
    strings: Strings
    content: NDArray[np.void]  # the fields of `parts.Content`
    tail: NDArray[np.void]  # the fields of `parts.Tail`
    sentence: Ints
    sort: Ints  # `content["sort"]`, but NONE where the tail shows that it is no noun
    verb: Ints  # likewise, 0 where it is no verb
    head: Ints  # -1 for none
    certainty: Floats

    def rows(self) -> Ints:
        """What the attachment model sees, in the order of its columns."""
        content, tail = self.content, self.tail
        predicate = (self.verb > 0) | (content["letter"] == ord("A"))
        predicate |= tail["link"] == Link.COPULA
        columns = [content["features"], tail["features"], content["opens"], tail["closes"]]
        columns += [tail["comma"], tail["topic"], predicate, tail["case"], content["ending"]]
        return np.ascontiguousarray(np.column_stack(columns), np.int32)

    def is_term(self) -> Mask:
        """The mentions that name a kind or a thing. A doubtful noun must also be used as one."""
        vouched = np.isin(self.tail["link"], _NOUN_LINKS) | (self.content["doubtful"] == 0)
        found: Mask = (self.sort == Sort.TERM) & vouched
        return found

    def ends(self) -> Ints:
        """The position after each sentence's last phrase."""
        return (np.flatnonzero(self.tail["last"]) + 1).astype(np.int32)


class Parser:
    """Keeps what it has seen, so use one for many batches. Not for several threads at once."""

    def __init__(self, dictionary: Path | None = None, model: Model | None = None) -> None:
        self._model = model or shipped_model()
        self._tokeniser = Tokeniser(dictionary)
        self._contents = _Memo(self._content_record)
        self._tails = _Memo(self._tail_record)
        self._strings = Strings()

    def _feature_rows(self, features: Sequence[str]) -> Iterator[int]:
        return map(self._model.features.get, features, repeat(0))

    def _content_record(self, codes: bytes) -> bytes:
        content = parts.read_content(self._words(codes))
        texts = map(self._strings.__getitem__, content[:6])  # from `noun` to `word`
        ending = ord(content.noun[-1:] or " ")
        return _pack_content(*texts, *content[6:-1], ending, *self._feature_rows(content.features))

    def _tail_record(self, codes: bytes) -> bytes:
        text, case, *numbers, features = parts.read_tail(self._words(codes))
        texts = self._strings[text], self._strings[case]
        return _pack_tail(*texts, *numbers, text.endswith("は"), *self._feature_rows(features))

    def _cut(self, sentences: Sequence[str]) -> pa.Array:
        """The codes of each content part and each tail, in turn."""
        full = len(self._tokeniser) > MAX_VOCABULARY
        if full:
            self._tokeniser.forget()
        if full or len(self._contents) > _MAX_CONTENTS:
            self._contents.clear()
            self._tails.clear()
            self._strings = Strings()
        # Arrow finds the distinct lines, so that Python makes no object for each morpheme.
        printed = pa.array(self._tokeniser.printed(sentences), pa.large_binary())
        lines = pc.split_pattern(printed, b"\n").flatten().dictionary_encode()
        distinct = lines.dictionary.cast(pa.large_string()).to_pylist()
        codes = np.fromiter(map(self._tokeniser.__getitem__, distinct), np.uint32)
        codes = codes[np.asarray(lines.indices)]
        letters = np.frombuffer(bytes(self._tokeniser.letters), np.uint8)[codes]
        offsets = np.array(boundaries(letters.tobytes().decode()), np.int32) * codes.itemsize
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(codes)]
        return pa.Array.from_buffers(pa.binary(), len(offsets) - 1, buffers)

    def _words(self, codes: bytes) -> list[Word]:
        return self._tokeniser.decode(memoryview(codes).cast("I"))

    def _unattached(self, sentences: Sequence[str], cut: pa.Array) -> Parse:
        content = self._contents.records(cut.take(np.arange(0, len(cut), 2)), _CONTENT)
        tail = self._tails.records(cut.take(np.arange(1, len(cut), 2)), _TAIL)
        either = content["letter"] == ord("W")
        nominal = tail["nominal"] > 0
        adjectival = (content["adjective"] > 0) & (tail["link"] == Link.ADJECTIVAL)
        before_ni = tail["case"] == self._strings["に"]
        adjectival |= before_ni & (content["adverbial"] > 0)
        return Parse(
            sentences,
            self._strings,
            content,
            tail,
            sentence=np.cumsum(tail["last"], dtype=np.int32) - tail["last"],
            sort=np.where((either & ~nominal) | adjectival, Sort.NONE.value, content["sort"]),
            verb=np.where(either & nominal, 0, content["verb"]),
            head=np.full(len(content), -1, np.int32),
            certainty=np.ones(len(content), np.float32),
        )

    def parse(self, sentences: Sequence[str]) -> Parse:
        """Chunk and attach one or more sentences from `split_sentences`."""
        parse = self._unattached(sentences, self._cut(sentences))
        model = self._model
        parse.head, parse.certainty = attach(
            parse.rows(), parse.ends(), model.vectors, model.output
        )
        return parse

    def adopt(self, trees: Sequence[Tree]) -> Parse:
        """Chunk sentences that someone else has parsed, and keep their attachments."""
        sentences = ["".join(tree.units) for tree in trees]
        cut = self._cut(sentences)
        parse = self._unattached(sentences, cut)
        sizes = [sum(len(word.surface) for word in self._words(codes)) for codes in cut.to_pylist()]
        verbs = parse.verb.tolist()
        start = 0
        for tree, end in zip(trees, parse.ends().tolist(), strict=True):
            heads = np.array(tree.phrase_heads(sizes[2 * start : 2 * end], verbs[start:end]))
            parse.head[start:end] = np.where(heads < 0, -1, heads + start)
            start = end
        return parse
