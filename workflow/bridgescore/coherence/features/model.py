"""The fitted `coherence`, and how it scores a document's orders."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import log_ndtr, ndtr, softmax

from bridgescore.arrays import MIN_SENTENCES, Array
from bridgescore.coherence.calibration import Scale
from bridgescore.coherence.document import Integers, Passage
from bridgescore.coherence.features.statistics import Habits
from bridgescore.coherence.features.transitions import cues
from bridgescore.coherence.novelty import freshness
from bridgescore.coherence.stored import Stored

_REPEATS = 10  # standard scores lost for each unit of log(sentences / distinct sentences)
_UNLIKELY = 0.01  # the share that a kind must pass to have a say


@dataclass(frozen=True)
class Network:
    """A step's cues -> its link: higher is more like a step of a sound text."""

    centre: Array
    direct: Array
    hidden: Array
    bias: Array
    output: Array

    def __call__(self, found: Array) -> Array:
        inputs = found.astype(np.float64) - self.centre
        result: Array = (
            inputs @ self.direct + np.tanh(inputs @ self.hidden + self.bias) @ self.output
        )
        return result


@dataclass(frozen=True)
class Kind:
    """A kind of text: one corpus of those that were fitted on."""

    habits: Habits
    sign: Array  # its log odds are this times a document's mean embedding, with a 1 appended
    step: Scale  # of a link
    order: Scale  # of a document's mean link
    freshness: Scale
    total: Scale


def combined(order: Array, fresh: Array, share: float, weight: float) -> Array:
    """From two standard scores, and the share of sentences that are no repeats.

    Stale text is punished, and text that is fresher than usual gains nothing.
    """
    result: Array = order + weight * np.minimum(fresh, 0) + _REPEATS * np.log(share)
    return result


@dataclass(frozen=True)
class Coherence(Stored):
    KIND: ClassVar[str] = "coherence"

    kinds: Mapping[str, Kind]
    network: Network
    weight: float  # of freshness

    def __call__(self, passage: Passage, orders: Integers) -> Array:
        """For each order, the share of sound documents of this kind and length that score lower."""
        distinct, orders = passage.distinct(orders)
        length, standard = len(distinct), np.zeros(len(orders))
        if length < MIN_SENTENCES:
            return standard
        fresh = freshness(distinct, orders)
        for share, kind in self._shares(distinct):
            links = self.network(cues(distinct, kind.habits, orders))
            parts = kind.order(links.mean(axis=1), length), kind.freshness(fresh, length)
            standard += share * kind.total(
                combined(*parts, length / len(passage), self.weight), length
            )
        result: Array = ndtr(standard)
        return result

    def surprises(self, passage: Passage) -> Array:
        """For each step, -log of the share of sound documents' steps that have a weaker link."""
        order, length = np.arange(len(passage))[None], len(passage)
        standard = np.zeros(length - 1)
        for share, kind in self._shares(passage):
            standard += share * kind.step(
                self.network(cues(passage, kind.habits, order))[0], length
            )
        result: Array = -log_ndtr(standard)
        return result

    def freshness(self, passage: Passage) -> float:
        """As a standard score among sound documents of its kind and length."""
        fresh = freshness(passage, np.arange(len(passage))[None])
        shares = self._shares(passage)
        return float(sum(share * kind.freshness(fresh, len(passage))[0] for share, kind in shares))

    @property
    def longest(self) -> int:
        """The greatest length that is calibrated."""
        return round(max(float(kind.order.lengths[-1]) for kind in self.kinds.values()))

    def _shares(self, passage: Passage) -> Iterator[tuple[float, Kind]]:
        """The kinds that it is like. Its order has no say in them."""
        mean = np.append(passage.vectors.mean(axis=0, dtype=np.float64), 1)
        odds = softmax([kind.sign @ mean for kind in self.kinds.values()])
        shares = (odds - _UNLIKELY * odds.max()).clip(min=0)
        pairs = zip((shares / shares.sum()).tolist(), self.kinds.values(), strict=True)
        return ((share, kind) for share, kind in pairs if share)


def score(
    orders: Integers, coherence: Coherence, sentences: Iterable[str], embeddings: Array
) -> dict[str, Array]:
    """As a method of the pipeline."""
    return {"coherence": coherence(Passage.of(embeddings, list(sentences)), orders)}
