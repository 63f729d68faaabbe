"""Spearman's correlation of a score with people's ratings, also with length partialled out."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bridgescore.arrays import Array
from bridgescore.evaluation.bootstrap import estimate, weightings
from bridgescore.store import artifacts, loading

METRICS = ("spearman", "partial")
Scores = dict[str, list["pd.Series[float]"]]  # a method's, by document, for each seed


def agreement(
    scores: Array,
    ratings: Array,
    lengths: Array,
    groups: NDArray[np.intp],
    weights: Array,
    *,
    within: bool,
) -> Array:
    """Each of `METRICS` under each weighting of the groups: (2, weightings).

    With `within`, it is the mean of the groups' own correlations. A text whose score is NaN takes
    the median of those that it is compared with, which neither rewards nor punishes the gap.
    """
    if not within:
        return _correlations(scores, ratings, lengths, weights[:, groups])
    members = [groups == group for group in range(weights.shape[1])]
    values = [
        _correlations(scores[m], ratings[m], lengths[m], np.ones((1, m.sum()))) for m in members
    ]
    result: Array = np.hstack(values) @ weights.T / weights.sum(axis=1)
    return result


def spearman(scores: Array, ratings: Array, groups: NDArray[np.intp]) -> float:
    """The mean of the groups' own correlations."""
    weights, lengths = np.ones((1, groups.max() + 1)), np.zeros(len(scores))
    return float(agreement(scores, ratings, lengths, groups, weights, within=True)[0, 0])


def _correlations(scores: Array, ratings: Array, lengths: Array, weights: Array) -> Array:
    known = scores[~np.isnan(scores)]
    filled = np.where(np.isnan(scores), np.median(known) if len(known) else 0, scores)
    score, rating, length = (_ranks(values, weights) for values in (filled, ratings, lengths))

    def without_length(ranks: Array) -> Array:
        return _unit(ranks - length * (ranks * length).sum(axis=1, keepdims=True))

    partial = without_length(score) * without_length(rating)
    return np.stack([(score * rating).sum(axis=1), partial.sum(axis=1)])


def _ranks(values: Array, weights: Array) -> Array:
    """Mid-ranks, were each value there `weights` times. A product of two is a correlation."""
    place = np.unique(values, return_inverse=True)[1]
    counts = np.array([np.bincount(place, row) for row in weights])
    middles = counts.cumsum(axis=1) - counts / 2 - counts.sum(axis=1, keepdims=True) / 2
    return _unit(middles[:, place] * np.sqrt(weights))


def _unit(rows: Array) -> Array:
    """What does not vary correlates with nothing."""
    size = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.where(size > 1e-7, size, np.inf)


def texts(sentences: Path, documents: pd.DataFrame) -> pd.DataFrame:
    """The corpus's rows of `documents`. In a corpus that has none, each rating is NaN."""
    segmented = artifacts.read_frame(sentences, "sentences").set_index("document")
    words = segmented.sentences.map(lambda listed: len(" ".join(listed).split()))
    rows = documents[documents.corpus == loading.corpus_of(sentences, "sentences")]
    return rows.set_index("document").assign(rating=segmented.get("rating", np.nan), words=words)


def correlations(
    texts: pd.DataFrame, methods: Scores, target: str, control: str, resamples: int, *, within: bool
) -> Iterator[dict[str, Any]]:
    """Of each method with one column of the texts, and with another partialled out."""
    groups, names = pd.factorize(texts.group)
    weights = weightings(len(names), resamples)
    given = texts[target].to_numpy(), texts[control].to_numpy(), groups, weights
    for method, seeds in methods.items():
        scores = (seed.reindex(texts.index).to_numpy(float) for seed in seeds)
        means = np.mean([agreement(seed, *given, within=within) for seed in scores], axis=0)
        for metric, values in zip(METRICS, means, strict=True):
            yield {"method": method, "metric": metric} | estimate(values, len(texts))
