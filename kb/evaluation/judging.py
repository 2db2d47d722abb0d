"""Blind judging of acquisitions (Yamada et al. 2011, sections 6.4 and 6.5)."""

import csv
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from kb.errors import InputError
from kb.evaluation.headed import VERDICTS, read_columns
from kb.evaluation.statistics import fleiss_kappa, wilson_interval
from kb.home import replacing
from kb.table import Table

if TYPE_CHECKING:
    from kb.acquisition.placer import Placer

KEY = "key.csv"
ALL = "all"
_KEY_COLUMNS = ("method", "top", "item", "id", "suffix", "pattern")
_INSTRUCTIONS = """\
Fill in the judgement column of your own sheet, without seeing the other sheets or key.csv.
Write 1 if the term is a kind or an instance of the hypernym, and 0 if it is not.
An answer that says nothing (実体, 物, もの) is 0.

自分のシートの judgement 列に、他のシートと key.csv を見ずに記入してください。
「term は hypernym の一種である」か「一例である」が成り立てば 1、成り立たなければ 0 です。
内容のない答え（実体、物、もの）は 0 とします。
"""


class Drawn(NamedTuple):
    """A pair from the top N of a method. An item is one term, which may have several pairs."""

    method: str
    top: str
    item: int
    term: str
    hypernym: str


def draw(
    placer: "Placer",
    terms: Sequence[str],
    methods: Sequence[str],
    tops: Sequence[int | None],
    size: int,
    seed: int,
) -> Iterator[Drawn]:
    """`size` random terms from each top N (None: all) of each method, with their answers."""
    from kb.evaluation.attach import DEPTH, answers, rankings

    chance = random.Random(seed)
    for method in methods:
        found = rankings(placer, terms, method, DEPTH if method == "nearest-hyponym" else 1)
        # Shuffled first, so that the order of the targets does not settle ties.
        answered = [term for term in chance.sample(terms, len(terms)) if found[term]]
        answered.sort(key=lambda term: -found[term][0][1])
        for top in tops:
            pool = answered[:top]
            for item, term in enumerate(chance.sample(pool, min(size, len(pool))), 1):
                for hypernym in answers(found[term], method):
                    yield Drawn(method, str(top or ALL), item, term, hypernym)


def write_sheets(
    drawn: Sequence[Drawn], in_patterns: set[tuple[str, str]], judges: int, folder: Path, seed: int
) -> Table:
    """Write the key, and for each judge every pair once, in an order of their own."""
    chance = random.Random(seed)
    pairs = sorted({(row.term, row.hypernym) for row in drawn})
    ids = {pair: number for number, pair in enumerate(chance.sample(pairs, len(pairs)), 1)}
    sheets = [f"sheet-{judge}.csv" for judge in range(1, judges + 1)]
    key = [
        (
            method,
            top,
            item,
            ids[term, above],
            int(term.endswith(above)),
            int((term, above) in in_patterns),
        )
        for method, top, item, term, above in drawn
    ]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with replacing(folder) as draft:
        draft.mkdir()
        (draft / "README.txt").write_text(_INSTRUCTIONS, "utf-8")
        _write(draft / KEY, _KEY_COLUMNS, key)
        for sheet in sheets:
            rows = ((ids[p], *map(_as_text, p), "") for p in chance.sample(pairs, len(pairs)))
            _write(draft / sheet, ("id", "term", "hypernym", "judgement"), rows)
    return Table(("sheet", "pairs"), [(str(folder / sheet), len(pairs)) for sheet in sheets])


def _as_text(name: str) -> str:
    """Keep a spreadsheet from running a name as a formula. Only the id is read back."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name


def _write(file: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with file.open("w", encoding="utf-8-sig", newline="") as out:  # Excel needs the BOM
        csv.writer(out).writerows([header, *rows])


def _read_sheet(file: Path, ids: set[str]) -> dict[str, bool]:
    verdicts: dict[str, bool] = {}
    for line, (pair, text) in read_columns(file, ("id", "judgement")):
        if pair not in ids or pair in verdicts:
            cause = "is there twice" if pair in ids else f"is not in {KEY}"
            raise InputError.at(file, line, f"the id {pair} {cause}. Restore the id column.")
        if text.lower() not in VERDICTS:
            raise InputError.at(file, line, f"{text!r} is no judgement. Write 1 or 0.")
        verdicts[pair] = VERDICTS[text.lower()]
    if missing := sorted(ids.difference(verdicts)):
        cause = f"it lacks {len(missing)} of the pairs, such as id {missing[0]}"
        raise InputError.at(file, None, f"{cause}. Judge them too, or take the sheet away.")
    return verdicts


def judged(folder: Path, sheets: Sequence[Path] = ()) -> Table:
    """The precision of each method and top N, where more than half of the judges must say yes.

    p_fisher compares a method with the first one at the same N. suffix is the share of answers
    that the term ends with; beyond_patterns the share that no pattern in the corpus gave.
    """
    from scipy.stats import fisher_exact

    sheets = sheets or sorted(folder.glob("sheet-*"))
    if not (folder / KEY).is_file() or not sheets:
        cause = f"it needs {KEY} and at least one sheet"
        raise InputError.at(folder, None, f"{cause}. Give the folder that `kb eval sample` wrote.")
    key = [cells for _, cells in read_columns(folder / KEY, _KEY_COLUMNS)]
    if not key:
        raise InputError.at(folder / KEY, None, "it holds no pair. Run `kb eval sample` again.")
    ids = {cells[3] for cells in key}
    verdicts = [_read_sheet(sheet, ids) for sheet in sheets]
    yes = {pair: sum(sheet[pair] for sheet in verdicts) for pair in ids}
    kappa = fleiss_kappa(np.array([(votes, len(sheets) - votes) for votes in yes.values()]))
    samples: dict[tuple[str, str], dict[str, list[tuple[bool, ...]]]] = defaultdict(dict)
    for method, top, item, pair, suffix, pattern in key:
        facts = 2 * yes[pair] > len(sheets), suffix == "1", pattern == "1"
        samples[method, top].setdefault(item, []).append(facts)
    rows = []
    first: dict[str, tuple[int, int]] = {}
    for (method, top), items in samples.items():
        size = len(items)
        right, suffixes, patterns = np.sum(
            [np.any(f, axis=0) for f in items.values()], axis=0
        ).tolist()
        p = (
            float(fisher_exact([first[top], (right, size - right)]).pvalue)
            if top in first
            else None
        )
        first.setdefault(top, (right, size - right))
        shares = suffixes / size, 1 - patterns / size
        rows.append(
            (
                method,
                top,
                size,
                *wilson_interval(right / size, size),
                p,
                *shares,
                len(sheets),
                kappa,
            )
        )
    columns = "method top pairs precision low high p_fisher suffix beyond_patterns judges kappa"
    return Table(columns.split(), rows)
