"""The contexts in which a parse shows each noun."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from kb.loaders.text import lexicon
from kb.loaders.text.attachment import Ints
from kb.loaders.text.nouns import Sort
from kb.loaders.text.parser import Mask, Parse
from kb.loaders.text.parts import Link
from kb.loaders.text.triples import Arguments, arguments, attached, predicate_nouns

_MAX_CONJUNCTS = 8  # how far along a list a shared verb or hypernym is handed back


class Kind(IntEnum):
    VERB = 0
    NOUN = 1
    COORDINATION = 2


class Contexts(NamedTuple):
    """Phrases and one context of each: `before + word + after`, with 〜 for the noun itself."""

    kind: Kind
    phrase: Ints
    before: Ints
    word: Ints
    after: Ints


class Links:
    """The dependencies of a parse that tie one noun to another."""

    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.arguments: Arguments = arguments(parse)
        self.named: Mask = parse.sort >= Sort.VAGUE
        self.child = attached(parse)
        self.head = parse.head[self.child]
        self.link = parse.tail["link"][self.child]
        self.both_named = self.named[self.child] & self.named[self.head]
        self.is_predicate = predicate_nouns(parse) | (parse.tail["link"] == Link.COPULA)

        joining = parse.strings.among(parse.content["word"], lexicon.CONJUNCTIONS)
        listed = (self.link == Link.LISTING) | (self.link == Link.COMMA)
        listed |= (self.link == Link.BARE) & joining[self.child + 1]
        # A quoted list needs no commas: 「日ハム」「ハム」.
        quoted = (parse.tail["closes"][self.child] > 0) & (parse.content["opens"][self.head] > 0)
        listed |= (self.link == Link.GAP) & quoted
        self.listed: Mask = listed & self.both_named

    def with_conjuncts(self, phrases: Ints) -> Iterator[tuple[Ints, Ints]]:
        """The phrases, then the nouns listed before them; each with its position in `phrases`."""
        previous = np.full(len(self.named), -1, np.int32)
        previous[self.head[self.listed]] = self.child[self.listed]
        positions = np.arange(len(phrases), dtype=np.int32)
        for _step in range(_MAX_CONJUNCTS):
            yield phrases, positions
            phrases = previous[phrases]
            phrases, positions = phrases[phrases >= 0], positions[phrases >= 0]
            if not len(phrases):
                return


def contexts(links: Links) -> Iterator[Contexts]:
    """Every context of every noun.

    All that follows from a list (AやB, the verb that A shares with B, AなどのC) is of its own
    kind, so that an experiment whose pairs come from lists can leave that evidence out.
    """
    parse, child, head, link = links.parse, links.child, links.head, links.link
    number = parse.strings
    term, text = parse.content["term"], parse.tail["text"]

    def rows(
        kind: Kind, phrase: Ints, before: str | Ints, word: Ints, after: str | Ints
    ) -> Contexts:
        sides = [
            np.full(len(phrase), number[side], np.int32) if isinstance(side, str) else side
            for side in (before, after)
        ]
        keep = links.named[phrase] & (word > 0)
        return Contexts(kind, phrase[keep], sides[0][keep], word[keep], sides[1][keep])

    def both_ways(kind: Kind, chosen: Mask, joint: Ints | str) -> Iterator[Contexts]:
        left, right = child[chosen], head[chosen]
        if isinstance(joint, str):
            joint = np.full(len(left), number[joint], np.int32)
        yield rows(kind, left, number.framed(joint, "〜{}"), term[right], "")
        yield rows(kind, right, "", term[left], number.framed(joint, "{}〜"))

    role = number.framed(links.arguments.role, "{} ")
    for step, (phrase, position) in enumerate(links.with_conjuncts(links.arguments.phrase)):
        kind = Kind.COORDINATION if step else Kind.VERB
        yield rows(kind, phrase, role[position], links.arguments.verb[position], "")

    for one, other in ((child, head), (head, child)):
        yield rows(Kind.COORDINATION, one[links.listed], "〜や", term[other[links.listed]], "")
    examples = links.both_named & number.among(text[child], ("などの", "など", "といった"))
    yield from both_ways(Kind.COORDINATION, examples, "などの")

    nouns = (parse.sort[child] > Sort.NONE) & (parse.sort[head] > Sort.NONE)
    adnominal = nouns & ((link == Link.ADNOMINAL) | number.among(text[child], ("という", "である")))
    yield from both_ways(Kind.NOUN, adnominal, text[child[adnominal]])
    stated = links.both_named & links.is_predicate[head]
    yield from both_ways(Kind.NOUN, stated & number.among(text[child], ("は", "とは")), "は")

    labelled = np.flatnonzero(parse.content["label"]).astype(np.int32)
    yield rows(Kind.NOUN, labelled, "〜", parse.content["label"][labelled], "")

    # Modifiers: 走る犬 and 白い犬. 犬が白い says the same as the latter.
    modifying = parse.tail["attributive"][child] > 0
    for chosen, after in (
        (modifying & (parse.tail["passive"][child] == 0), "〜"),
        (modifying & (parse.tail["passive"][child] > 0), "(受身)〜"),
    ):
        yield rows(Kind.NOUN, head[chosen], "", parse.verb[child[chosen]], after)
    adjective = np.where(parse.sort == Sort.NONE, parse.content["adjective"], 0)
    yield rows(Kind.NOUN, head[modifying], "", adjective[child[modifying]], "〜")
    subject = number.among(parse.tail["case"][child], ("が", "は", "も"))
    yield rows(Kind.NOUN, child[subject], "", adjective[head[subject]], "〜")

    # Nouns side by side, as in appositions and product titles, need no parse.
    beside = np.isin(parse.tail["link"], (Link.GAP, Link.BARE)) & (parse.tail["last"] == 0)
    beside &= parse.sort > Sort.NONE
    beside[child[links.listed]] = False
    left = np.flatnonzero(beside).astype(np.int32)
    for distance in (1, 2):
        for one, other in ((left, left + distance), (left + distance, left)):
            word = np.where(parse.sort[other] > Sort.NONE, term[other], 0)
            yield rows(Kind.NOUN, one, "〜 ", word, "")
        left = left[beside[left + 1]] if distance == 1 else left
