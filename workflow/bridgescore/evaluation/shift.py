"""How well a score tells shifted questions from in-distribution ones. Higher is further out.

Each statistic is in percent, and has a value for each row of its samples' weights.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridgescore.arrays import Array
from bridgescore.evaluation import thresholds
from bridgescore.evaluation.accuracy import mixed


@dataclass(frozen=True)
class Sample:
    scores: Array  # (questions,)
    weights: Array  # (weightings, questions)

    @classmethod
    def plain(cls, scores: Array) -> "Sample":
        return cls(scores, np.ones((1, len(scores))))

    def share(self, chosen: NDArray[Any]) -> Array:
        """Of the questions that `chosen` marks: the same in every weighting, or a row for each."""
        result: Array = 100 * (self.weights * chosen).sum(axis=1) / self.weights.sum(axis=1)
        return result

    def above(self, thresholds: Array) -> Array:
        """The share above each weighting's own threshold."""
        return self.share(self.scores > thresholds[:, None])


def auroc(inside: Sample, outside: Sample) -> Array:
    owner = len(inside.scores) + np.arange(len(outside.scores))
    pairs = mixed(inside.scores, outside.scores, owner)
    return pairs.accuracy(np.hstack([inside.weights, outside.weights]))


def fpr95(inside: Sample, outside: Sample) -> Array:
    """The shifted questions that pass the lowest threshold which 95% of the others pass."""
    ranks = 0.95 * inside.weights.sum(axis=1)
    return 100 - outside.above(thresholds.ranked(inside.scores, inside.weights, ranks))


def balanced_accuracy(thresholds: Array, inside: Sample, outside: Sample) -> Array:
    return (100 - inside.above(thresholds) + outside.above(thresholds)) / 2


def robustness(thresholds: Array, inside: Sample, outside: Sample) -> Array:
    """The standard deviation of `balanced_accuracy` over all of the thresholds."""
    distinct, counts = np.unique(thresholds, return_counts=True)
    alarmed, caught = (
        100
        * sample.weights
        @ (sample.scores[:, None] > distinct)
        / sample.weights.sum(axis=1)[:, None]
        for sample in (inside, outside)
    )
    accuracy, shares = (100 - alarmed + caught) / 2, counts / counts.sum()
    result: Array = np.sqrt(np.square(accuracy - (accuracy @ shares)[:, None]) @ shares)
    return result
