"""Dependency trees over other people's units (words or bunsetsu), carried over to our phrases."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple, Self

from kb.loaders.text.sentences import clean


class Tree(NamedTuple):
    units: list[str]
    heads: list[int]  # positions in `units`; -1 for the root

    @classmethod
    def of(cls, units: Sequence[str], heads: Sequence[int]) -> Self:
        """A tree whose units are spelled as in the sentences that we cut ourselves."""
        cleaned = [unit if unit.isascii() and unit.isprintable() else clean(unit) for unit in units]
        return cls([unit.replace("\n", " ") for unit in cleaned], list(heads))

    def phrase_heads(self, sizes: Sequence[int], verbs: Sequence[int]) -> list[int]:
        """The head of each phrase, given the lengths of content parts and tails in turn.

        A phrase gets -1 if the tree ties it to nothing on its right. Where one unit covers several
        phrases (指す|ことも|ある), what depends on it goes to the first that `verbs` marks.
        """
        cuts = list(accumulate(sizes))
        phrase_ends = cuts[1::2]
        unit_ends = list(accumulate(map(len, self.units)))
        # A unit belongs to the phrase that holds its last character.
        owners = [bisect_left(phrase_ends, end, hi=len(phrase_ends) - 1) for end in unit_ends]
        targets = [
            next((phrase for phrase in range(before + 1, owner) if verbs[phrase]), owner)
            for before, owner in zip([-1, *owners], owners, strict=False)
        ]
        heads = []
        for phrase, content_end in enumerate(cuts[::2]):
            unit = bisect_left(unit_ends, content_end, hi=len(unit_ends) - 1)
            if owners[unit] > phrase:
                heads.append(phrase + 1)
                continue
            for _step in self.units:  # bounded, in case the heads form a cycle
                if unit < 0 or owners[unit] != phrase:
                    break
                unit = self.heads[unit]
            heads.append(targets[unit] if unit >= 0 and targets[unit] > phrase else -1)
        return heads
