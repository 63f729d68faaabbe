"""From a judgement of each sentence to the faults that are reported."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bridgescore.arrays import Array
from bridgescore.coherence.findings import similarity
from bridgescore.coherence.findings.repeats import repeats
from bridgescore.coherence.interface import FLAGGED, Judgement

_USUAL, _REPEAT, _UNFLAGGED = 1.0, 7.0, FLAGGED - 0.01  # surprises
_RELATED = 0.08  # the cosine of two sentences' words from which they are on one subject


class Fault(NamedTuple):
    kind: str
    other: int | None = None  # the sentence that it repeats, or that it would better follow


def faults(
    sentences: Sequence[str], judgement: Judgement, *, classified: bool = True
) -> tuple[Array, dict[int, Fault]]:
    """Each sentence's final surprise, and the faults by their index. The first has neither."""
    surprises = judgement.surprises.copy()
    surprises[0], earlier = 0, dict(repeats(sentences))
    if classified:
        # A sentence that does not belong weakens its neighbours' transitions too.
        strengths = np.pad(surprises, 1)
        strengths[[index + 1 for index in earlier]] = np.inf
        outdone = np.maximum(strengths[:-2], strengths[2:]) > surprises
        outdone &= np.array(judgement.kinds) != "garbled"
        surprises[outdone] = surprises[outdone].clip(max=_UNFLAGGED)
    surprises[list(earlier)] = surprises[list(earlier)].clip(min=_REPEAT)
    found = {}
    for index in np.flatnonzero(surprises >= FLAGGED).tolist():
        kind, other = judgement.kinds[index], None
        if index in earlier:
            kind, other = "repeat", earlier[index]
        elif kind == "out-of-order":
            other = similarity.better_place(judgement.similarities, judgement.surprises, index)
        found[index] = Fault(kind, other)
    return surprises, found


def by_wording(
    transitions: Array, sentences: Sequence[str], opens_section: Sequence[bool]
) -> Judgement:
    """For a model without a classifier, from the surprises of its transitions."""
    surprises, band = np.append(0, transitions), similarity.of_words(sentences)
    surprises = np.where(opens_section, surprises.clip(max=_USUAL), surprises)
    related = np.nan_to_num(band).max(axis=1) >= _RELATED
    return Judgement(surprises, np.where(related, "out-of-order", "off-topic").tolist(), band)
