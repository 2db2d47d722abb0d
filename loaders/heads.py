"""Deepen a taxonomy by the heads of its compound hypernyms: 大分麦焼酎 → 麦焼酎 → 焼酎.

Yamada et al. 2011 (section 3) checked the heads by hand. Here a head must be a free-standing
common noun, cut off between two words and not out of a name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kb.loaders.rows import Pair
from kb.loaders.text.phrases import surface
from kb.loaders.text.tokens import Word, words
from kb.loaders.wikipedia.lexicon import CLASSES, NO_HYPERNYMS
from kb.loaders.wikipedia.nouns import MAX_NAME, PLACE_NAME, analyse, head_start, proper_kind

# A head that no list knows counts once this many different words are seen before it.
MIN_MODIFIERS = 3

# 架空の人物 is no 人物, and 副知事 no 知事.
_DENYING = re.compile(r"(?:架空の?|伝説上の|想像上の|偽|擬似|疑似|非|不|反|準|准|副|元|無|亜|脱)$")
_JOINED = re.compile(r"[、/&()「」『』]|(?<![ァ-ー])・|・(?![ァ-ー])")
_KATAKANA = re.compile(r"[ァ-ー]+")
_NOUN_LETTERS = frozenset("NSKXZCL")
_COORDINATING = frozenset({"と", "や", "および", "及び", "または"})


class _Cut(NamedTuple):
    head: str
    before: str  # the common word before the head, if any
    certain: bool  # the grammar shows that the head is a unit: it follows の, a verb or a place


def deepen(pairs: Sequence[Pair]) -> list[Pair]:
    """The pairs to add so that each compound hypernym lies under its head."""
    # What is below a name with several senses may belong to any of them.
    ambiguous = {pair.hyponym for pair in pairs if pair.sense}
    hypernyms = dict.fromkeys(pair.hypernym for pair in pairs)
    cuts = {name: list(_cuts(name)) for name in hypernyms if name not in ambiguous}
    modifiers = Counter(head for head, _ in {cut[:2] for found in cuts.values() for cut in found})
    present = {(pair.hyponym, pair.hypernym) for pair in pairs}
    added: dict[str, str] = {}
    for name, found in cuts.items():
        for head, _, certain in found:
            attested = head in hypernyms or head in CLASSES or modifiers[head] >= MIN_MODIFIERS
            if certain or attested:
                if head in ambiguous or (head, name) in present:
                    break
                added.setdefault(name, head)
                name = head
    return [Pair(*link, origin="head") for link in added.items() if link not in present]


def _cuts(name: str) -> Iterator[_Cut]:
    """Each suffix of a class's name that could be its head, longest first."""
    if not 1 < len(name) <= MAX_NAME or analyse(name).is_name:
        return
    run = words(name)
    first = len(run)
    while first and run[first - 1].letter in _NOUN_LETTERS | {"P", "J", "W"}:
        first -= 1
    coordinated = first and run[first - 1].surface in _COORDINATING
    if first == len(run) or coordinated or _JOINED.search(surface(run[max(first - 1, 0) :])):
        return
    for start in range(max(first, 1), len(run)):
        if _DENYING.search(surface(run[:start])):
            return
        before, head = run[start - 1], surface(run[start:])
        if _is_head(head, run[start:], before):
            after_place = start == 1 and proper_kind(before) == PLACE_NAME and len(run) <= 3
            # 天皇 in 村上天皇中宮 belongs to the name before it, however many such names there are.
            common = "" if proper_kind(before) else before.surface
            yield _Cut(head, common, (start == first or after_place) and head_start(run) >= start)


def _is_head(head: str, run: Sequence[Word], before: Word) -> bool:
    if head in NO_HYPERNYMS:
        return False
    # The dictionary cuts foreign words that it lacks into others that it has: キャラ + クター.
    inside_word = _KATAKANA.fullmatch(before.surface[-1] + head[0]) and not before.known
    if head in CLASSES:
        return not inside_word and (len(head) > 1 or run[0].letter == "N" or head in _SUFFIXES)
    is_common = all(word.known for word in run) and not any(map(proper_kind, run))
    stands_free = run[0].letter in "NSK" and run[-1].letter in "NSX" and len(head) > 1
    is_whole = not (inside_word or before.letter in "JPD")
    return is_common and stands_free and is_whole and run[-1].surface not in ("的", "用", "等")


# Single characters that the dictionary takes for suffixes though they stand alone as classes.
_SUFFIXES = frozenset("国県駅曲酒茶犬港城藩寺祭薬船賞")


def mean_depth(pairs: Iterable[Pair]) -> float:
    """The mean, over terms with no hyponym, of the steps in their longest chain of hypernyms."""
    parents: dict[str, list[str]] = defaultdict(list)
    for pair in pairs:
        parents[pair.hyponym].append(pair.hypernym)
    inner = {name for names in parents.values() for name in names}
    leaves = [name for name in parents if name not in inner]
    depths: dict[str, int] = {}
    stack = [(name, False) for name in leaves]
    while stack:
        name, parents_done = stack.pop()
        above = parents.get(name, [])
        if parents_done:
            depths[name] = max((depths[parent] + 1 for parent in above), default=0)
        elif name not in depths:
            depths[name] = -1  # an edge back to a term under way closes a cycle, and adds nothing
            stack += [(name, True), *((parent, False) for parent in above)]
    return sum(depths[name] for name in leaves) / len(leaves) if leaves else 0.0
