"""95% intervals, and agreement between judges."""

import numpy as np
from numpy.typing import NDArray

_Z = 1.959964


def wilson_interval(share: float, size: int) -> tuple[float, float, float]:
    """The share, and the ends of its Wilson score interval."""
    centre = (share + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    spread = (
        _Z
        * np.sqrt(max(0, share * (1 - share)) / size + _Z**2 / (4 * size**2))
        / (1 + _Z**2 / size)
    )
    return float(share), float(max(0, centre - spread)), float(min(1, centre + spread))


def mean_interval(values: NDArray[np.float64]) -> tuple[float, float, float]:
    """The mean of values from 0 to 1, and the ends of its normal interval."""
    mean = float(values.mean())
    spread = float(_Z * values.std(ddof=1) / np.sqrt(len(values))) if len(values) > 1 else 1.0
    return mean, max(0.0, mean - spread), min(1.0, mean + spread)


def fleiss_kappa(votes: NDArray[np.int64]) -> float | None:
    """Fleiss' kappa of items x categories, each cell a number of judges.

    None where it is undefined: with one judge, or with only one category ever chosen.
    """
    judges = votes[0].sum()
    chance = ((votes.sum(axis=0) / votes.sum()) ** 2).sum()
    if judges < 2 or chance == 1:
        return None
    observed = ((votes * (votes - 1)).sum(axis=1) / (judges * (judges - 1))).mean()
    return float((observed - chance) / (1 - chance))
