"""The Entity Grid (Barzilay and Lapata 2008): a linear ranker on transitions of grammatical roles.

A document is a grid (sentences, entities) of indices into `ROLES`.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridgescore.arrays import Array, Orders
from bridgescore.baselines.roles import ROLES
from bridgescore.bridge.encoder import scale_of
from bridgescore.evaluation.ranking import Examples, Weights

Grid = NDArray[np.int16]


def document(entities: Iterable[dict[str, str]]) -> Grid:
    """From each sentence's entities and their roles."""
    rows = list(entities)
    columns = {name: i for i, name in enumerate(dict.fromkeys(e for row in rows for e in row))}
    grid = np.zeros((len(rows), len(columns)), dtype=np.int16)
    for index, row in enumerate(rows):
        grid[index, [columns[entity] for entity in row]] = list(map(ROLES.index, row.values()))
    return grid


def transitions(grid: Grid, orders: Orders, history: int, salience: int) -> Array:
    """The share of each run of `history` + 1 roles, among salient entities and among the rest.

    An entity is salient if it is in `salience` sentences. Gives (copies, 2 * 4 ** (history + 1)).
    """
    kinds, runs = len(ROLES) ** (history + 1), len(grid) - history
    salient = (grid > 0).sum(axis=0) >= salience
    # Few cells are filled, so only the runs that touch one are visited.
    sentence, entity = np.nonzero(grid)
    starts = np.argsort(orders, axis=1)[:, sentence, None] - np.arange(history + 1)
    inside = (starts >= 0) & (starts < runs)  # (copies, mentions, place in the run)
    copy, mention, _ = np.nonzero(inside)
    rows = orders[copy[:, None], starts[inside][:, None] + np.arange(history + 1)]
    roles = grid[rows, entity[mention, None]]
    codes = roles @ len(ROLES) ** np.arange(history, -1, -1)
    cells = (2 * copy + ~salient[entity[mention]]) * kinds + codes
    visits = (roles > 0).sum(axis=1)  # a run is reached from each of its mentions
    counts = np.bincount(cells, 1 / visits, 2 * kinds * len(orders)).reshape(-1, 2, kinds)
    totals = max(runs, 0) * np.array([salient.sum(), (~salient).sum()])
    counts = counts.astype(np.float64)
    counts[..., 0] = totals - counts.sum(axis=-1)
    result: Array = (counts / np.maximum(totals, 1)[:, None]).reshape(len(orders), -1)
    return result


def fit(examples: Examples, seed: int, settings: dict[str, Any]) -> Iterator[Weights]:
    """Ridge logistic regression on the difference of an original and a copy."""
    from sklearn.linear_model import LogisticRegression  # scoring does without

    history, salience, ridge = settings["history"], settings["salience"], settings["ridge"]
    shares = [transitions(grid, orders, history, salience) for grid, orders in examples()]
    leads = np.concatenate([share[0] - share[1:] for share in shares])
    scale = scale_of(np.square(leads).mean(axis=0))
    # Each lead is a positive example and its opposite a negative one, so there is no intercept.
    inputs, labels = np.concatenate([leads, -leads]) / scale, np.repeat([1, 0], len(leads))
    model = LogisticRegression(
        C=1 / (ridge * len(inputs)), fit_intercept=False, tol=1e-5, max_iter=15_000
    )
    yield {"weight": model.fit(inputs, labels).coef_[0] / scale}


def scorer(weights: Weights, settings: dict[str, Any]) -> Callable[[Grid, Orders], Array]:
    history, salience = settings["history"], settings["salience"]
    return lambda grid, orders: transitions(grid, orders, history, salience) @ weights["weight"]
