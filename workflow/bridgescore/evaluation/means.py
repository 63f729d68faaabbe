"""Intervals and tests for the mean scores of systems."""

import numpy as np
from scipy.special import stdtr, stdtrit

from bridgescore.arrays import Array
from bridgescore.evaluation.bootstrap import resample

RESAMPLES = 10_000
_TIE = 1e-6  # the same text in another batch differs by such a share, which is no evidence


def interval(values: Array, resamples: int = RESAMPLES) -> tuple[float, float]:
    """The mean's, at 95%, by the studentised bootstrap: scores crowd towards 0 or 1.

    Where resamples are too often constant for that, Student's distribution stands in.
    """
    count, mean, centred = len(values), values.mean(), values - values.mean()
    if not (spread := centred.std()):
        return float(mean), float(mean)

    def studentised(counts: Array) -> Array:
        means = counts @ centred / count
        variances = counts @ np.square(centred) / count - np.square(means)
        result: Array = means / np.sqrt(variances.clip(min=0) + (_TIE * spread) ** 2)
        return result

    reach = np.quantile(resample(studentised, count, resamples), [0.975, 0.025])
    student = stdtrit(count - 1, [0.975, 0.025]) / np.sqrt(count - 1)
    low, high = mean - spread * np.where(np.abs(reach) < 0.01 / _TIE, reach, student)
    return float(low), float(high)


def p_value(a: Array, b: Array, *, paired: bool) -> float:
    """Two-sided, from the paired t-test or else from Welch's."""
    gap = abs(b.mean() - a.mean())
    if gap <= _TIE * (np.abs(a).mean() + np.abs(b).mean()) / 2:
        return 1.0
    samples = [b - a] if paired else [a, b]
    sizes = np.array([len(sample) for sample in samples])
    variances = np.array([sample.var(ddof=1) for sample in samples]) / sizes + 1e-30
    freedom = variances.sum() ** 2 / (np.square(variances) / (sizes - 1)).sum()
    # n pairs that all agree happen by chance with probability 2 ** (1 - n).
    least = 2.0 ** (1 - sizes.sum())
    return float(max(2 * stdtr(freedom, -gap / np.sqrt(variances.sum())), least))


def holm(p_values: Array) -> Array:
    """Adjusted so that the chance of any false discovery among them is bounded."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1)
