"""The fitted `coherence`, and how it scores a document's orders."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
import scipy  # its parts are imported on use, so a score does not wait for them

from bridgescore.arrays import MIN_SENTENCES, Array
from bridgescore.coherence.calibration import LengthCalibration
from bridgescore.coherence.document import EmbeddedDocument, Integers
from bridgescore.coherence.features.statistics import DomainStatistics
from bridgescore.coherence.features.transitions import features
from bridgescore.coherence.novelty import lexical_novelty
from bridgescore.coherence.stored import Stored

_REPEATS = 10  # standard scores lost for each unit of log(sentences / distinct sentences)
_UNLIKELY = 0.01  # the share that a domain must pass to have a say


@dataclass(frozen=True)
class Network:
    """A step's features -> its transition score, which is high in undamaged text."""

    centre: Array
    direct: Array
    hidden: Array
    bias: Array
    output: Array

    def __call__(self, values: Array) -> Array:
        inputs = values.astype(np.float64) - self.centre
        return inputs @ self.direct + np.tanh(inputs @ self.hidden + self.bias) @ self.output


@dataclass(frozen=True)
class Domain:
    """One corpus of those that were fitted on."""

    statistics: DomainStatistics = field(metadata={"key": "habits"})
    # Its log odds are this times a document's mean embedding, with a 1 appended.
    discriminant: Array = field(metadata={"key": "sign"})
    step: LengthCalibration  # of a transition score
    order: LengthCalibration  # of a document's mean transition score
    lexical_novelty: LengthCalibration = field(metadata={"key": "freshness"})
    total: LengthCalibration


def combined(order: Array, novelty: Array, share: float, weight: float) -> Array:
    """From two standard scores, and the share of sentences that are no repeats.

    Repetitive text is punished, and text that is more novel than usual gains nothing.
    """
    result: Array = order + weight * np.minimum(novelty, 0) + _REPEATS * np.log(share)
    return result


@dataclass(frozen=True)
class Coherence(Stored):
    KIND: ClassVar[str] = "coherence"

    domains: Mapping[str, Domain] = field(metadata={"key": "kinds"})
    network: Network
    weight: float  # of lexical novelty

    def __call__(self, document: EmbeddedDocument, orders: Integers) -> Array:
        """For each order, the share of originals of this domain and length that score lower."""
        distinct, orders = document.distinct(orders)
        length, standard = len(distinct), np.zeros(len(orders))
        if length < MIN_SENTENCES:
            return standard
        novelty = lexical_novelty(distinct, orders)
        for share, domain in self._shares(distinct):
            scores = self.network(features(distinct, domain.statistics, orders))
            parts = (
                domain.order(scores.mean(axis=1), length),
                domain.lexical_novelty(novelty, length),
            )
            standard += share * domain.total(
                combined(*parts, length / len(document), self.weight), length
            )
        return scipy.special.ndtr(standard)

    def surprises(self, document: EmbeddedDocument) -> Array:
        """For each step, -log of the share of the originals' steps that have a lower score."""
        order, length = np.arange(len(document))[None], len(document)
        standard = np.zeros(length - 1)
        for share, domain in self._shares(document):
            standard += share * domain.step(
                self.network(features(document, domain.statistics, order))[0], length
            )
        return -scipy.special.log_ndtr(standard)

    def lexical_novelty(self, document: EmbeddedDocument) -> float:
        """As a standard score among undamaged documents of its domain and length."""
        novelty = lexical_novelty(document, np.arange(len(document))[None])
        shares = self._shares(document)
        return float(
            sum(
                share * domain.lexical_novelty(novelty, len(document))[0]
                for share, domain in shares
            )
        )

    @property
    def longest(self) -> int:
        """The greatest length that is calibrated."""
        return round(max(float(domain.order.lengths[-1]) for domain in self.domains.values()))

    def _shares(self, document: EmbeddedDocument) -> Iterator[tuple[float, Domain]]:
        """The domains that it is like. Its order has no say in them."""
        mean = np.append(document.vectors.mean(axis=0, dtype=np.float64), 1)
        odds = scipy.special.softmax(
            [domain.discriminant @ mean for domain in self.domains.values()]
        )
        shares = (odds - _UNLIKELY * odds.max()).clip(min=0)
        pairs = zip((shares / shares.sum()).tolist(), self.domains.values(), strict=True)
        return ((share, domain) for share, domain in pairs if share)


def score(
    orders: Integers, coherence: Coherence, sentences: Iterable[str], embeddings: Array
) -> dict[str, Array]:
    """As a method of the pipeline."""
    return {"coherence": coherence(EmbeddedDocument.of(embeddings, list(sentences)), orders)}
