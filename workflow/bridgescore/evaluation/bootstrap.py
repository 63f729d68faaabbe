"""Intervals from resampling documents. Pairs that share a document are not independent."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bridgescore.arrays import Array
from bridgescore.store.seeding import generator

_CHUNK = 20  # resamples at a time, to bound memory


def resample(
    statistic: Callable[[Array], Array], documents: int, resamples: int, *stratum: str
) -> Array:
    """The statistic on each resample. Every call draws the same ones, so methods are paired."""
    random = generator("bootstrap", *stratum)
    values = []
    for start in range(0, resamples, _CHUNK):
        draws = random.integers(documents, size=(min(_CHUNK, resamples - start), documents))
        counts = np.array([np.bincount(row, minlength=documents) for row in draws], dtype=float)
        values.append(statistic(counts))
    return np.concatenate(values)


def interval(values: Array) -> tuple[float, float]:
    """The central 95%. A resample in which no document has a pair is passed over."""
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return float(low), float(high)


def weightings(documents: int, resamples: int, *stratum: str) -> Array:
    """All ones, and then each resample's counts: (1 + resamples, documents)."""
    drawn = resample(lambda counts: counts, documents, resamples, *stratum)
    return np.vstack([np.ones(documents), drawn])


def estimate(values: Array, documents: int) -> dict[str, float]:
    """A table's columns, from a statistic under each of the `weightings`."""
    low, high = interval(values[1:])
    return {"value": float(values[0]), "low": low, "high": high, "n": documents}


def percent(weights: Array, values: Any) -> Array:
    """The mean of the values under each weighting, times 100. NaN where none has weight."""
    totals = weights.sum(axis=1)
    result: Array = 100 * (weights @ values) / np.where(totals > 0, totals, np.nan)
    return result
