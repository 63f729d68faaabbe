"""A method that is fitted on in-distribution states, and its scores. Higher is further out.

States have the shape (samples, layers, hidden).
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np

from bridgescore.arrays import Array
from bridgescore.bridge.likelihood import steps
from bridgescore.ood.gaussians import Gaussians
from bridgescore.registry.ood_methods import METHODS

_PARTS = [field.name for field in fields(Gaussians)]
# The layers that a measure reads, if not all. The authors' run from 1 to the seventh from the last.
_LAYERS = {"last": slice(-1, None), "authors": slice(1, -6)}


@dataclass(frozen=True)
class Fitted:
    name: str
    gaussians: Gaussians
    scale: Gaussians | None = None  # the bridge's: it puts every layer in the same units

    @classmethod
    def fit(cls, name: str, states: Array, shrinkage: float | None = None) -> "Fitted":
        method = METHODS[name]
        if method.measure == "bridge":
            scale = Gaussians.diagonal(states)
            return cls(name, Gaussians.full(_pooled_steps(scale, states), shrinkage), scale)
        layers = states[:, _LAYERS.get(method.measure, slice(None))]
        gaussians = Gaussians.full(layers, shrinkage) if method.full else Gaussians.diagonal(layers)
        return cls(name, gaussians.differenced(method.order))

    def distances(self, states: Array) -> Array:
        """The squared Mahalanobis distance at each layer, or for each step of the bridge."""
        method, values = METHODS[self.name], np.asarray(states, dtype=np.float64)
        if self.scale is not None:
            pooled = self.gaussians.distances(_pooled_steps(self.scale, values))
            return pooled.reshape(len(values), values.shape[1] - 1)
        layers = values[:, _LAYERS.get(method.measure, slice(None))]
        if method.measure == "authors":  # the norm of the squared z-scores, in place of their sum
            norms: Array = np.linalg.norm(np.square(self.gaussians.standardised(layers)), axis=2)
            return norms
        return self.gaussians.distances(np.diff(layers, method.order, axis=1))

    def scores(self, states: Array) -> Array:
        terms, measure = self.distances(states), METHODS[self.name].measure
        if measure in ("volatility", "authors"):
            terms = np.abs(np.diff(terms, axis=1))
        hidden = states.shape[2] if measure in ("bridge", "mean") else 1
        result: Array = terms.mean(axis=1) / hidden
        return result

    def tensors(self) -> dict[str, Array]:
        return {
            f"{self.name}/{role}/{part}": getattr(fitted, part)
            for role, fitted in (("gaussians", self.gaussians), ("scale", self.scale))
            for part in _PARTS
            if fitted is not None
        }

    @classmethod
    def restored(cls, name: str, tensors: Mapping[str, Array]) -> "Fitted":
        roles = ["gaussians", "scale"] if METHODS[name].measure == "bridge" else ["gaussians"]
        parts = ([tensors[f"{name}/{role}/{part}"] for part in _PARTS] for role in roles)
        return cls(name, *(Gaussians(*arrays) for arrays in parts))


def _pooled_steps(scale: Gaussians, states: Array) -> Array:
    """Every step as a sample of one layer, since a bridge's steps share a covariance."""
    return steps(scale.standardised(states)).reshape(-1, 1, states.shape[2])
