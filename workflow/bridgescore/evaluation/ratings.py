"""A corpus's documents with their ratings, and the correlations of scores with those."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bridgescore.evaluation.agreement import METRICS, agreement
from bridgescore.evaluation.bootstrap import estimate, weightings
from bridgescore.store import artifacts, loading

Scores = dict[str, list["pd.Series[float]"]]  # a method's, by document, for each seed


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
