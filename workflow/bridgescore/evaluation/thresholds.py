"""Flag scores that are high among those of held-out samples (split conformal prediction).

A new sample that is exchangeable with the held-out ones is flagged with at most the stated rate.
"""

import math

import numpy as np

from bridgescore.arrays import Array

_SLACK = 1e-9  # 0.05 * 20 must count as 1


def fewest(rate: float) -> int:
    """How many held-out scores it takes before any score can be flagged."""
    return math.ceil(1 / rate - _SLACK) - 1


def p_values(held: Array, scores: Array) -> Array:
    """The share that score at least as high, of the held-out samples and the new one."""
    below = np.searchsorted(np.sort(held), scores, side="left")
    return (1 + len(held) - below) / (1 + len(held))


def threshold(held: Array, rate: float, weights: Array | None = None) -> Array:
    """The score above which `p_values` are at most `rate`: one for each row of `weights`."""
    counts = np.ones(len(held)) if weights is None else weights
    total = counts.sum(axis=-1) + 1
    return ranked(held, counts, total - np.floor(rate * total + _SLACK))


def ranked(scores: Array, weights: Array, ranks: Array) -> Array:
    """The lowest score with so much weight at or below it. Infinite if there is none."""
    order = np.argsort(scores)
    short = np.cumsum(weights[..., order], axis=-1) < np.expand_dims(ranks, -1) - _SLACK
    result: Array = np.append(scores[order], np.inf)[short.sum(axis=-1)]
    return result
