"""What a name's own characters, morphemes and reading say about it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from kb.acquisition.taxonomy import Rows, row_of_each, with_values
from kb.home import replacing

LONGEST = 24  # characters of a name's end that are cut into n-grams
_SCRIPTS = {"[A-Za-z]": "a", "[0-9]": "0", "[ぁ-ゖ]": "あ", "[ァ-ヺー]": "ア", "[㐀-鿿々]": "漢"}
_BARE_NAME = re.compile(r"[㐀-鿿々]+\t\S+\t名詞-固有名詞-人名-[姓名]\s*")
_COLUMNS = ("name", "morphemes", "reading", "tags", "shape")

Tokens = Iterator[tuple[Rows, pa.Array]]


@cache
def _tagger() -> Any:
    import fugashi
    import ipadic

    known, unknown = r"%m\\t%f[7]\\t%F-[0,1,2,3]\\n", r"%m\\t%m\\t%F-[0,1,2,3]?\\n"
    return fugashi.GenericTagger(f'{ipadic.MECAB_ARGS} -F "{known}" -U "{unknown}" -E ""')


def _shape(name: str) -> str:
    for pattern, script in _SCRIPTS.items():
        name = re.sub(f"{pattern}+", script, name)
    return name


def is_bare_name(term: str) -> bool:
    """Whether it is only a family or given name in kanji (浜田), which names no one person."""
    return bool(_BARE_NAME.fullmatch(_tagger().parse(term)))


def analyse(names: Sequence[str]) -> pa.Table:
    """Each name with its morphemes and their tags (both joined by spaces), reading and scripts."""
    rows = []
    for name in names:
        lines = _tagger().parse(name.replace("\0", " ")).split("\n")
        fields = [line.split("\t") for line in lines if line.count("\t") == 2]
        morphemes, readings, tags = zip(*fields or [(name, name, "")], strict=True)
        rows.append((name, " ".join(morphemes), "".join(readings), " ".join(tags), _shape(name)))
    return pa.table(
        {c: pa.array([r[i] for r in rows], pa.string()) for i, c in enumerate(_COLUMNS)}
    )


def analyse_stored(names: Sequence[str], file: Path) -> pa.Table:
    """`analyse`, doing only the names that the file lacks."""
    known = (
        pa.ipc.open_file(pa.py_buffer(file.read_bytes())).read_all()
        if file.exists()
        else analyse([])
    )
    wanted = pa.array(names, pa.string())
    missing = wanted.filter(pc.invert(pc.is_in(wanted, known["name"])))
    known = pa.concat_tables([known, analyse(missing.to_pylist())])
    table = known.take(pc.index_in(wanted, known["name"])).combine_chunks()
    if len(missing):
        with replacing(file) as draft, pa.ipc.new_file(str(draft), table.schema) as writer:
            writer.write_table(table)
    return table


def _column(table: pa.Table, name: str) -> pa.Array:
    return table[name].combine_chunks()


def _slices(texts: pa.Array, start: int, stop: int | None, least: int) -> tuple[Rows, pa.Array]:
    rows = np.flatnonzero(np.asarray(pc.utf8_length(texts)) >= least)
    return rows, pc.utf8_slice_codeunits(texts.take(rows), start, stop)


def _grams(column: str, sizes: Sequence[int], table: pa.Table) -> Tokens:
    """N-grams, where the start and the end count as characters."""
    ends = pc.utf8_slice_codeunits(pc.utf8_lower(_column(table, column)), -LONGEST)
    texts = pc.binary_join_element_wise("\x02", ends, "\x03", "")
    for size in sizes:
        for start in range(LONGEST + 3 - size):
            if size > 1:
                yield _slices(texts, start, start + size, start + size)
            else:
                yield _slices(ends, start, start + 1, start + 1)


def _suffixes(column: str, sizes: Sequence[int], table: pa.Table) -> Tokens:
    return (_slices(_column(table, column), -size, None, size) for size in sizes)


def _prefixes(column: str, sizes: Sequence[int], table: pa.Table) -> Tokens:
    return (_slices(_column(table, column), 0, size, size) for size in sizes)


def _morphemes(table: pa.Table) -> Tokens:
    split = pc.split_pattern(_column(table, "morphemes"), " ")
    yield np.asarray(pc.list_parent_indices(split)), split.flatten()


def _kanji(table: pa.Table) -> Tokens:
    for rows, characters in _grams("name", [1], table):
        keep = pc.match_substring_regex(characters, r"\p{Han}")
        yield rows[np.asarray(keep)], characters.filter(keep)


def last(table: pa.Table, column: str) -> pa.Array:
    """The last of a column's space-joined parts."""
    return pc.replace_substring_regex(_column(table, column), "^.* ", "")


