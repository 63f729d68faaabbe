"""How much of a text is new. A text that circles is smooth, and readers find it incoherent."""

import numpy as np

from bridgescore.bridge.likelihood import Array
from bridgescore.coherence.passage import Integers, Passage, recurrences

_MEMORY = 32  # sentences; with no limit, any book would grow stale


def _counts(passage: Passage, orders: Integers) -> tuple[Array, Array]:
    """At each place, the runs of characters, and those that a recent sentence had too."""
    runs = [words.runs for words in passage.words]
    found = recurrences(runs, orders)
    stale = found.totals(found.place, (found.gap <= _MEMORY).astype(float), len(passage))
    return np.array([len(own) for own in runs], float)[orders], stale


def freshness(passage: Passage, orders: Integers) -> Array:
    """New runs of characters for each word: (orders,). Short words and sentences give fewer too."""
    runs, stale = _counts(passage, orders)
    result: Array = (runs - stale).sum(axis=1) / sum(words.size for words in passage.words)
    return result


def repeated(passage: Passage) -> Array:
    """The share of each sentence that is not new."""
    runs, stale = _counts(passage, np.arange(len(passage))[None])
    result: Array = stale[0] / runs[0]
    return result
