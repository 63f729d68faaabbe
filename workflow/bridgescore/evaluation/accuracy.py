"""The share of (original, copy) pairs that a score ranks right, with documents weighted.

Weights make one formula serve the estimate (all ones) and the bootstrap (resample counts).
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from bridgescore.arrays import Array
from bridgescore.evaluation.bootstrap import interval, resample
from bridgescore.evaluation.shuffles import ORIGINAL
from bridgescore.registry.methods import direction, unjudged

# Scores that are equal on paper, such as the SPM of a text and of its reverse, differ by rounding.
_TIE = 1e-10


@dataclass(frozen=True)
class Task:
    documents: int  # how many take part
    accuracy: Callable[[Array], Array]  # weights (..., all documents) -> percent (...)


def _percent(wins: Array, pairs: Array) -> Array:
    return 100 * wins / np.where(pairs > 0, pairs, np.nan)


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


def summarise(
    scores: Mapping[int, pd.DataFrame], score: str, resamples: int
) -> Iterator[dict[str, Any]]:
    """Rows for each seed, and rows with no seed for the mean over the seeds.

    A resample takes the same documents in every seed, so the interval is that of the mean.
    """
    by_task: dict[str, list[dict[str, Any]]] = {}
    for seed, frame in scores.items():
        if others := unjudged(score):
            frame = frame[~frame["shuffle"].str.startswith(others)]
        owner, documents = pd.factorize(frame["document"], sort=True)
        values = -direction(score) * frame[score].to_numpy()
        for name, task in tasks(values, frame["shuffle"], owner).items():
            by_task.setdefault(name, []).append(
                {
                    "seed": seed,
                    "value": float(task.accuracy(np.ones(len(documents)))),
                    "resampled": resample(task.accuracy, len(documents), resamples),
                    "n": task.documents,
                }
            )
    for name, runs in by_task.items():
        yield _row(name, None, runs)
        for run in runs:
            yield _row(name, run["seed"], [run])


def metrics_frame(rows: Sequence[dict[str, Any]]) -> pd.DataFrame:
    """Rows of `summarise`, each with a `corpus` and a `method`."""
    columns = ["corpus", "method", "task", "seed", "value", "low", "high", "n"]
    return pd.DataFrame(rows, columns=columns).astype({"seed": "Int64"})


def _row(task: str, seed: int | None, runs: Sequence[dict[str, Any]]) -> dict[str, Any]:
    low, high = interval(np.mean([run["resampled"] for run in runs], axis=0))
    return {
        "task": task,
        "seed": seed,
        "value": float(np.mean([run["value"] for run in runs])),
        "low": low,
        "high": high,
        "n": min(run["n"] for run in runs),
    }
