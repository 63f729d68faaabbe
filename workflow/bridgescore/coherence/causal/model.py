"""The fitted model: features -> a value for each sentence -> four parts -> `coherence`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
import scipy  # its parts are imported on use, so a score does not wait for them

from bridgescore.arrays import Array, normal_cdf
from bridgescore.coherence.calibration import LengthCalibration
from bridgescore.coherence.causal.features import Features
from bridgescore.coherence.interface import PARTS
from bridgescore.coherence.stored import Stored

_PROBE_WEIGHT = 3  # at which the probe and the gain vary about as much among undamaged texts
_UNREADABLE = -2  # the standard score of fluency at which good connection counts half
_USUAL_REPETITION = -1  # the standard score of novelty down to which a text is hardly faulted


class Summary(NamedTuple):
    """Of a document; or of many, with an array in each field."""

    words: Any
    fluency: Any
    connection: Any
    order: Any
    novelty: Any


@dataclass(frozen=True)
class Probes:
    """Each is linear: a weight for each column of some features, and a `bias`."""

    fluency: Mapping[str, Array]
    order: Mapping[str, Array]
    transition: Mapping[str, Array]

    def __call__(self, features: Features) -> Features:
        """A value from each probe in place of the states, which are large."""
        values = {name: applied(probe, features) for name, probe in vars(self).items()}
        return {
            name: column.astype(float) for name, column in features.items() if column.ndim == 1
        } | values


def applied(probe: Mapping[str, Array], features: Features) -> Array:
    total = np.full(len(features["tokens"]), probe["bias"][0], float)
    for name in sorted(probe.keys() - {"bias"}):
        total += features[name].reshape(len(total), -1) @ probe[name]
    return total


def strengths(values: Features) -> Array:
    """Of each transition: what its context does for a sentence, and whether the probe agrees."""
    probed = values["transition"]
    # A long sentence is mostly its own context, so its gain for each token is less.
    gains = values["gain"] * np.sqrt(values["counted"])
    result: Array = gains + _PROBE_WEIGHT * _unless_repeated(probed, values)
    return result[1:]


def summary(values: Features) -> Summary:
    """From a document's values for each sentence."""
    tokens, new = values["tokens"], 1 - values["repeated"]
    return Summary(
        values["words"].sum(),
        np.average(values["fluency"], weights=tokens * (new + 1e-3)),
        strengths(values).mean(),
        _unless_repeated(values["order"], values)[1:].mean(),
        np.average(np.minimum(values["counted"] / tokens, new), weights=tokens),
    )


def _unless_repeated(merits: Array, values: Features) -> Array:
    return np.minimum(merits, merits * (1 - values["repeated"]))


@dataclass(frozen=True)
class Mixing:
    """The only numbers that are fitted to ratings."""

    fluency: float
    connection: float
    novelty: float
    words: float  # the length at which `order` has half of its full weight

    def __call__(self, standard: Summary) -> Array:
        """From standard scores. Order takes length to show, and connection stands in till then.

        Poor fluency or novelty pulls a text down, and an excess hardly lifts it: else polished
        sentences would make up for any order. Good connection counts only if the sentences
        read, since a heap of keywords gains the most from its context.
        """
        share = 1 / (1 + np.square(self.words / standard.words))
        readable = normal_cdf(standard.fluency - _UNREADABLE)
        connection = np.minimum(standard.connection, readable * standard.connection)
        result: Array = (
            share * standard.order
            + (1 - share) * self.connection * connection
            - self.fluency * np.logaddexp(0, -standard.fluency)
            - self.novelty * np.logaddexp(0, _USUAL_REPETITION - standard.novelty)
        )
        return result


@dataclass(frozen=True)
class Calibration:
    """Each turns a value into a standard score among undamaged texts of as many words."""

    fluency: LengthCalibration
    connection: LengthCalibration
    order: LengthCalibration
    novelty: LengthCalibration
    transition: LengthCalibration
    total: LengthCalibration


def standardised(document: Summary, scales: Mapping[str, LengthCalibration]) -> Summary:
    scores = {name: scales[name](getattr(document, name), document.words) for name in PARTS}
    return document._replace(**scores)


@dataclass(frozen=True)
class Calibrated(Stored):
    """From the values of a document's sentences to its score."""

    mixing: Mixing
    calibration: Calibration

    def __call__(self, document: Summary) -> dict[str, Array]:
        """`coherence`, its four parts, and `raw`."""
        standard = standardised(document, vars(self.calibration))
        raw = self.calibration.total(self.mixing(standard), document.words)
        parts = {name: normal_cdf(getattr(standard, name)) for name in PARTS}
        return {"coherence": normal_cdf(raw), **parts, "novelty": document.novelty, "raw": raw}

    def surprises(self, values: Features) -> Array:
        """For each transition, -log of the share of those in undamaged texts that are weaker."""
        standard = self.calibration.transition(strengths(values), values["words"].sum())
        return -scipy.special.log_ndtr(standard)


@dataclass(frozen=True)
class CausalCoherence(Calibrated):
    KIND: ClassVar[str] = "causal-coherence"

    probes: Probes
