"""The distilled model: the student's features -> the values that its teacher would give."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bridgescore.arrays import Array
from bridgescore.bridge.encoder import Encoder
from bridgescore.coherence.causal.features import Features
from bridgescore.coherence.causal.model import Calibrated
from bridgescore.coherence.distilled.student import Student

PREDICTED = "fluency", "order", "transition", "gain"


def predicted(head: Encoder, features: Features) -> Features:
    """The values in place of the `inputs`."""
    values = dict(zip(PREDICTED, head(features["inputs"]).T, strict=True))
    values["gain"] /= np.sqrt(features["counted"].clip(min=1))  # it is learnt as in `strengths`
    return {name: column for name, column in features.items() if column.ndim == 1} | values


@dataclass(frozen=True)
class DistilledCoherence(Calibrated):
    KIND: ClassVar[str] = "distilled-coherence"

    student: Student
    head: Mapping[str, Array]  # the tensors of a small perceptron
