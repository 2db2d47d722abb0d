"""The work on one shard of documents: parse them, and write or return what was found."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from threading import local
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from kb.loaders.corpus.documents import Body
from kb.loaders.corpus.parsed import Counted
from kb.loaders.errors import InputError
from kb.loaders.text.contexts import Kind, Links, contexts
from kb.loaders.text.nouns import Sort
from kb.loaders.text.parser import Parse, Parser
from kb.loaders.text.patterns import coordinations, hypernym_patterns
from kb.loaders.text.sentences import pieces, split_sentences
from kb.loaders.text.trees import Tree
from kb.loaders.text.triples import arguments
from kb.loaders.wikipedia import dump
from kb.loaders.wikipedia.articles import shard_texts

ANALYSIS_VERSION = 4  # raise it when the same text would give other counts
_BATCH_CHARACTERS = 250_000

_TEXT = pa.dictionary(pa.int32(), pa.string())
_DOCUMENT = ("document", pa.int64())
SCHEMAS = {
    "documents": pa.schema([_DOCUMENT, ("sentences", pa.int64())]),
    "mentions": pa.schema(
        [
            _DOCUMENT,
            ("sentence", pa.int32()),
            ("noun", _TEXT),
            ("term", pa.bool_()),
            ("count", pa.int64()),
        ]
    ),
    "contexts": pa.schema(
        [
            _DOCUMENT,
            ("kind", pa.int8()),
            *((name, _TEXT) for name in ("noun", "before", "word", "after")),
            ("count", pa.int64()),
        ]
    ),
    "patterns": pa.schema(
        [
            _DOCUMENT,
            *((name, _TEXT) for name in ("hyponym", "hypernym", "pattern")),
            ("example", pa.string()),
        ]
    ),
    "coordinations": pa.schema(
        [_DOCUMENT, *((name, _TEXT) for name in "abc"), ("example", pa.string())]
    ),
}


class Shard(NamedTuple):
    keys: list[int]  # one for each document: its hash for counting, its line for triples
    bodies: list[Body]
    dictionary: Path | None


def size_of(body: Body) -> int:
    """A document's length in characters."""
    if isinstance(body, Tree):
        return sum(map(len, body.units))
    if isinstance(body, Counted):
        return sum(len(noun + particle + verb) for noun, particle, verb, _count in body.rows)
    return len(body)


_kept = local()


def _parser(dictionary: Path | None) -> Parser:
    """This thread's parser, which gets faster as it learns the corpus's words."""
    if not hasattr(_kept, "parser") or _kept.dictionary != dictionary:
        _kept.parser, _kept.dictionary = Parser(dictionary), dictionary
    parser: Parser = _kept.parser
    return parser


def _parses(shard: Shard) -> Iterator[tuple[Parse, NDArray[np.int64]]]:
    """Batches of parsed sentences, with the key of each sentence's document."""
    parser = _parser(shard.dictionary)
    sentences: list[str] = []
    keys: list[int] = []
    size = 0
    for key, body in zip(shard.keys, shard.bodies, strict=True):
        for piece in pieces(body, _BATCH_CHARACTERS) if isinstance(body, str) else ():
            found = split_sentences(piece)
            sentences += found
            keys += [key] * len(found)
            size += len(piece)
            if size >= _BATCH_CHARACTERS and sentences:
                yield parser.parse(sentences), np.array(keys, np.int64)
                sentences, keys, size = [], [], 0
    if sentences:
        yield parser.parse(sentences), np.array(keys, np.int64)
    trees = [
        pair for pair in zip(shard.keys, shard.bodies, strict=True) if isinstance(pair[1], Tree)
    ]
    for start in range(0, len(trees), 2000):
        tree_keys, batch = zip(*trees[start : start + 2000], strict=True)
        yield parser.adopt(batch), np.array(tree_keys, np.int64)


def _texts(parse: Parse, numbers: NDArray[Any]) -> pa.DictionaryArray:
    encoded = pa.array(numbers, pa.int32()).dictionary_encode()
    texts = map(parse.strings.texts.__getitem__, encoded.dictionary.to_numpy().tolist())
    return pa.DictionaryArray.from_arrays(encoded.indices, pa.array(list(texts), pa.string()))


