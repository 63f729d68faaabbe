"""How much of a text is new. A text that circles is smooth, and readers find it incoherent."""

import numpy as np

from bridgescore.bridge.likelihood import Array
from bridgescore.coherence.passage import Integers, Passage

_MEMORY = 32  # sentences; with no limit, any book would grow stale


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
