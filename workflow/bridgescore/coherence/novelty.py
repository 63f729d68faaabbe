"""How much of a text is new. A text that circles is smooth, and readers find it incoherent."""

from collections.abc import Sequence

import numpy as np

from bridgescore.arrays import Array
from bridgescore.coherence.document import EmbeddedDocument, Integers
from bridgescore.corpus.segmentation import letters

MEMORY = 32  # sentences; with no limit, any book would grow stale
# The shares of repeated sentences, and of repeated wording, from which a warning is given.
_SENTENCES, _WORDING = 0.1, 1 / 3
_FLATTERS = "which flatters spm; coherence is lowered for it"


def _counts(document: EmbeddedDocument, orders: Integers) -> tuple[Array, Array]:
    """At each place, the runs of characters, and those that a recent sentence had too."""
    recurrences = document.recurring_runs.recurrences(orders)
    repeats = recurrences.totals(
        recurrences.place, (recurrences.gap <= MEMORY).astype(float), len(document)
    )
    return np.array([len(words.runs) for words in document.words], float)[orders], repeats


def lexical_novelty(document: EmbeddedDocument, orders: Integers) -> Array:
    """New characters for each word: (orders,). Repetition gives fewer, and so do short words."""
    runs, repeats = _counts(document, orders)
    word = sum(words.characters for words in document.words) / sum(
        words.size for words in document.words
    )
    result: Array = word * (1 - repeats.sum(axis=1) / runs.sum(axis=1))
    return result


def repeated(document: EmbeddedDocument) -> Array:
    """The share of each sentence that is not new."""
    runs, repeats = _counts(document, np.arange(len(document))[None])
    result: Array = repeats[0] / runs[0]
    return result


def repetitive(sentences: Sequence[str], shares: Array) -> list[str]:
    """A warning or none, from each sentence's `repeated` share."""
    count = len(sentences)
    if (repeats := count - len(set(map(letters, sentences)))) >= _SENTENCES * count:
        return [f"repetitive: {repeats} of {count} sentences repeat an earlier one, {_FLATTERS}"]
    if (share := shares.mean()) >= _WORDING:
        return [f"repetitive: {share:.0%} of the wording repeats earlier sentences, {_FLATTERS}"]
    return []
