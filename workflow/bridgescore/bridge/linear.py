"""The closed-form linear encoder: slow feature analysis on the bridge's steps."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import eigh

from bridgescore.arrays import Array
from bridgescore.bridge.covariance import from_scatter, scatter
from bridgescore.bridge.encoder import Checkpoint, Domains, Encoder, all_documents, scale_of, unit
from bridgescore.errors import InputError


class Moments:
    """Running sums over documents: all that the encoder and its covariance need."""

    def __init__(self, *, unit_length: bool) -> None:
        self._unit_length = unit_length
        self.documents = self._sentences = 0
        self._mean: Array = np.zeros(())
        self._within: Array = np.zeros(())  # scatter of sentences about their document's mean
        self._between: Array = np.zeros(())  # and of those means about the overall one
        self._steps: Array = np.zeros(())

    def add(self, document: Array) -> None:
        """One document's embeddings: (sentences, width)."""
        points = unit(document) if self._unit_length else np.asarray(document, dtype=np.float64)
        centre, count = points.mean(axis=0), len(points)
        shift, share = centre - self._mean, count / (self._sentences + count)
        self._within = self._within + (points - centre).T @ (points - centre)
        self._between = self._between + self._sentences * share * np.outer(shift, shift)
        self._steps = self._steps + scatter([points])[0]
        self._mean = self._mean + share * shift
        self.documents += 1
        self._sentences += count

    def solve(self, *, dimension: int, ridge: float, between: float) -> Checkpoint:
        """The directions that vary most for the size of their steps.

        They are the top solutions of C v = lambda (S + ridge I) v on standardised embeddings.
        S is the covariance of the steps. C is that within documents, blended with the share
        `between` of that over all sentences, which keeps what tells documents apart.
        """
        overall = (self._within + self._between) / self._sentences
        within = self._within / (self._sentences - self.documents)
        scale = scale_of(np.diag(overall))
        units = np.outer(scale, scale)
        loss, weight = leading(
            ((1 - between) * within + between * overall) / units,
            self._steps / self._degrees / units,
            dimension=dimension,
            ridge=ridge,
        )
        encoder = Encoder([(weight, np.zeros(dimension))], self._unit_length)
        return Checkpoint(1, loss, encoder.standardising(self._mean, scale))

    def covariance(self, encoder: Encoder, *, shrinkage: float) -> Array:
        """Of the documents' steps under an encoder from `solve`, with no second pass."""
        ((weight, _),) = encoder.layers
        return from_scatter(weight.T @ self._steps @ weight, self._degrees, shrinkage=shrinkage)

    @property
    def _degrees(self) -> int:
        return self._sentences - 2 * self.documents


def leading(large: Array, small: Array, *, dimension: int, ridge: float) -> tuple[float, Array]:
    """The top solutions of large v = lambda (small + ridge I) v, after a loss: mean -log lambda."""
    width = len(large)
    if dimension > width:
        raise InputError(f"`dimension` is {dimension}, but the embeddings have only {width}")
    ratios, directions = eigh(
        large, small + ridge * np.eye(width), subset_by_index=(width - dimension, width - 1)
    )
    weight = directions[:, ::-1]
    # An eigenvector's sign is arbitrary; fix it so that every machine saves the same weights.
    weight = weight * np.sign(weight[np.abs(weight).argmax(axis=0), np.arange(dimension)])
    return -float(np.log(ratios.clip(min=1e-300)).mean()), weight


def fit(
    domains: Domains,
    seed: int,
    *,
    dimension: int,
    ridge: float,
    between: float = 0.0,
    unit_length: bool = False,
    known: dict[bool, Moments] | None = None,
) -> Iterator[Checkpoint]:
    """Nothing is random, so `seed` goes unused. Calls that share `known` sum only once."""
    known = {} if known is None else known
    if unit_length not in known:
        known[unit_length] = Moments(unit_length=unit_length)
        for document in all_documents(domains):
            known[unit_length].add(document)
    yield known[unit_length].solve(dimension=dimension, ridge=ridge, between=between)
