"""The names of the methods, and their parameters. Cheap to import."""

from typing import NamedTuple

from kb.errors import InputError

RANKER = "ranker"
EQUATION_7 = ("yamada", "yamada-dds", "yamada-parents")
PAPER_METHODS = (*EQUATION_7, "nearest-hyponym", "nearest-hypernym", "nearest-children")
METHODS = (RANKER, *PAPER_METHODS)
BASELINES = ("most-frequent", "compound-head")

# The least probability at which an acquisition is stored.
DEFAULT_THRESHOLD = 0.65


class Parameters(NamedTuple):
    """The space's name, and equation 7's k, Smin and d. For nearest-children, k is the least
    number of children."""

    space: str
    k: int
    smin: float
    d: float


# What is used where no term can be hidden to tune on, and what ties in tuning lean towards.
UNTUNED = {
    "yamada": Parameters("cds", 20, 0.0, 0.4),
    "yamada-dds": Parameters("dds", 20, 0.0, 0.4),
    "yamada-parents": Parameters("cds", 20, 0.0, 0.0),
    "nearest-hyponym": Parameters("cds", 1, 0.0, 0.0),
    "nearest-hypernym": Parameters("cds", 1, 0.0, 0.0),
    "nearest-children": Parameters("cds", 1, 0.0, 0.0),
}


def require_method(method: str, choices: tuple[str, ...] = METHODS) -> str:
    """The method's name, if it is one of the choices."""
    if method not in choices:
        raise InputError(f"There is no method {method!r}. Choose one of {', '.join(choices)}.")
    return method
