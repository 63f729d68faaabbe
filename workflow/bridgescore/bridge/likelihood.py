"""The likelihood of a trajectory under a Brownian bridge, in O(T).

A path has shape (..., T + 1, d): one point a sentence, with any leading batch axes.
"""

import numpy as np

from bridgescore.arrays import MIN_SENTENCES, Array


def steps(path: Array) -> Array:
    """Steps with the drift removed: (..., T + 1, d) -> (..., T, d)."""
    if path.shape[-2] < MIN_SENTENCES:
        raise ValueError(f"a bridge needs {MIN_SENTENCES} points, and got {path.shape[-2]}")
    # The inverse of the time covariance is tridiagonal, so these hold the whole likelihood.
    moves = np.diff(np.asarray(path, dtype=np.float64), axis=-2)
    result: Array = moves - moves.mean(axis=-2, keepdims=True)
    return result


def deviations(path: Array) -> Array:
    """Each point less the straight line between the ends: (..., T + 1, d) -> the same."""
    points = np.asarray(path, dtype=np.float64)
    share = np.linspace(0, 1, points.shape[-2])[:, None]
    return points - (1 - share) * points[..., :1, :] - share * points[..., -1:, :]


def window_deviations(path: Array, window: int) -> tuple[Array, float]:
    """Each point less the middle of the two that lie `window` away, and the time variance of that.

    A path that is too short for the window gets the widest that it holds.
    """
    points = np.asarray(path, dtype=np.float64)
    reach = min(window, (points.shape[-2] - 1) // 2)
    middles = (points[..., : -2 * reach, :] + points[..., 2 * reach :, :]) / 2
    return points[..., reach:-reach, :] - middles, reach / 2


def whiten(vectors: Array, covariance: Array) -> Array:
    """Coordinates in which `covariance` is the identity: (..., d) -> (..., d)."""
    flat = vectors.reshape(-1, vectors.shape[-1])
    factor = np.linalg.cholesky(np.asarray(covariance, dtype=np.float64))
    solved: Array = flat @ np.linalg.inv(factor).T
    return solved.reshape(vectors.shape)


def step_shares(path: Array, covariance: Array) -> Array:
    """What each step adds to SPM: (..., T + 1, d) -> (..., T)."""
    white = whiten(steps(path), covariance)
    count, dimension = white.shape[-2:]
    result: Array = np.square(white).sum(axis=-1) / ((count - 1) * dimension)
    return result


def spm(path: Array, covariance: Array) -> Array:
    """The stochastic process metric: near 1 under the model, and lower is more coherent."""
    result: Array = step_shares(path, covariance).sum(axis=-1)
    return result


def shuffled_spm(path: Array, covariance: Array) -> Array:
    """The mean SPM over every order of the points. It follows from their spread alone."""
    spread = whiten(np.asarray(path, dtype=np.float64), covariance).var(axis=-2, ddof=1)
    result: Array = 2 * spread.mean(axis=-1) * path.shape[-2] / (path.shape[-2] - 1)
    return result


def window_spm(path: Array, covariance: Array, window: int) -> Array:
    """The mean SPM of the bridges through the points j, j + window and j + 2 window."""
    gaps, variance = window_deviations(path, window)
    result: Array = np.square(whiten(gaps, covariance)).mean(axis=(-2, -1)) / variance
    return result


def log_likelihood(path: Array, covariance: Array) -> Array:
    """Log density of the inner points, given the two ends."""
    count, dimension = path.shape[-2] - 1, path.shape[-1]
    degrees = (count - 1) * dimension
    result: Array = -0.5 * (
        degrees * np.log(2 * np.pi)
        + (count - 1) * np.linalg.slogdet(covariance).logabsdet
        - dimension * np.log(count)  # the time covariance has determinant 1 / T
        + degrees * spm(path, covariance)
    )
    return result
