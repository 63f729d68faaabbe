"""How much of a text is new. A text that circles is smooth, and readers find it incoherent."""

from collections.abc import Sequence

import numpy as np

from bridgescore.arrays import Array
from bridgescore.coherence.document import Integers, Passage
from bridgescore.corpus.segmentation import letters

_MEMORY = 32  # sentences; with no limit, any book would grow stale
# The shares of repeated sentences, and of repeated wording, from which a warning is given.
_SENTENCES, _WORDING = 0.1, 1 / 3
_FLATTERS = "which flatters spm; coherence is lowered for it"


def _counts(passage: Passage, orders: Integers) -> tuple[Array, Array]:
    """At each place, the runs of characters, and those that a recent sentence had too."""
    found = passage.recurring_runs.recurrences(orders)
    stale = found.totals(found.place, (found.gap <= _MEMORY).astype(float), len(passage))
    return np.array([len(own.runs) for own in passage.words], float)[orders], stale


def freshness(passage: Passage, orders: Integers) -> Array:
    """New characters for each word: (orders,). Repetition gives fewer, and so do short words."""
    runs, stale = _counts(passage, orders)
    word = sum(own.characters for own in passage.words) / sum(own.size for own in passage.words)
    result: Array = word * (1 - stale.sum(axis=1) / runs.sum(axis=1))
    return result


def repeated(passage: Passage) -> Array:
    """The share of each sentence that is not new."""
    runs, stale = _counts(passage, np.arange(len(passage))[None])
    result: Array = stale[0] / runs[0]
    return result


def repetitive(sentences: Sequence[str], shares: Array) -> list[str]:
    """A warning or none, from each sentence's `repeated` share."""
    count = len(sentences)
    if (repeats := count - len(set(map(letters, sentences)))) >= _SENTENCES * count:
        return [f"repetitive: {repeats} of {count} sentences repeat an earlier one, {_FLATTERS}"]
    if (share := shares.mean()) >= _WORDING:
        return [f"repetitive: {share:.0%} of the wording repeats earlier sentences, {_FLATTERS}"]
    return []
