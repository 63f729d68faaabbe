"""A corpus's documents with their ratings, what can be counted in them, and scores against both."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bridgescore import artifacts
from bridgescore.coherence.freshness import freshness, repeated
from bridgescore.coherence.passage import Passage
from bridgescore.evaluation.agreement import METRICS, agreement
from bridgescore.evaluation.bootstrap import estimate, weightings
from bridgescore.stages import loading

Scores = dict[str, list["pd.Series[float]"]]  # a method's, by document, for each seed


def texts(sentences: Path, documents: pd.DataFrame) -> pd.DataFrame:
    """The corpus's rows of `documents`. In a corpus that has none, each rating is NaN."""
    own = artifacts.read_frame(sentences, "sentences").set_index("document")
    words = own.sentences.map(lambda found: len(" ".join(found).split()))
    rows = documents[documents.corpus == loading.corpus_of(sentences, "sentences")]
    return rows.set_index("document").assign(rating=own.get("rating", np.nan), words=words)


def counts(sentences: Path) -> pd.DataFrame:
    """Of each text that is not empty: its words' mean length, freshness and repeated share."""
    rows = {}
    for name, found in loading.sentences(sentences).items():
        if found:
            passage = Passage.of(np.ones((len(found), 1)), found)
            sizes = np.sum([(own.characters, own.size) for own in passage.words], axis=0)
            rows[name] = {
                "letters": sizes[0] / sizes[1] - 1,
                "freshness": freshness(passage, np.arange(len(found))[None])[0],
                "repeated": repeated(passage).mean(),
            }
    return pd.DataFrame.from_dict(rows, orient="index")


def correlations(
    texts: pd.DataFrame, methods: Scores, target: str, control: str, resamples: int, *, within: bool
) -> Iterator[dict[str, Any]]:
    """Of each method with one column of the texts, and with another partialled out."""
    groups, names = pd.factorize(texts.group)
    weights = weightings(len(names), resamples)
    given = texts[target].to_numpy(), texts[control].to_numpy(), groups, weights
    for method, seeds in methods.items():
        scores = (own.reindex(texts.index).to_numpy(float) for own in seeds)
        means = np.mean([agreement(own, *given, within=within) for own in scores], axis=0)
        for metric, values in zip(METRICS, means, strict=True):
            yield {"method": method, "metric": metric} | estimate(values, len(texts))
