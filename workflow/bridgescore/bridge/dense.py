"""SPM as the paper writes it, with the (T - 1, T - 1) time covariance. Only to compare with."""

import numpy as np
from scipy.linalg import solve

from bridgescore.bridge.likelihood import Array, deviations


def dense_spm(path: Array, covariance: Array) -> float:
    """Of one path (T + 1, d)."""
    count = len(path) - 1
    time = np.arange(1, count)
    kernel = np.minimum.outer(time, time) * (count - np.maximum.outer(time, time)) / count
    gaps = deviations(path)[1:-1]
    scatter = gaps.T @ solve(kernel, gaps, assume_a="pos")
    return float(np.trace(np.linalg.solve(covariance, scatter)) / gaps.size)
