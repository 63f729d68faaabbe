"""How like each sentence is to those within reach of it.

A band has a row for each sentence, and in column `REACH + k` its cosine with the sentence k places
on. That is NaN where there is none, and for k = 0.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy  # its parts are imported on use, so a score does not wait for them

from bridgescore.arrays import Array
from bridgescore.corpus.segmentation import words

REACH = 32
_STEM, _SHORTEST = 5, 4  # letters; shorter words are mostly grammar
_NEAREST = 2  # a better place lies beyond so many sentences


def stems(text: str) -> set[str]:
    return {word[:_STEM] for word in words(text) if len(word) >= _SHORTEST}


def of_words(sentences: Sequence[str]) -> Array:
    """A word counts less the more of the text's sentences have it."""
    columns: dict[str, int] = {}
    held = [sorted(stems(sentence)) for sentence in sentences]
    indices = np.array([columns.setdefault(s, len(columns)) for row in held for s in row], np.intp)
    rows = np.repeat(np.arange(len(held)), [*map(len, held)])
    weights = np.log((len(held) + 1) / np.bincount(indices))[indices]
    weights /= np.sqrt(np.bincount(rows, np.square(weights)))[rows]
    return _band(scipy.sparse.csr_array((weights, (rows, indices)), (len(held), len(columns) + 1)))


def of_vectors(vectors: Array) -> Array:
    return _band(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9))


def _band(units: Any) -> Array:
    """From dense or sparse rows of length 1."""
    count = units.shape[0]
    band = np.full((count, 2 * REACH + 1), np.nan)
    for step in range(1, min(REACH + 1, count)):
        cosines = (units[:-step] * units[step:]).sum(axis=1)
        band[:-step, REACH + step] = band[step:, REACH - step] = cosines
    return band


def better_place(band: Array, weakness: Array, index: int) -> int | None:
    """The sentence after which this one would fit best, or -1 for the start of the text.

    It left a gap, so a place counts for more if the transition there is weak.
    """
    befores = np.arange(max(index - REACH, -1), min(index + REACH, len(band)))
    befores = befores[(befores < index - _NEAREST) | (befores >= index + _NEAREST)]
    if not len(befores):
        return None
    cosines = np.nan_to_num(band[index] - np.nanmean(band[index])) / (np.nanstd(band[index]) + 1e-9)
    fits = cosines[befores - index + REACH] + cosines[befores - index + REACH + 1]
    gaps = np.append(weakness.clip(max=4), 1)[befores + 1]
    return int(befores[np.argmax(fits + gaps)])
