"""The share of (original, copy) pairs that a score ranks right, with documents weighted.

Weights make one formula serve the estimate (all ones) and the bootstrap (resample counts).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from bridgescore.arrays import Array
from bridgescore.evaluation.shuffles import ORIGINAL

# Scores that are equal on paper, such as the SPM of a text and of its reverse, differ by rounding.
_TIE = 1e-10


@dataclass(frozen=True)
class Task:
    documents: int  # how many take part
    accuracy: Callable[[Array], Array]  # weights (..., all documents) -> percent (...)


def _percent(wins: Array, pairs: Array) -> Array:
    result: Array = 100 * wins / np.where(pairs > 0, pairs, np.nan)
    return result


def paired(originals: Array, copies: Array, owner: NDArray[np.intp]) -> Task:
    """Each original against its own copies. Lower scores win, and a tie counts half."""
    margin = copies - originals[owner]
    credit = np.where(np.abs(margin) <= _TIE * np.abs(originals[owner]), 0.5, margin > 0)
    wins = np.bincount(owner, credit, len(originals))
    pairs = np.bincount(owner, minlength=len(originals))
    return Task(int((pairs > 0).sum()), lambda weights: _percent(weights @ wins, weights @ pairs))


def mixed(originals: Array, copies: Array, owner: NDArray[np.intp]) -> Task:
    """Each original against the copies of every document: all pairs, by one sort."""
    order = np.argsort(originals)
    ranked, slack = originals[order], _TIE * np.abs(copies)
    below = np.searchsorted(ranked, copies - slack, side="left")
    not_above = np.searchsorted(ranked, copies + slack, side="right")

    pairs = np.bincount(owner, minlength=1)
    shape = len(pairs), len(originals) + 1
    # For each document, how often one of its copies falls at each rank among the originals.
    first, last = (
        csr_array((np.full(len(owner), 0.5), (owner, ranks)), shape=shape)
        for ranks in (below, not_above)
    )
    falls = first + last

    def accuracy(weights: Array) -> Array:
        running = np.cumsum(np.insert(weights[..., order], 0, 0, axis=-1), axis=-1)
        owners = weights[..., : len(pairs)]
        wins = ((falls @ running.T).T * owners).sum(axis=-1)
        return _percent(wins, running[..., -1] * (owners @ pairs))

    return Task(len(originals), accuracy)


def tasks(scores: Array, shuffles: Any, owner: NDArray[np.intp]) -> dict[str, Task]:
    """Every task that has a pair. Each row is one order of the document numbered `owner`."""
    is_original = np.asarray(shuffles == ORIGINAL)
    originals = scores[is_original][np.argsort(owner[is_original])]
    result = {}
    for shuffle in map(str, sorted(pd.unique(shuffles[~is_original]))):
        rows = np.asarray(shuffles == shuffle)
        result[shuffle] = paired(originals, scores[rows], owner[rows])
        if shuffle.startswith("block_"):
            result[shuffle.replace("block", "mixed")] = mixed(originals, scores[rows], owner[rows])
    return result
