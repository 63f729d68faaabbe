"""Explanations as one HTML page that needs no script and no network."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from bridgescore.arrays import Array
from bridgescore.coherence.interface import FLAGGED, PARTS
from bridgescore.corpus.segmentation import encodable

if TYPE_CHECKING:  # an explanation imports this module to draw itself
    from bridgescore.scoring.results import Explanation, Transition

# A step of up to this surprise has no shade, and one of this or more the darkest.
PLAIN, DARKEST = 2.0, FLAGGED
REPEATED = 0.5  # the share of repeated wording from which a sentence is marked
SIZE = 300, 260, 14  # of a drawing: width, height and margin


@dataclass(frozen=True)
class _Step:
    """A transition, with all that the page shows of it."""

    transition: "Transition"
    rank: int  # from 1, worst first
    gap: str  # the text between the last transition's sentence and this one's
    shade: float
    ends: tuple[Array, Array]  # on the drawing of the trajectory


def render(explanations: Iterable["Explanation"], top: int) -> Iterator[str]:
    """The page in pieces, a document at a time. With no document there is no page."""
    environment = Environment(
        loader=PackageLoader("bridgescore.scoring", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"FLAGGED": FLAGGED, "PARTS": PARTS, "REPEATED": REPEATED, "SIZE": SIZE}
    parts = vars(environment.get_template("page.html").module)
    signature = None
    for number, explanation in enumerate(explanations):
        if signature is None:
            yield encodable(str(parts["head"](explanation.score.id)))
        signature = explanation.score.signature
        yield encodable(str(parts["document"](number, explanation, _steps(explanation), top)))
    if signature is not None:
        yield str(parts["foot"](signature))


def _steps(explanation: "Explanation") -> list[_Step]:
    """In the order of the text."""
    if not explanation.transitions:
        return []
    ranked = sorted(enumerate(explanation.transitions, 1), key=lambda item: item[1].index)
    after = [0, *(transition.end for _, transition in ranked)]
    return [
        _Step(
            transition,
            rank,
            explanation.text[last : transition.start],
            float(np.clip((transition.surprise - PLAIN) / (DARKEST - PLAIN), 0, 1)),
            ends,
        )
        for (rank, transition), last, ends in zip(
            ranked, after, pairwise(_drawn(explanation.trajectory)), strict=False
        )
    ]


def _drawn(trajectory: Array) -> Array:
    """The two directions in which the points spread most, at one scale: (n, d) -> (n, 2)."""
    centred = np.pad(trajectory - trajectory.mean(axis=0), [(0, 0), (0, 1)])  # d may be 1
    plane = centred @ np.linalg.eigh(centred.T @ centred).eigenvectors[:, [-1, -2]]
    plane *= np.where(plane[0] > plane[-1], -1, 1)  # the text runs left to right
    plane -= (plane.min(axis=0) + plane.max(axis=0)) / 2
    box = np.array(SIZE[:2])
    scale = ((box - 2 * SIZE[2]) / np.ptp(plane, axis=0).clip(min=1e-3)).min()
    result: Array = box / 2 + scale * plane
    return result
