"""Human against machine answers to one question: the pairs, and the trajectories of each task."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from bridgescore.arrays import Array
from bridgescore.bridge.encoder import Encoder
from bridgescore.bridge.likelihood import spm
from bridgescore.evaluation.accuracy import paired
from bridgescore.store.files import fingerprint

ANSWER, WITH_QUESTION = TASKS = ("answer", "with_question")
AUTHORS = ("human", "machine")
TRAINING = "training"  # beside the authors, the third kind of text that fits a covariance
_LIKE_LENGTH = 1.2  # the most words that the longer answer may have for each of the shorter's

Pair = Mapping[Any, Any]


def pair_up(documents: pd.DataFrame) -> pd.DataFrame:
    """Each question of one corpus that has both kinds of answer, with the first of each kind."""
    firsts = documents[documents.reason == ""].drop_duplicates(["group", "split", "role"])
    pairs = firsts.pivot(index=["group", "split"], columns="role", values="document")
    pairs = pairs.reindex(columns=["question", *AUTHORS]).dropna()
    return pairs.reset_index().rename_axis(columns=None)


def marked(pairs: pd.DataFrame, sample: int) -> pd.DataFrame:
    """Adds `matched`, and a seeded sample of the test pairs and one of the matched test pairs."""
    words = pairs[[f"{author}_words" for author in AUTHORS]]
    pairs = pairs.assign(matched=words.max(axis=1) <= _LIKE_LENGTH * words.min(axis=1))
    pairs = pairs.sort_values("group", key=lambda groups: groups.map(fingerprint))
    tested = pairs.split == "test"
    for name, among in (("sampled", tested), ("sampled_matched", tested & pairs.matched)):
        pairs[name] = among & (among.cumsum() <= sample)
    return pairs


def cases(pairs: pd.DataFrame) -> Iterator[tuple[Pair, str, str]]:
    """Every pair, task and author."""
    for pair in pairs.to_dict("records"):
        yield from ((pair, task, author) for task in TASKS for author in AUTHORS)


def trajectory(vectors: Mapping[str, Array], pair: Pair, task: str, author: str) -> Array:
    """Sentences are embedded alone, so a question's simply come first."""
    asked = task == WITH_QUESTION and pair["question"] in vectors
    return np.concatenate([vectors[pair[part]] for part in (["question"] * asked + [author])])


class HeldOutAnswers:
    """Pairs on which an encoder's settings are chosen."""

    def __init__(self, pairs: pd.DataFrame, embeddings: Mapping[str, Array]) -> None:
        self._sides = [[embeddings[name] for name in pairs[author]] for author in AUTHORS]

    def accuracies(self, encoder: Encoder, covariance: Array) -> dict[str, float]:
        """How often the human answer has the lower SPM, in percent."""
        human, machine = (np.array([spm(encoder(a), covariance) for a in s]) for s in self._sides)
        task = paired(human, machine, np.arange(len(human)))
        return {ANSWER: float(task.accuracy(np.ones(len(human))))} if len(human) else {}
