"""Calibrate the parts and their mix on undamaged texts that the probes have not seen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bridgescore.arrays import Array
from bridgescore.coherence.calibration import LengthCalibration, fit
from bridgescore.coherence.causal.features import Features
from bridgescore.coherence.causal.model import (
    Calibration,
    Mixing,
    Summary,
    standardised,
    strengths,
    summary,
)
from bridgescore.coherence.interface import PARTS
from bridgescore.evaluation.rewrites import START
from bridgescore.evaluation.shuffles import ORIGINAL

# Short texts may all be wholly new, and one repeated phrase must not then count without bound.
_LEAST_VARIANCE = 0.01**2


class Probed(NamedTuple):
    domain: str
    passage: int
    perturbation: str
    values: Features


def summaries(documents: Sequence[Features]) -> Summary:
    return Summary(*np.array(list(map(summary, documents))).T)


class Originals:
    """The originals and their starts, with the standard scores of their parts."""

    def __init__(self, probed: Sequence[Probed]) -> None:
        originals = [item for item in probed if item.perturbation in (ORIGINAL, START)]
        self._documents = [item.values for item in originals]
        self._domains = np.unique([item.domain for item in originals], return_inverse=True)[1]
        summarised = summaries(self._documents)
        self._words = summarised.words
        self.parts = {name: self._scale(getattr(summarised, name)[:, None]) for name in PARTS}
        self._standard = standardised(summarised, self.parts)

    def total(self, mixing: Mixing) -> LengthCalibration:
        return self._scale(mixing(self._standard)[:, None])

    def calibration(self, mixing: Mixing) -> Calibration:
        transition = self._scale(list(map(strengths, self._documents)))
        return Calibration(**self.parts, transition=transition, total=self.total(mixing))

    def _scale(self, values: Sequence[Array] | Array) -> LengthCalibration:
        """From the half of the domains in which the value is lower.

        Good fiction is more loosely knit than a good abstract. Against all domains at once, a
        threshold would drop several times its share of the looser ones.
        """
        totals = np.bincount(self._domains, [value.mean() for value in values])
        ranked = np.argsort(totals / np.bincount(self._domains), kind="stable")
        rows = np.flatnonzero(np.isin(self._domains, ranked[: -(-len(ranked) // 2)])).tolist()
        return fit([values[row] for row in rows], self._words[rows].tolist(), _LEAST_VARIANCE)