def _parse_tables(parse: Parse, keys: NDArray[np.int64], first: int) -> dict[str, list[Any]]:
    links = Links(parse)
    document, term = keys[parse.sentence], parse.content["term"]

    def examples(phrases: NDArray[Any]) -> list[str]:
        return [parse.sentences[sentence] for sentence in parse.sentence[phrases].tolist()]

    nouns = np.flatnonzero(links.named)
    found = list(contexts(links))
    kinds = np.concatenate([np.full(len(rows.phrase), rows.kind, np.int8) for rows in found])
    phrase, *context = (np.concatenate(column) for column in list(zip(*found, strict=True))[1:])
    matches = list(hypernym_patterns(links))
    names = [np.full(len(rows.hyponym), parse.strings[rows.pattern]) for rows in matches]
    hyponym, hypernym = (np.concatenate(column) for column in list(zip(*matches, strict=True))[1:])
    a, b, c = coordinations(links)
    return {
        "documents": list(np.unique(keys, return_counts=True)),
        "mentions": [
            document[nouns],
            parse.sentence[nouns] + first,
            _texts(parse, term[nouns]),
            parse.is_term()[nouns],
            np.ones(len(nouns), np.int64),
        ],
        "contexts": [
            document[phrase],
            kinds,
            *(_texts(parse, column) for column in (term[phrase], *context)),
            np.ones(len(phrase), np.int64),
        ],
        "patterns": [
            document[hyponym],
            *(
                _texts(parse, column)
                for column in (term[hyponym], term[hypernym], np.concatenate(names))
            ),
            examples(hyponym),
        ],
        "coordinations": [
            document[a],
            *(_texts(parse, column) for column in (term[a], term[b], np.where(c < 0, 0, term[c]))),
            examples(a),
        ],
    }


def _counted_tables(parser: Parser, key: int, counted: Counted) -> dict[str, list[Any]]:
    nouns, particles, verbs, counts = zip(*counted.rows, strict=True)
    distinct = list(dict.fromkeys(nouns))
    parse = parser.parse([" ".join(split_sentences(noun)) for noun in distinct])
    fit = dict(zip(distinct, (parse.sort[parse.ends() - 1] == Sort.TERM).tolist(), strict=True))
    size = len(nouns)
    return {
        "mentions": [[key] * size, [None] * size, nouns, [fit[noun] for noun in nouns], counts],
        "contexts": [
            [key] * size,
            [Kind.VERB.value] * size,
            nouns,
            [f"{particle} " for particle in particles],
            verbs,
            [""] * size,
            counts,
        ],
    }


def _tables(shard: Shard) -> Iterator[dict[str, list[Any]]]:
    # A document without a sentence is listed too, so that it is not parsed again.
    yield {"documents": [shard.keys, [0] * len(shard.keys)]}
    sentences = 0
    for parse, keys in _parses(shard):
        yield _parse_tables(parse, keys, sentences)
        sentences += len(keys)
    for key, body in zip(shard.keys, shard.bodies, strict=True):
        if isinstance(body, Counted):
            yield _counted_tables(_parser(shard.dictionary), key, body)


def count_shard(job: tuple[Shard, Path]) -> Path:
    """Write one Parquet file for each of `SCHEMAS`, in a new folder under the given one."""
    shard, drafts = job
    folder = drafts / uuid.uuid4().hex  # named here, as a cluster may run a shard twice
    folder.mkdir()
    with ExitStack() as stack:
        writers = {
            name: stack.enter_context(
                pq.ParquetWriter(
                    folder / f"{name}.parquet", schema, compression="zstd", write_statistics=False
                )
            )
            for name, schema in SCHEMAS.items()
        }
        for tables in _tables(shard):
            for name, columns in tables.items():
                writers[name].write_table(pa.table(columns, schema=SCHEMAS[name]))
    return folder


def dump_texts(shard: dump.Shard) -> list[str]:
    """The running text of each article in a piece of a MediaWiki dump."""
    return list(shard_texts(shard))


TRIPLE_COLUMNS = ("line", "noun", "particle", "verb", "role", "voice")
_VOICES = ("active", "passive", "causative", "causative passive")


def shard_triples(shard: Shard) -> list[Sequence[Any]]:
    """The columns of `TRIPLE_COLUMNS`. Noun and particle are as written, the role as counted."""
    if any(isinstance(body, Counted) for body in shard.bodies):
        raise InputError(
            "This is a table of counts and holds no text. Give it to `kb load corpus`."
        )
    columns: list[list[Any]] = [[] for _name in TRIPLE_COLUMNS]
    for parse, keys in _parses(shard):
        phrase, verb, role = arguments(parse)
        text = parse.strings.texts.__getitem__
        tail = parse.tail[parse.head[phrase]]
        columns[0] += keys[parse.sentence[phrase]].tolist()
        written = parse.content["noun"][phrase], parse.tail["text"][phrase], verb, role
        for column, numbers in zip(columns[1:], written, strict=False):
            column += map(text, numbers.tolist())
        columns[-1] += map(_VOICES.__getitem__, (tail["passive"] + 2 * tail["causative"]).tolist())
    return list(columns)
