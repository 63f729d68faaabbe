"""Out-of-distribution baselines that read no hidden state. Higher is further out."""

from collections.abc import Sequence

import numpy as np

from bridgescore.arrays import Array
from bridgescore.corpus.datasets.questions import likeness


def msp(log_probabilities: Sequence[float]) -> float:
    """One less the maximum softmax probability, in the mean over a greedy answer's tokens."""
    return float(-np.expm1(log_probabilities).mean())


def perplexity(log_probabilities: Sequence[float]) -> float:
    return float(np.exp(-np.mean(log_probabilities)))


def word_overlap(questions: Sequence[str], training: Sequence[str]) -> Array:
    """One less the likeness to the nearest training question: it needs no model at all."""
    result: Array = 1 - likeness(questions, training).max(axis=1)
    return result
