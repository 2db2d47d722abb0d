"""Users' choices for tuning, neighbours and acquisition."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from kb.errors import InputError
from kb.pipeline.offers import existing
from kb.progress import log

MOST_NEIGHBOURS = 1000
NO_PROBABILITY = (
    "--threshold is a probability, and only a trained ranker gives one. For other methods, "
    "--share says how much of the best-scored terms to store."
)


@dataclass(frozen=True)
class Settings:
    """Choices for the stages after loading. None leaves each to the default or to tuning."""

    method: str | None = None
    threshold: float | None = None  # the least probability that is stored
    share: float | None = None  # of the best scores to store, where there is no probability
    targets: int | None = None  # how many unknown terms to place
    measure: str | None = None  # of the stored neighbours
    neighbours: int | None = None  # how many to store for each target
    classes: int | None = None  # latent classes of CDS
    vectors: Path | None = None  # pretrained word vectors
    any_evidence: bool | None = None  # trust the ranker even where the taxonomy covers little

    def checked(self) -> "Settings":
        """These settings, or an error now instead of after an hour of counting."""
        from kb.acquisition.methods import RANKER, require_method
        from kb.similarity.spaces import Space

        least = {"threshold": 0, "share": 0, "targets": 1, "neighbours": 1, "classes": 2}
        most = {"threshold": 1, "share": 1, "neighbours": MOST_NEIGHBOURS}
        for name, low in least.items():
            value, high = getattr(self, name), most.get(name)
            if value is not None and not low <= value <= (high or value):
                bounds = f"from {low} to {high}" if high else f"at least {low}"
                raise InputError(f"{name} is {value}. It must be {bounds}.")
        if self.measure:
            Space.parse(self.measure)
        if self.vectors:
            existing([self.vectors])
        if self.method and require_method(self.method) != RANKER and self.threshold is not None:
            raise InputError(NO_PROBABILITY)
        return self

    def over(self, kept: Mapping[str, Any]) -> "Settings":
        """These settings, with those of earlier runs where none is given."""
        usable = dict(kept)
        if self.threshold is not None:  # which only the ranker takes
            usable.pop("method", None)
        if self.method:
            usable.pop("threshold", None)
        taken = {name: value for name, value in usable.items() if getattr(self, name) is None}
        if taken:
            log.info(
                "As last time: %s.",
                " ".join(f"--{k.replace('_', '-')} {v}" for k, v in taken.items()),
            )
        return replace(self, **taken)

    def kept(self) -> dict[str, Any]:
        """What later runs use unless told otherwise. The models remember classes and vectors."""
        names = ("method", "threshold", "share", "targets", "neighbours", "any_evidence")
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}
