"""Phrases (bunsetsu): a content part, such as one whole compound noun, and its function words.

The grammar is a regular expression over one letter for each morpheme:

    nouns    N common or proper, G katakana, L Latin, S サ変, K adjectival, R pronoun, F formal,
             T time or quantity, t the same used as an adverb, D numeral
    affixes  P prefix, X suffix, Z サ変 suffix, C counter, Y date unit
    verbs    V verb, W its 連用形, U する or できる, u and v auxiliary ones; A adjective
    others   c を が の や, p other particle, x auxiliary, M adverb and the like
    marks    J ・ and =, j and + marks inside names, ( ) brackets, < > 『 』, `,` comma, `.` stop,
             _ space, y any other, $ end of sentence
"""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from kb.loaders.text.tokens import Word, words

_VERBAL_NOUN = r"P?(?:[NGSKL]Z|S|G)[Uu]"
_NOUN_PART = rf"""(?:
      (?!{_VERBAL_NOUN}) (?:
          D(?:jD|D)*Y[XT]*(?=D|[^NGSKLP])   # a date runs on into a date only
        | D(?!(?:jD|D)*Y)
        | P+(?=[NGSKTLDWXZC]) | [NGSKTXZCY] | L\+? )
    | (?<=[NGSKLP])F(?=[NGSX]) | (?<=[NGSKLXZ])P(?=[cp])
    | W(?=[XZc]) | (?<=[NGSP])W(?=[NGS])     # 読み方, 水飲み場
    | (?<=[LD])[j_](?=L) | (?<=[LD])j(?=D) | (?<=L)_(?=D(?![CY]))
    | (?<=[GL])J(?=[GL])                   # ハリー・ポッター, but 企画|販売
)"""
_PHRASE = re.compile(
    rf"""
    ( [NGSK]{{1,40}}+(?=[cpx,.]) | [VWAM](?=[px,.v])  # the commonest cases first, for speed
    | <[^<>$,.]{{1,16}}>                   # a title
    | [(<]* (?:
          {_VERBAL_NOUN} | [NGK]U(?<![NGSKLXZ]..)
        | {_NOUN_PART}{{1,40}} (?:D(?:jD|D)*Y)?
        | P*D(?:jD|D)*Y[XT]*
        | [Rt][XZ]* | F
        | P*[VWUuv] | P*A(?:X[XZ]*)? | [^$] )
    | (?=\$) )
    ( (?:[cpxuv)>,.yjJ+_]|(?<=[xuv])X)*\$? )
    """,
    re.VERBOSE,
)
_NOUN_LETTERS = frozenset("NGSKTtLDCYXZRF")


def boundaries(letters: str) -> list[int]:
    """Where each content part and each tail starts, in turn, and where the last tail ends."""
    parts = _PHRASE.split(letters)
    del parts[::3]  # the grammar leaves nothing between phrases
    return list(accumulate(map(len, parts), initial=0))


def surface(run: Sequence[Word]) -> str:
    """The text of some morphemes."""
    return "".join([word.surface for word in run])


def is_noun(content: Sequence[Word], tail: Sequence[Word] = ()) -> bool:
    """Whether a content part is a noun. A 連用形 is one before を, が, の or や."""
    last = content[-1].letter if content else "$"
    if last == "W":
        return bool(tail) and tail[0].letter == "c"
    return last in _NOUN_LETTERS or (last in "+>P" and len(content) > 1)


class Phrase(NamedTuple):
    """`日本犬の`: the content 日本 + 犬 and the tail の."""

    content: list[Word]  # with any opening brackets
    tail: list[Word]  # particles, auxiliaries and punctuation

    @property
    def noun(self) -> str:
        """The whole compound noun, or "" if the phrase is no noun phrase."""
        if not is_noun(self.content, self.tail):
            return ""
        return surface([word for word in self.content if word.letter not in "(<>"])

    @property
    def ending(self) -> str:
        """The tail as text: `である。`."""
        return surface(self.tail)


def phrases(sentence: str) -> list[Phrase]:
    """The phrases of one sentence from `split_sentences`.

    >>> [(phrase.noun, phrase.ending) for phrase in phrases("柴犬は日本犬の一種である。")]
    [('柴犬', 'は'), ('日本犬', 'の'), ('一種', 'である。')]
    """
    run = words(sentence)
    cuts = boundaries("".join([word.letter for word in run]))
    return [
        Phrase(run[start:middle], run[middle:end])
        for start, middle, end in zip(cuts[::2], cuts[1::2], cuts[2::2], strict=False)
    ]
