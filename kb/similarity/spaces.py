"""A space is a measure, the contexts that it compares and a noise reduction."""

import math
from dataclasses import dataclass
from typing import Self

from kb.errors import InputError
from kb.similarity.vectors import Vectors, build_vectors

__all__ = ["CDS", "CONTEXTS", "DDS", "MEASURES", "Space", "Vectors", "build_vectors"]

MEASURES = ("dds", "cds", "jaccard", "simpson", "tfidf", "ppmi", "hits")
CONTEXTS = ("verb", "bare-verb", "noun", "coordination", "sentence")

_DEFAULT_LEVELS = {"rare": 2, "filter": 2, "sample": 1000}
_OTHER_NAMES = {
    "tf-idf": "tfidf",
    "hit-pmi": "hits",
    "filtering": "filter",
    "sampling": "sample",
}


@dataclass(frozen=True)
class Space:
    """How nouns are compared. `of` and `parse` check what users type."""

    measure: str
    context: str = "verb"
    noise: str = "none"

    @classmethod
    def of(cls, measure: str, context: str | None = None, noise: str | None = None) -> Self:
        """A space from options: `Space.of("simpson", "verb+noun", "filter=2")`.

        `measure` may be a whole name, whose parts the other two then replace.
        """
        measure, *rest = measure.strip().lower().split(":", 2)
        context = context or (rest[0] if rest else None)
        noise = noise or (rest[1] if len(rest) > 1 else None)
        measure = _OTHER_NAMES.get(measure, measure)
        if measure not in MEASURES:
            raise InputError(f"There is no measure {measure!r}. Choose {_either(MEASURES)}.")
        space = cls(measure, _context(context or _usual_context(measure)), _noise(noise or "none"))
        if measure == "hits" and (space.context, space.noise) != ("sentence", "none"):
            raise InputError(
                "The measure hits counts the sentences that two nouns share, so it takes no other "
                "context and no noise reduction. Leave both out, or choose another measure."
            )
        return space

    @classmethod
    def parse(cls, name: str) -> Self:
        """The space with this `name`."""
        return cls.of(name)

    @property
    def name(self) -> str:
        """measure:context:noise, less defaults at the end: `dds`, `simpson:verb:filter=2`."""
        if self.noise != "none":
            return f"{self.measure}:{self.context}:{self.noise}"
        if self.context != _usual_context(self.measure):
            return f"{self.measure}:{self.context}"
        return self.measure

    @property
    def kinds(self) -> list[str]:
        """The kinds of context that are joined."""
        return self.context.split("+")


DDS = Space("dds")
CDS = Space("cds")


def _either(choices: tuple[str, ...]) -> str:
    return f"{', '.join(choices[:-1])} or {choices[-1]}"


def _usual_context(measure: str) -> str:
    return "sentence" if measure == "hits" else "verb"


def _context(text: str) -> str:
    kinds = {kind.strip() for kind in text.lower().replace(",", "+").split("+")}
    if unknown := sorted(kinds.difference(CONTEXTS)):
        raise InputError(
            f"There is no context {unknown[0]!r}. Choose {_either(CONTEXTS)}, "
            "or join some, as in verb+noun."
        )
    return "+".join(kind for kind in CONTEXTS if kind in kinds)


def _noise(text: str) -> str:
    text = text.strip().lower()
    if text == "none":
        return text
    method, equals, given = (part.strip() for part in text.partition("="))
    method = _OTHER_NAMES.get(method, method)
    if method not in _DEFAULT_LEVELS:
        raise InputError(
            f"There is no noise reduction {text!r}. Choose none, rare=2 (least count of a pair), "
            "filter=2 (least PMI) or sample=1000 (most occurrences of a noun)."
        )
    try:
        level = float(given) if equals else float(_DEFAULT_LEVELS[method])
    except ValueError:
        level = math.nan
    whole = method != "filter"
    if not math.isfinite(level) or (whole and (level < 1 or not level.is_integer())):
        raise InputError(
            f"The noise reduction {method} needs {'a whole number from 1' if whole else 'a number'}"
            f", not {given!r}. Write it as {method}={_DEFAULT_LEVELS[method]}."
        )
    return f"{method}={level + 0:.12g}"
