"""The rows of the causal model's tables, from a frame with a row for each passage and copy.

In each column of scores, higher is better, and NaN stands for a text that is too short.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bridgescore.arrays import Array
from bridgescore.evaluation.accuracy import mixed, paired
from bridgescore.evaluation.agreement import agreement
from bridgescore.evaluation.bootstrap import estimate, weightings
from bridgescore.evaluation.rewrites import START
from bridgescore.evaluation.shuffles import ORIGINAL

Row = dict[str, Any]
Methods = Mapping[str, str]  # each one's column

THRESHOLD = 0.05


def correlations(
    texts: pd.DataFrame, column: str, resamples: int, *, within: bool
) -> Iterator[tuple[str, Array, int]]:
    """For each way to take it: Spearman's under each weighting of the groups, and of how many."""
    groups = pd.factorize(texts.group)[0]
    weights = weightings(groups.max() + 1, resamples, texts["set"].iloc[0])
    scores, ratings, words = (texts[name].to_numpy(float) for name in (column, "rating", "words"))

    def over(values: Array, rows: Any = slice(None), *, within: bool = within) -> Array:
        return agreement(
            values[rows], ratings[rows], words[rows], groups[rows], weights, within=within
        )

    last, scored = np.nan_to_num(scores, nan=-np.inf), ~np.isnan(scores)
    plain, partial = over(last)
    yield "all", plain, len(texts)
    yield "median", over(scores)[0], len(texts)
    if scored.any():
        yield "scored", over(scores, scored)[0], int(scored.sum())
    if column != "words":
        yield "less_length", partial, len(texts)
    if texts.system.notna().all():
        systems = texts.reset_index().groupby("system").indices.values()
        means = [over(last, rows, within=False)[0] for rows in systems]
        yield "within_systems", np.average(means, 0, [*map(len, systems)]), len(texts)


def separation(
    texts: pd.DataFrame, methods: Methods, perturbations: Sequence[str], resamples: int, metric: str
) -> Iterator[Row]:
    """In percent: `auroc` sets an original against every copy, and `accuracy` against its own."""
    for method, column in methods.items():
        originals, weights = _originals(texts, column, resamples)
        for perturbation in perturbations:
            copies, owners = _copies(texts, originals, perturbation, column)
            if len(owners):
                task = (mixed if metric == "auroc" else paired)(
                    -originals.to_numpy(), -copies, owners
                )
                names = {"task": perturbation, "method": method, "metric": metric}
                yield names | estimate(task.accuracy(weights), len(owners))


def gains(
    texts: pd.DataFrame, methods: Methods, perturbations: Sequence[str], resamples: int
) -> Iterator[Row]:
    """A copy's `coherence` less its original's, in the mean and times 100."""
    for method, column in methods.items():
        originals, weights = _originals(texts, column, resamples)
        for perturbation in perturbations:
            copies, owners = _copies(texts, originals, perturbation, column)
            means = _percent(weights[:, owners], copies - originals.to_numpy()[owners])
            names = {"task": perturbation, "method": method, "metric": "gain"}
            yield names | estimate(means, len(owners))


def false_alarms(texts: pd.DataFrame, methods: Methods, resamples: int) -> Iterator[Row]:
    """The percentage of undamaged texts under the threshold, and of their flagged transitions."""
    for method, column in methods.items():
        originals, weights = _originals(texts, column, resamples)
        for task, perturbation in (("sound", ORIGINAL), ("openings", START)):
            scores, owners = _copies(texts, originals, perturbation, column)
            if len(owners):
                names = {"task": task, "method": method, "metric": f"under_{THRESHOLD}"}
                yield names | estimate(
                    _percent(weights[:, owners], scores < THRESHOLD), len(owners)
                )
        if column == "coherence":
            flagged, owners = _copies(texts, originals, ORIGINAL, "flagged")
            counts = _copies(texts, originals, ORIGINAL, "transitions")[0]
            rates = _percent(weights[:, owners] * counts, flagged / counts)
            names = {"task": "transitions", "method": method, "metric": "flagged"}
            yield names | estimate(rates, int(counts.sum()))


def _percent(weights: Array, values: Any) -> Array:
    totals = weights.sum(axis=1)
    result: Array = 100 * (weights @ values) / np.where(totals > 0, totals, np.nan)
    return result


def _originals(
    texts: pd.DataFrame, column: str, resamples: int
) -> tuple["pd.Series[float]", Array]:
    """Those that have a score, and the weightings of the bootstrap."""
    scores = texts[texts.perturbation == ORIGINAL].set_index(["set", "passage"])[column].dropna()
    return scores.astype(float), weightings(len(scores), resamples)


def _copies(
    texts: pd.DataFrame, originals: "pd.Series[float]", perturbation: str, column: str
) -> tuple[Array, Any]:
    """Their scores, and the place of each one's original."""
    scores = (
        texts[texts.perturbation == perturbation].set_index(["set", "passage"])[column].dropna()
    )
    owners = originals.index.get_indexer(scores.index)
    return scores.to_numpy(float)[owners >= 0], owners[owners >= 0]
