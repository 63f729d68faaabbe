"""Calibrate the parts and their mix on sound texts that the probes have not seen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bridgescore.bridge.likelihood import Array
from bridgescore.coherence import scale
from bridgescore.coherence.causal.examples import START
from bridgescore.coherence.causal.features import Features
from bridgescore.coherence.causal.model import Calibration, Mixing, Summary, standardised, summary
from bridgescore.evaluation.shuffles import ORIGINAL


class Probed(NamedTuple):
    domain: str
    passage: int
    perturbation: str
    values: Features


def summaries(documents: Sequence[Features]) -> Summary:
    return Summary(*np.array(list(map(summary, documents))).T)


def part_scales(probed: Sequence[Probed]) -> dict[str, scale.Scale]:
    sound = _sound(probed)
    found = summaries([own.values for own in sound])
    names = "fluency", "connection", "order"
    return {name: _scale(sound, getattr(found, name)[:, None]) for name in names}


def calibration(probed: Sequence[Probed], mixing: Mixing) -> Calibration:
    sound, parts = _sound(probed), part_scales(probed)
    totals = mixing(standardised(summaries([own.values for own in sound]), parts))
    transitions = [own.values["transition"][1:] for own in sound]
    return Calibration(
        **parts, transition=_scale(sound, transitions), total=_scale(sound, totals[:, None])
    )


def _sound(probed: Sequence[Probed]) -> list[Probed]:
    return [own for own in probed if own.perturbation in (ORIGINAL, START)]


def _scale(sound: Sequence[Probed], values: Sequence[Array] | Array) -> scale.Scale:
    """From the half of the domains in which the value is lower.

    Sound fiction is more loosely knit than a sound abstract. Against all domains at once, a
    threshold would drop several times its share of the looser ones.
    """
    domains, means = np.array([own.domain for own in sound]), np.array([*map(np.mean, values)])
    ranked = sorted(np.unique(domains), key=lambda domain: means[domains == domain].mean())
    rows = np.flatnonzero(np.isin(domains, ranked[: -(-len(ranked) // 2)])).tolist()
    lengths = [int(sound[row].values["words"].sum()) for row in rows]
    return scale.fit([values[row] for row in rows], lengths)
