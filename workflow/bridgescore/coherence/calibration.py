"""Turn a value into a standard normal score among those of held-out documents of like length."""

from dataclasses import dataclass

import numpy as np

from bridgescore.arrays import MIN_SENTENCES, Array, normal_cdf

_BANDWIDTH = 0.3  # in log length, at least
_NEAREST = 40  # documents that lie within a bandwidth, at least
_PRIOR = 30  # values at which their own quantiles count as much as the normal law's


@dataclass(frozen=True)
class LengthCalibration:
    lengths: Array
    means: Array  # these two at each of the `lengths`
    spreads: Array
    levels: Array  # standard scores
    quantiles: Array  # at those levels, of (value - mean) / spread

    def __call__(self, values: Array, length: float | Array) -> Array:
        """It runs on in a straight line past the outer quantiles, so that no two values tie."""
        residuals = _residuals(values, length, self.lengths, self.means, self.spreads)
        beyond = residuals - residuals.clip(self.quantiles[0], self.quantiles[-1])
        result: Array = np.interp(residuals, self.quantiles, self.levels) + beyond
        return result


def fit(
    values: list[Array], lengths: list[int], least_variance: float = 1e-12
) -> LengthCalibration:
    """From each document's one value, or from those of all its steps."""
    logs, flat = np.log(lengths), np.concatenate(values).astype(float)
    longest = max(float(np.quantile(lengths, 0.98)), MIN_SENTENCES + 1)
    known: Array = np.geomspace(MIN_SENTENCES, longest, 12)
    kernels = [_kernel(logs - place) for place in np.log(known)]
    averages = np.array([part.mean() for part in values], float)
    means = np.array([_intercept(offsets, averages, weights) for offsets, weights in kernels])
    centres = np.interp(logs, np.log(known), means)
    squares = [np.square(part - c).mean() for part, c in zip(values, centres, strict=True)]
    spreads = np.sqrt([weights @ squares + least_variance for _, weights in kernels])
    each = np.repeat(lengths, [len(part) for part in values])
    residuals = _residuals(flat, each, known, means, spreads)
    # A quantile is kept only if a few values lie beyond it.
    levels = np.linspace(-3, 3, 25)
    levels = levels[normal_cdf(-np.abs(levels)) * max(len(flat), 20) >= 3]
    trust = len(flat) / (len(flat) + _PRIOR)
    quantiles = trust * np.quantile(residuals, normal_cdf(levels)) + (1 - trust) * levels
    return LengthCalibration(known, means, spreads, levels, quantiles)


def _residuals(values: Array, lengths: object, known: Array, means: Array, spreads: Array) -> Array:
    place = np.log(np.asarray(lengths))
    mean, spread = (np.interp(place, np.log(known), curve) for curve in (means, spreads))
    result: Array = (values - mean) / spread
    return result


def _kernel(offsets: Array) -> tuple[Array, Array]:
    width = max(_BANDWIDTH, np.sort(np.abs(offsets))[:_NEAREST][-1])
    weights = np.exp(-0.5 * np.square(offsets / width))
    return offsets, weights / weights.sum()


def _intercept(offsets: Array, values: Array, weights: Array) -> float:
    """Of the weighted line through the values. Its slope is damped where lengths hardly vary."""
    spread = offsets - weights @ offsets
    slope = weights @ (spread * values) / (weights @ np.square(spread) + 0.01)
    return float(weights @ values - slope * (weights @ offsets))
