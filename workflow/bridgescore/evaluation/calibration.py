"""Whether the values of undamaged documents are uniform, and what the paper's law makes of SPM."""

import numpy as np
from scipy.special import chdtri, ndtr

from bridgescore.arrays import Array

BANDS = {"3-7": 3, "8-15": 8, "16-31": 16, "32-63": 32, "64+": 64}  # each from so many sentences


def band(sentences: int) -> str:
    return [name for name, fewest in BANDS.items() if sentences >= fewest][-1]


def chi_square_score(shares: Array, dimension: int) -> float:
    """From a path's `step_shares`: standard normal if it is a Brownian bridge; higher is better.

    SPM is then chi-square over its degrees of freedom, and its cube root is all but normal
    (Wilson and Hilferty). The exact tail would be 0 or 1 for much real text.
    """
    variance = 2 / (9 * (len(shares) - 1) * dimension)
    return float((1 - variance - np.cbrt(shares.sum())) / np.sqrt(variance))


def chi_square_flags(shares: Array, dimension: int, rate: float) -> int:
    """The steps that are longer than all but `rate` of a Brownian bridge's."""
    return int((shares * len(shares) * dimension >= chdtri(dimension, rate)).sum())


def uniformity(scores: Array, flags: Array, steps: Array, weights: Array) -> dict[str, Array]:
    """Of documents' standard scores and counts, under each row of weights; in percent."""
    shares, values = weights / weights.sum(axis=1, keepdims=True), ndtr(scores)
    order = np.argsort(values)
    above = shares[:, order].cumsum(axis=1) - values[order]
    centred = scores - (shares @ scores)[:, None]
    return {
        "mean": 100 * shares @ values,
        "below_0.1": 100 * shares @ (values < 0.1),
        "distance": 100 * np.maximum(above, shares[:, order] - above).max(axis=1),
        "spread": 100 * np.sqrt((shares * centred**2).sum(axis=1)),
        "flagged": 100 * (shares @ flags) / (shares @ steps),
    }
