"""The maximum likelihood estimate of a domain's covariance."""

from collections.abc import Iterable

import numpy as np

from bridgescore.arrays import Array
from bridgescore.bridge.likelihood import steps
from bridgescore.errors import InputError


def scatter(paths: Iterable[Array]) -> tuple[Array, int]:
    """Sum of the steps' outer products, and its degrees of freedom. Shards add exactly."""
    total, degrees = np.zeros(()), 0
    for path in paths:
        moves = steps(path)
        total = total + moves.T @ moves
        degrees += len(moves) - 1
    return total, degrees


def fit_covariance(paths: Iterable[Array], *, shrinkage: float = 0.0) -> Array:
    """A positive definite (d, d) estimate from paths of shape (T + 1, d)."""
    return from_scatter(*scatter(paths), shrinkage=shrinkage)


def from_scatter(total: Array, degrees: int, *, shrinkage: float) -> Array:
    """Blended with the identity of the same trace, so that the units are of no account."""
    from sklearn.covariance import shrunk_covariance  # scoring does without

    if degrees == 0 or not np.isfinite(total).all() or np.trace(total) == 0:
        raise InputError("no covariance can be fitted: the trajectories are flat or not finite")
    covariance: Array = shrunk_covariance(total / degrees, shrinkage)
    variances = np.linalg.eigvalsh(covariance)
    if variances[0] <= 1e-14 * variances[-1]:
        raise InputError(
            f"the covariance of {degrees} steps in {len(total)} dimensions is singular: "
            "raise `shrinkage`, lower `dimension`, or add training documents"
        )
    return covariance
