"""A Gaussian for each layer, and the Mahalanobis distances from them.

States have the shape (samples, layers, hidden).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from bridgescore.arrays import Array

_VARIANCE_FLOOR = 1e-6  # of a layer's mean variance
_ROUNDING_FLOOR = 1e-8  # of its mean square: in a layer that never varies, rounding is no distance
_LEAST_SHRINKAGE = 1e-3


@dataclass(frozen=True)
class Gaussians:
    """Layer l has the covariance factors[l].T @ factors[l] + diag(diagonals[l]).

    The rank is 0 for a diagonal covariance, and never above the number of samples, so a large
    model's (hidden, hidden) matrices need not be held.
    """

    means: Array  # (layers, hidden)
    factors: Array  # (layers, rank, hidden)
    diagonals: Array  # (layers, hidden)

    @classmethod
    def diagonal(cls, states: Array) -> "Gaussians":
        values = np.asarray(states, dtype=np.float64)
        variances = values.var(axis=0)
        floors = np.maximum(
            _VARIANCE_FLOOR * variances.mean(axis=1),
            _ROUNDING_FLOOR * np.square(values).mean(axis=(0, 2)),
        )
        variances = np.maximum(variances, np.where(floors > 0, floors, 1)[:, None])
        return cls(values.mean(axis=0), np.empty((len(floors), 0, values.shape[2])), variances)

    @classmethod
    def full(cls, states: Array, shrinkage: float | None = None) -> "Gaussians":
        """Shrunk towards its own diagonal: by default, as far as Ledoit and Wolf's rule says."""
        plain = cls.diagonal(states)
        factors, shares = [], []
        for layer, (mean, variances) in enumerate(zip(plain.means, plain.diagonals, strict=True)):
            centred = states[:, layer] - mean
            share = _ledoit_wolf(centred / np.sqrt(variances)) if shrinkage is None else shrinkage
            rows = centred if len(centred) <= len(mean) else np.linalg.qr(centred, mode="r")
            factors.append(rows * np.sqrt((1 - share) / len(centred)))
            shares.append(share)
        return cls(plain.means, np.stack(factors), np.array(shares)[:, None] * plain.diagonals)

    def differenced(self, order: int) -> "Gaussians":
        """DiSmo's, for the differences of this order. Its weights C(k, i) are not squared."""
        count = len(self.means) - order
        parts = [(comb(order, i), slice(i, i + count)) for i in range(order + 1)]
        return Gaussians(
            np.diff(self.means, order, axis=0),
            np.concatenate(
                [np.sqrt(weight) * self.factors[layers] for weight, layers in parts], axis=1
            ),
            np.sum([weight * self.diagonals[layers] for weight, layers in parts], axis=0),
        )

    def standardised(self, states: Array) -> Array:
        return (states - self.means) / np.sqrt(self.diagonals)

    def distances(self, states: Array) -> Array:
        """Squared Mahalanobis distances: (samples, layers)."""
        scaled = self.standardised(states)
        return np.stack([form(scaled[:, at]) for at, form in enumerate(self._forms)], axis=1)

    @cached_property
    def _forms(self) -> list[Callable[[Array], Array]]:
        return list(map(_inverse_form, self.factors / np.sqrt(self.diagonals)[:, None]))

    def __getstate__(self) -> dict[str, object]:
        return {key: value for key, value in vars(self).items() if key != "_forms"}


def _inverse_form(factor: Array) -> Callable[[Array], Array]:
    """z -> z (I + factor.T @ factor)^-1 z.T for each row z, through the smaller side."""
    rank, hidden = factor.shape
    if not rank:
        return _squares
    if rank > hidden:
        lower = cholesky(np.eye(hidden) + factor.T @ factor, lower=True)
        return lambda rows: _squares(solve_triangular(lower, rows.T, lower=True).T)
    lower = cholesky(np.eye(rank) + factor @ factor.T, lower=True)
    explained = solve_triangular(lower, factor, lower=True).T  # Woodbury's identity
    return lambda rows: np.maximum(_squares(rows) - _squares(rows @ explained), 0)


def _squares(rows: Array) -> Array:
    result: Array = np.square(rows).sum(axis=1)
    return result


def _ledoit_wolf(standard: Array) -> float:
    """The sampling variance of the correlations, as a share of their sum of squares."""
    count, hidden = standard.shape
    squares = np.square(standard)
    gram = standard @ standard.T if count < hidden else standard.T @ standard
    signal = np.square(gram / count).sum() - np.square(squares.mean(axis=0)).sum()
    products = (np.square(squares.sum(axis=1)).sum() - np.square(squares).sum()) / count
    if signal <= 0:
        return 1.0
    return float(np.clip((products - signal) / count / signal, _LEAST_SHRINKAGE, 1))