def _whole(texts: Callable[[pa.Table], pa.Array], table: pa.Table) -> Tokens:
    yield np.arange(len(table)), texts(table)


def _form(table: pa.Table) -> pa.Array:
    return pc.binary_join_element_wise(_column(table, "shape"), last(table, "tags"), " ")


# Many tokens a name: names are compared by tf-idf cosine.
BAGS: dict[str, Callable[[pa.Table], Tokens]] = {
    "characters": partial(_grams, "name", (1, 2, 3)),
    "endings": partial(_suffixes, "name", range(1, 7)),
    "kanji": _kanji,
    "morphemes": _morphemes,
    "sound": partial(_grams, "reading", (3,)),
}
# At most one token a name: the names that share it are one group.
KEYS: dict[str, Callable[[pa.Table], Tokens]] = {
    "last character": partial(_suffixes, "name", [1]),
    "last two characters": partial(_suffixes, "name", [2]),
    "last three characters": partial(_suffixes, "name", [3]),
    "first character": partial(_prefixes, "name", [1]),
    "first two characters": partial(_prefixes, "name", [2]),
    "last morpheme": partial(_whole, partial(last, column="morphemes")),
    "reading": partial(_whole, partial(_column, name="reading")),
    "script and word class": partial(_whole, _form),
}


def _tokens(kind: str, names: pa.Table) -> tuple[Rows, pa.Array]:
    rows, tokens = zip(*(BAGS | KEYS)[kind](names), strict=True)
    return np.concatenate(rows), pa.concat_arrays(tokens)


def _incidence(rows: Rows, columns: Rows, shape: tuple[int, int]) -> csr_array:
    places = (rows.astype(np.int32), columns.astype(np.int32))
    return csr_array((np.ones(len(rows), bool), places), shape=shape)


def vocabulary_arrays(kind: str, names: pa.Table) -> dict[str, Any]:
    """What the `Vocabulary` of these names holds."""
    rows, tokens = _tokens(kind, names)
    encoded = tokens.dictionary_encode()
    shape = len(names), len(encoded.dictionary)
    known = _incidence(rows, np.asarray(encoded.indices), shape)
    return {"tokens": encoded.dictionary, "known": known}


class Vocabulary(NamedTuple):
    """The tokens of one kind in the taxonomy's names, and which name has which."""

    kind: str
    tokens: pa.Array
    known: csr_array

    def encode(self, names: pa.Table) -> tuple[csr_array, Rows]:
        """Names x tokens, and how many tokens of each name are not in the vocabulary."""
        rows, tokens = _tokens(self.kind, names)
        # Hashing only the names' own tokens is far quicker than hashing the vocabulary.
        used = np.flatnonzero(np.asarray(pc.is_in(self.tokens, tokens)))
        places = np.asarray(pc.index_in(tokens, self.tokens.take(used)).fill_null(-1))
        found = places >= 0
        unseen = np.bincount(rows[~found], minlength=len(names))
        return _incidence(rows[found], used[places[found]], (len(names), len(self.tokens))), unseen


def tf_idf(tokens: csr_array, unseen: Rows | int, holders: Rows, total: int) -> csr_array:
    """Rows of unit length, given how many of `total` names hold each token.

    A token that no name holds still adds to the length, whether it has a column or is `unseen`.
    Hidden terms have columns for all theirs, and must look like any new term.
    """
    idf = np.log((total + 2) / (holders[tokens.indices] + 1))
    rows = row_of_each(tokens)
    squares = np.bincount(rows, idf**2, tokens.shape[0]) + unseen * np.log(total + 2) ** 2
    return with_values(tokens, (idf / np.sqrt(squares[rows])).astype(np.float32))
