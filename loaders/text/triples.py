"""<noun, particle, verb> dependencies."""

from typing import NamedTuple

import numpy as np

from kb.loaders.text import lexicon
from kb.loaders.text.attachment import Ints
from kb.loaders.text.nouns import Sort
from kb.loaders.text.parser import Mask, Parse

MIN_CERTAINTY = 0.45  # an attachment that the model doubts more than this is not used


class Arguments(NamedTuple):
    """Noun phrases that depend on a verb. Texts are numbers in the parse's strings."""

    phrase: Ints
    verb: Ints
    role: Ints  # the particle as counted


def attached(parse: Parse) -> Ints:
    """The phrases whose head is known well enough."""
    return np.flatnonzero((parse.head >= 0) & (parse.certainty >= MIN_CERTAINTY)).astype(np.int32)


def predicate_nouns(parse: Parse) -> Mask:
    """The nouns whose で means "is", as in 柴犬は犬で、…. MeCab often tags it as a particle."""
    topics = (parse.tail["topic"] > 0) & (parse.head >= 0)
    has_topic = np.zeros(len(topics), np.bool_)
    has_topic[parse.head[topics]] = True
    has_topic |= parse.strings.among(parse.content["noun"], lexicon.KIND_WORDS)
    found: Mask = has_topic & (parse.tail["text"] == parse.strings["で"])
    return found


def arguments(parse: Parse) -> Arguments:
    """Every noun with a case particle whose head is a verb.

    The role undoes voice, so that 本が読まれる counts as 本を読む does. Other arguments of a
    passive or causative verb are kept apart from those of the active one.
    """
    number = parse.strings
    phrase = attached(parse)
    phrase = phrase[(parse.sort[phrase] >= Sort.VAGUE) & (parse.tail["case"][phrase] > 0)]
    phrase = phrase[~predicate_nouns(parse)[phrase]]
    head, role = parse.head[phrase], parse.tail["case"][phrase]
    # AをBとして: the verb hides in the particle.
    hidden = (role == number["を"]) & (parse.tail["case"][head] == number["として"])
    verb = np.where(hidden & (parse.verb[head] == 0), number["する"], parse.verb[head])
    passive, causative = parse.tail["passive"][head] > 0, parse.tail["causative"][head] > 0
    subject = number.among(role, ("が", "は"))
    role = np.select(
        [
            passive & causative & subject,
            passive & subject,
            passive & ~causative & (role == number["によって"]),
            causative & subject,
        ],
        [number["が"], number["を"], number["が"], number["が(使役)"]],
        role,
    )
    found = verb > 0
    return Arguments(phrase[found], verb[found], role[found].astype(np.int32))
