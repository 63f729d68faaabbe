"""SPM as the paper writes it, with the (T - 1, T - 1) time covariance. Only to compare with."""

import numpy as np

from bridgescore.arrays import Array
from bridgescore.bridge.likelihood import deviations


def time_precision(sentences: int) -> Array:
    """The inverse of the time covariance, as a dense matrix."""
    count = sentences - 1
    time = np.arange(1, count)
    kernel = np.minimum.outer(time, time) * (count - np.maximum.outer(time, time)) / count
    return np.linalg.inv(kernel)


def dense_spm(path: Array, covariance: Array, precision: Array) -> float:
    """Of one path (T + 1, d). With the inverse at hand, this is the paper's O(T^2)."""
    gaps = deviations(path)[1:-1]
    return float(np.trace(np.linalg.solve(covariance, gaps.T @ precision @ gaps)) / gaps.size)
