"""Taxonomy terms that a term points to outright: in its spelling, or in a sentence."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from kb.acquisition.spelling import LONGEST
from kb.acquisition.taxonomy import Taxonomy, with_values
from kb.similarity.counts import Counts

SPELLING_LINKS = ("head", "whole head", "ending", "beginning", "inside")
# What stands before and after the other noun in a context's name, where 〜 is the term.
PHRASES = {
    "after の": ("", "の〜"),
    "is": ("〜は", ""),
    "named": ("〜という", ""),
    "beside": ("〜 ", ""),
}


def endings(term: str, taxonomy: Taxonomy) -> Iterator[tuple[int, int]]:
    """Start and number of each taxonomy term that the term ends with, longest first."""
    for start in range(max(1, len(term) - LONGEST), len(term)):
        row = taxonomy.index.get(term[start:])
        if row is not None and taxonomy.present[row]:
            yield start, row


def _parts(term: str, morphemes: str, taxonomy: Taxonomy) -> Iterator[tuple[str, int, float]]:
    """Kind, number and share of the term's length of each taxonomy term that it contains."""
    whole = morphemes.split(" ")[::-1][:LONGEST]
    tails = set(np.cumsum([len(morpheme) for morpheme in whole]).tolist())
    whole_found = False
    for order, (start, row) in enumerate(endings(term, taxonomy)):
        share = 1 - start / len(term)
        yield "ending" if order else "head", row, share
        if not whole_found and len(term[start:].replace(" ", "")) in tails:
            whole_found = True
            yield "whole head", row, share
    reach = min(len(term) - 1, LONGEST)
    for start in range(reach):
        for stop in range(reach, start + (start > 0), -1):
            found = taxonomy.index.get(term[start:stop])
            if found is not None and taxonomy.present[found]:
                yield "inside" if start else "beginning", found, (stop - start) / len(term)
                break


def spelling_links(
    terms: Sequence[str], morphemes: Sequence[str], taxonomy: Taxonomy
) -> dict[str, csr_array]:
    """For each kind of link, terms x taxonomy.

    The head is the longest known ending; the whole head is the longest that starts a morpheme.
    """
    found: dict[str, list[tuple[int, int, float]]] = {kind: [] for kind in SPELLING_LINKS}
    for row, term in enumerate(terms):
        for kind, column, share in _parts(term, morphemes[row], taxonomy):
            found[kind].append((row, column, share))
    return {kind: _matrix(found[kind], (len(terms), len(taxonomy))) for kind in found}


def text_links(terms: Sequence[str], counts: Counts, taxonomy: Taxonomy) -> dict[str, csr_array]:
    """Terms x taxonomy, with damped counts: what patterns and coordinations join each term to."""
    patterns, joined = (
        counts.patterns("hyponym", "hypernym", "count"),
        counts.coordinations("a", "b", "count"),
    )
    wanted = pa.array(terms, pa.string())

    def link(*sides: tuple[pa.Table, str, str], by_head: bool = False) -> csr_array:
        entries = []
        for table, own, other in sides:
            table = table.select([own, other, "count"])
            table = table.filter(pc.is_in(table[own], wanted))
            rows = pc.index_in(table[own], wanted).to_pylist()
            for row, name, count in zip(
                rows, *(table[c].to_pylist() for c in (other, "count")), strict=True
            ):
                column = known_name(name, taxonomy, by_head)
                if column >= 0 and taxonomy.names[column] != terms[row]:
                    entries.append((row, column, count))
        counted = _matrix(entries, (len(terms), len(taxonomy)))
        return with_values(counted, np.log2(1 + counted.data))

    return {
        "pattern": link((patterns, "hyponym", "hypernym"), by_head=True),
        "example": link((patterns, "hypernym", "hyponym")),
        "coordination": link((joined, "a", "b"), (joined, "b", "a")),
    }


def phrase_links(contexts: csr_array, names: pa.Array, taxonomy: Taxonomy) -> dict[str, csr_array]:
    """Terms x taxonomy: the nouns in each term's noun contexts, as 俳優 in 俳優の〜."""
    used = np.unique(contexts.indices)
    found: dict[str, list[tuple[int, int, float]]] = {kind: [] for kind in PHRASES}
    for context, name in zip(used.tolist(), names.take(used).to_pylist(), strict=True):
        for kind, (before, after) in PHRASES.items():
            if name.startswith(before) and name.endswith(after):
                noun = name.removeprefix(before).removesuffix(after)
                if (column := known_name(noun, taxonomy, by_head=True)) >= 0:
                    found[kind].append((context, column, 1.0))
    return {kind: contexts @ _matrix(found[kind], (len(names), len(taxonomy))) for kind in found}


def implied_edges(taxonomy: Taxonomy) -> csr_array:
    """From each hypernym to those it ends with: a flat taxonomy has no ロックバンド → バンド."""
    entries = [
        (row, above, 1.0)
        for row in np.flatnonzero(taxonomy.child_count).tolist()
        for _, above in endings(taxonomy.names[row], taxonomy)
        if taxonomy.child_count[above]
    ]
    return _matrix(entries, (len(taxonomy), len(taxonomy)))


def known_name(name: str, taxonomy: Taxonomy, by_head: bool) -> int:
    """The number of a name, or else perhaps of its head (料理 for 郷土料理), or -1."""
    row = taxonomy.index.get(name, -1)
    if row >= 0 and taxonomy.present[row]:
        return row
    return next(endings(name, taxonomy), (0, -1))[1] if by_head else -1


def _matrix(entries: Sequence[tuple[int, int, float]], shape: tuple[int, int]) -> csr_array:
    rows, columns, values = np.array(entries, np.float64).reshape(-1, 3).T
    return csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)
