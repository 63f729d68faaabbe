"""The fitted model: features -> a value for each sentence -> four parts -> `coherence`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy.special import log_ndtr, ndtr

from bridgescore.bridge.likelihood import Array
from bridgescore.coherence.causal.features import Features
from bridgescore.coherence.scale import Scale
from bridgescore.coherence.stored import Stored

_USUAL_WORDS = 200  # the length at which `order` has weight 1
_CALIBRATED = ("fluency", "connection", "order")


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
        return {name: own.astype(float) for name, own in features.items() if own.ndim == 1} | values


def applied(probe: Mapping[str, Array], features: Features) -> Array:
    total = np.full(len(features["tokens"]), probe["bias"][0], float)
    for name in sorted(probe.keys() - {"bias"}):
        total += features[name].reshape(len(total), -1) @ probe[name]
    return total


def summary(values: Features) -> Summary:
    """From a document's values for each sentence. What is repeated counts for nothing."""
    new, counted = 1 - values["repeated"], values["counted"][1:]
    order = values["order"][1:]
    return Summary(
        values["words"].sum(),
        np.average(values["fluency"], weights=values["tokens"] * (new + 1e-3)),
        values["gain"][1:] @ counted / max(counted.sum(), 1),
        np.minimum(order, order * new[1:]).mean(),
        np.average(new, weights=values["words"]),
    )


@dataclass(frozen=True)
class Mixing:
    """The only numbers that ratings help to choose."""

    weights: Array  # of fluency, connection and repetition
    knees: Array  # the standard score below which fluency and connection count in full
    growth: Array  # the power of the length by which `order` counts

    def __call__(self, standard: Summary) -> Array:
        """From standard scores, and `novelty` as it is.

        A fault of fluency or connection pulls a text down, and an excess hardly lifts it: else
        plain wording on one subject would make up for any order. Order takes length to show.
        """
        share = np.minimum(standard.words / _USUAL_WORDS, 2)
        faults = [
            np.logaddexp(0, 2 * (self.knees[0] - standard.fluency)) / 2,
            np.logaddexp(0, 2 * (self.knees[1] - standard.connection)) / 2,
            10 * (1 - standard.novelty),
        ]
        result: Array = standard.order * share ** self.growth[0] - self.weights @ np.array(faults)
        return result


@dataclass(frozen=True)
class Calibration:
    """Each turns a value into a standard score among sound texts of as many words."""

    fluency: Scale
    connection: Scale
    order: Scale
    transition: Scale
    total: Scale


def standardised(found: Summary, scales: Mapping[str, Scale]) -> Summary:
    scores = {name: scales[name](getattr(found, name), found.words) for name in _CALIBRATED}
    return found._replace(**scores)


@dataclass(frozen=True)
class CausalCoherence(Stored):
    KIND: ClassVar[str] = "causal-coherence"

    probes: Probes
    mixing: Mixing
    calibration: Calibration

    def __call__(self, found: Summary) -> dict[str, Array]:
        """`coherence`, its four parts, and `raw`."""
        standard = standardised(found, vars(self.calibration))
        raw = self.calibration.total(self.mixing(standard), found.words)
        parts = {name: ndtr(getattr(standard, name)) for name in _CALIBRATED}
        return {"coherence": ndtr(raw), **parts, "novelty": found.novelty, "raw": raw}

    def surprises(self, values: Features) -> Array:
        """For each transition, -log of the share of sound texts' transitions that are weaker."""
        standard = self.calibration.transition(values["transition"][1:], values["words"].sum())
        result: Array = -log_ndtr(standard)
        return result
