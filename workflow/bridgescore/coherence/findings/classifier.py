"""The fitted classifier: a document's readings -> how likely each fault is at each sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import scipy  # its parts are imported on use, so a score does not wait for them

from bridgescore.arrays import Array
from bridgescore.coherence.causal.features import Features
from bridgescore.coherence.findings import features, similarity
from bridgescore.coherence.interface import Judgement
from bridgescore.coherence.stored import Stored

CLASSES = "off-topic", "out-of-order", "garbled"  # the outputs after the first, which is no fault
_TAIL = 0.7  # surprise for each unit of log-odds, beyond what calibration has seen


@dataclass(frozen=True)
class Linear:
    weight: Array
    bias: Array

    def __call__(self, rows: Array) -> Array:
        result: Array = rows @ self.weight + self.bias
        return result


@dataclass(frozen=True)
class Perceptron:
    hidden: Linear
    output: Linear

    def __call__(self, rows: Array) -> Array:
        """The log-odds of each of `CLASSES` against no fault."""
        logits = scipy.special.log_softmax(self.output(self.hidden(rows).clip(min=0)), axis=1)
        result: Array = logits[:, 1:] - logits[:, :1]
        return result


@dataclass(frozen=True)
class Classifier(Stored):
    KIND: ClassVar[str] = "findings"

    probes: Mapping[str, Linear]  # for the `embedding`, and for each of `features.STATES`
    perceptron: Perceptron
    log_odds: Array  # of a fault, at some quantiles of sound text
    surprises: Array  # at each of those

    def __call__(
        self, windows: Sequence[Features], sentences: Sequence[str], opens_section: Sequence[bool]
    ) -> Judgement:
        """From a document's `probed` windows. A section may open on any subject."""
        values = features.joined(windows)
        similarities = bands(values, sentences)
        log_odds = self.perceptron(features.inputs(values, similarities, opens_section))
        log_odds[np.array(opens_section), : CLASSES.index("garbled")] = -np.inf
        kinds = [CLASSES[likeliest] for likeliest in log_odds.argmax(axis=1)]
        return Judgement(self._surprises(log_odds), kinds, np.sum(similarities, axis=0))

    def _surprises(self, log_odds: Array) -> Array:
        """-log of the share of sentences in sound text that are more likely to have a fault."""
        total = scipy.special.logsumexp(log_odds, axis=1)
        beyond = total - total.clip(self.log_odds[0], self.log_odds[-1])
        within = np.interp(total, self.log_odds, self.surprises)
        result: Array = within * np.exp(beyond.clip(max=0)) + _TAIL * beyond.clip(min=0)
        return result


def probed(probes: Mapping[str, Linear], values: Features) -> Features:
    """With the probes' outputs in place of the states, which are large."""
    return values | {name: probe(values[name]) for name, probe in probes.items()}


def bands(values: Features, sentences: Sequence[str]) -> list[Array]:
    return [similarity.of_vectors(values["embedding"]), similarity.of_words(sentences)]
