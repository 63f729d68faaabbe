"""BBScore (Sheng et al. 2024): each point's distance from the line, with one variance."""

from collections.abc import Iterable

import numpy as np

from bridgescore.arrays import Array
from bridgescore.bridge.likelihood import deviations, window_deviations


def _terms(path: Array) -> tuple[Array, Array]:
    """Squared distances of the inner points from the line, and their time variances."""
    count = path.shape[-2] - 1
    time = np.arange(1, count)
    return np.square(deviations(path)[..., 1:-1, :]).sum(axis=-1), time * (count - time) / count


def fit_variance(paths: Iterable[Array]) -> float:
    """The diffusion coefficient: the mean of each document's own estimate."""
    return float(np.mean([np.mean(d / (2 * v)) for d, v in map(_terms, paths)]))


def bbscore(path: Array, variance: float) -> Array:
    """(..., T + 1, d) -> (...). Lower is more coherent."""
    distances, shape = _terms(path)
    return _score(distances, variance * shape)


def window_bbscore(path: Array, variance: float, window: int) -> Array:
    """The same, with each point against the middle of the two that lie `window` away."""
    gaps, shape = window_deviations(path, window)
    return _score(np.square(gaps).sum(axis=-1), variance * shape)


def _score(distances: Array, spread: Array | float) -> Array:
    result: Array = np.abs((np.log(2 * np.pi * spread) + distances / (2 * spread)).mean(axis=-1))
    return result
