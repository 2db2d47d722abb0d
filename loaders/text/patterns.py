"""Phrases that state a hypernym (AなどのB) or a likeness (AやB) outright."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kb.loaders.text import lexicon
from kb.loaders.text.attachment import Ints
from kb.loaders.text.contexts import Links
from kb.loaders.text.nouns import Sort
from kb.loaders.text.parser import Mask

# A is the hyponym. Its tail, where it depends on B.
_DIRECT = {
    "AなどのB": ("などの",),
    "AというB": ("という", "と言う"),
    "AっていうB": ("っていう", "って言う"),
    "AといったB": ("といった",),
    "AのようなB": ("のような", "みたいな"),
}
# A's tail and the verb that it depends on, where that verb modifies B.
_THROUGH_VERB = {
    "Aに似たB": (("に",), ("似る",), False),
    "Aと呼ばれるB": (("と", "とも"), ("呼ぶ", "よぶ"), True),
    "Aって呼ばれるB": (("って",), ("呼ぶ", "よぶ"), True),
    "AというB": (("と",), ("いう", "言う"), False),
    "Aに代表されるB": (("に",), ("代表する",), True),
}


class Matches(NamedTuple):
    pattern: str
    hyponym: Ints  # phrases
    hypernym: Ints


def _followed(links: Links, start: Mask, words: int) -> tuple[Ints, Ints]:
    """Phrases, and the noun that starts some words later, read through to the end of AのB."""
    parse = links.parse
    first = np.flatnonzero(start[: len(start) - words]).astype(np.int32)
    noun = first + words
    genitive = (parse.tail["text"][noun] == parse.strings["の"]) & (parse.head[noun] == noun + 1)
    modifier = (parse.sort[noun] == Sort.NONE) & (parse.tail["attributive"][noun] > 0)
    noun = np.where((genitive | modifier) & (parse.head[noun] > 0), parse.head[noun], noun)
    same = parse.sentence[first] == parse.sentence[noun]
    return first[same], noun[same]


def _candidates(links: Links) -> Iterator[tuple[str, Ints, Ints]]:
    parse, child, head = links.parse, links.child, links.head
    number, text, term = parse.strings, parse.tail["text"], parse.content["term"]

    for pattern, tails in _DIRECT.items():
        found = number.among(text[child], tails)
        yield pattern, child[found], head[found]
    for pattern, (tails, verbs, passive) in _THROUGH_VERB.items():
        found = number.among(text[child], tails) & number.among(parse.verb[head], verbs)
        found &= (parse.tail["passive"][head] == passive) & (parse.tail["attributive"][head] > 0)
        yield pattern, child[found], parse.head[head[found]]

    yield "AなどB", *_followed(links, text == number["など"], 1)
    following, bare_following = np.roll(parse.content["word"], -1), np.roll(text, -1) == 0
    for pattern, tail, word in (
        ("AのほかB", "の", "ほか"),
        ("Aの他B", "の", "他"),
        ("AをはじめB", "を", "はじめ"),
    ):
        start = (text == number[tail]) & (following == number[word]) & bare_following
        yield pattern, *_followed(links, start, 2)

    found = (text[child] == number["である"]) & (parse.tail["attributive"][child] > 0)
    yield "BであるA", head[found], child[found]
    # 映画『七人の侍』
    quoted = (parse.content["opens"] > 0) & (parse.tail["closes"] > 0)
    quoted |= parse.content["letter"] == ord(">")
    label = np.flatnonzero((text == 0) & (parse.tail["comma"] == 0) & ~quoted & np.roll(quoted, -1))
    label = label[parse.tail["last"][label] == 0].astype(np.int32)
    yield "B「A」", label + 1, label

    stated = number.among(text[child], ("は", "とは")) & links.is_predicate[head]
    subject, predicate = child[stated], head[stated]
    sort_of = number.among(parse.content["noun"][predicate], lexicon.KIND_WORDS)
    sort_of &= text[predicate - 1] == number["の"]
    yield "AはBの一種", subject[sort_of], predicate[sort_of] - 1
    plain = ~sort_of & (term[predicate] > 0)
    yield "AはBである", subject[plain], predicate[plain]


def hypernym_patterns(links: Links) -> Iterator[Matches]:
    """The paper's patterns and a few more. In 犬や猫などの動物, both 犬 and 猫 match."""
    sort, term = links.parse.sort, links.parse.content["term"]
    for pattern, hyponyms, hypernyms in _candidates(links):
        for hyponym, position in links.with_conjuncts(hyponyms):
            hypernym = hypernyms[position]
            good = (hypernym >= 0) & (sort[hyponym] == Sort.TERM) & (sort[hypernym] == Sort.TERM)
            good &= term[hyponym] != term[hypernym]
            yield Matches(pattern, hyponym[good], hypernym[good])


def coordinations(links: Links) -> tuple[Ints, Ints, Ints]:
    """The phrases of each 「AやBなどのC」 (Aizawa 2008). C is -1 for a plain 「AやB」."""
    parse = links.parse
    text, term = parse.tail["text"], parse.content["term"]
    is_term = parse.sort == Sort.TERM
    a = np.flatnonzero((text == parse.strings["や"]) & is_term & (parse.head >= 0))
    a = a[(parse.head[a] == a + 1) & is_term[a + 1] & (term[a] != term[a + 1])].astype(np.int32)
    c = parse.head[a + 1]
    named = (text[a + 1] == parse.strings["などの"]) & (c >= 0) & is_term[c]
    return a, a + 1, np.where(named, c, -1)
