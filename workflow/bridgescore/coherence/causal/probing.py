"""Fit the probes: ridge regressions that tell an original's sentences from a perturbed copy's."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve

from bridgescore.arrays import Array
from bridgescore.coherence.causal.examples import Example
from bridgescore.coherence.causal.model import Probes, applied
from bridgescore.evaluation.shuffles import ORIGINAL

FOLDS = 4

Probe = Mapping[str, Array]

_ORDER_FEATURES = (
    *("change", "last_change", "early_change", "state", "position"),
    *("gain", "early_similarity", "last_similarity"),
)
_STACKING_RIDGE = 0.003


class _Task(NamedTuple):
    perturbations: tuple[str, ...]
    target: Callable[[Example], Array]
    first: int  # row that takes part: a transition needs a sentence before it
    ridge: float
    # How much more a document's mean error counts. Without it, a probe learns what sets one
    # document's sentences apart from another's, which no averaging over sentences removes.
    pooling: float


def _follows(example: Example) -> Array:
    origins = example.features["origin"]
    return np.insert((np.diff(origins) == 1) & (origins[:-1] >= 0), 0, True).astype(float)


_FLUENCY = _Task(("garbled",), lambda example: example.features["intact"], 0, 0.5, 0)
_ORDER = _Task(("shuffle", "reversal"), _follows, 1, 1, 1.5)
_TRANSITION = _Task(("shuffle", "insertions", "stitched"), _follows, 1, 1, 0)


def fit(examples: Sequence[Example], folds: Sequence[int]) -> tuple[Probes, list[Probes]]:
    """The probes from all examples, and for each fold those from the other folds."""
    fluency = _ridges(examples, folds, _FLUENCY, ("state", "last_state"))
    transition = _ridges(examples, folds, _TRANSITION, ("change", "last_change"))
    order = _stacked(examples, folds)
    *held_out, whole = map(Probes, fluency, order, transition)
    return whole, held_out


def _stacked(examples: Sequence[Example], folds: Sequence[int]) -> list[Probe]:
    """A ridge for each feature. Their held-out means over documents choose their weights."""
    ridges = [_ridges(examples, folds, _ORDER, (name,)) for name in _ORDER_FEATURES]
    rows = [pair for pair in zip(examples, folds, strict=True) if _takes(pair[0], ("shuffle",))]
    means = np.array(
        [[applied(ridge[fold], row.features)[1:].mean() for ridge in ridges] for row, fold in rows]
    )
    originals = np.array([row.perturbation == ORIGINAL for row, _ in rows])
    centres, spreads = means[~originals].mean(axis=0), means[originals].std(axis=0) + 1e-9
    shares = _logistic((means - centres) / spreads, originals) / spreads
    stacks = []
    for probes in zip(*ridges, strict=True):
        # With this bias, the transitions of a shuffled text have a mean of 0.
        bias = shares @ ([probe["bias"][0] for probe in probes] - centres)
        parts = zip(_ORDER_FEATURES, shares, probes, strict=True)
        stacks.append(
            {n: share * probe[n] for n, share, probe in parts} | {"bias": np.array([bias])}
        )
    return list(stacks)


def _takes(example: Example, perturbations: Sequence[str]) -> bool:
    return example.perturbation in (ORIGINAL, *perturbations)


def _ridges(
    examples: Sequence[Example], folds: Sequence[int], task: _Task, names: Sequence[str]
) -> list[Probe]:
    """One without each fold, and then one from all. The penalty is in units of each variance."""
    tables: list[list[Array]] = [[] for _ in range(FOLDS)]
    for example, fold in zip(examples, folds, strict=True):
        if _takes(example, task.perturbations):
            columns = [*(example.features[name] for name in names), task.target(example)]
            tables[fold].append(np.column_stack(columns)[task.first :].astype(np.float32))
    every = np.concatenate([table for fold in tables for table in fold])
    centre, variance = every.mean(axis=0), every.var(axis=0) + 1e-12
    scatters = []
    for fold_tables in tables:
        centred = [table - centre for table in fold_tables] or [every[:1] * 0]
        rows = np.concatenate([table + task.pooling * table.mean(axis=0) for table in centred])
        scatters.append((rows.T @ rows).astype(float))
    total, penalty = np.sum(scatters, axis=0), np.diag(task.ridge * len(every) * variance[:-1])
    sizes = [examples[0].features[name][0].size for name in names]
    probes: list[Probe] = []
    for scatter in [*(total - part for part in scatters), total]:
        weights = solve(scatter[:-1, :-1] + penalty, scatter[:-1, -1], assume_a="pos")
        parts = dict(zip(names, np.split(weights, np.cumsum(sizes)[:-1]), strict=True))
        probes.append(parts | {"bias": np.array([centre[-1] - centre[:-1] @ weights])})
    return probes


def _logistic(inputs: Array, positive: Array) -> Array:
    """The weights of a logistic regression with a ridge, less its intercept."""
    from sklearn.linear_model import LogisticRegression  # scoring does without

    model = LogisticRegression(C=1 / (_STACKING_RIDGE * len(inputs)), tol=1e-9, max_iter=1000)
    result: Array = model.fit(inputs, positive).coef_[0]
    return result
