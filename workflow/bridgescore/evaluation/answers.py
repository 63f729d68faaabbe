"""Human against machine answers: the pairs, their trajectories, and how well a score parts them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bridgescore.arrays import Array
from bridgescore.bridge.encoder import Encoder
from bridgescore.bridge.likelihood import spm
from bridgescore.evaluation.accuracy import mixed, paired
from bridgescore.evaluation.bootstrap import estimate, weightings
from bridgescore.store.files import fingerprint

ANSWER, WITH_QUESTION = TASKS = ("answer", "with_question")
AUTHORS = ("human", "machine")
TRAINING = "training"  # beside the authors, the third kind of text that fits a covariance
_LIKE_LENGTH = 1.2  # the most words that the longer answer may have for each of the shorter's

Pair = Mapping[Any, Any]
# Under each seed, the score of a (task, document) were it the human answer, and were it the other.
Scores = Sequence[tuple["pd.Series[float]", "pd.Series[float]"]]

# Accuracy sets an answer against the other one to its question, and AUROC against every other.
METRICS = {"accuracy": paired, "auroc": mixed}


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


def column(frames: Sequence[pd.DataFrame], human: str, machine: str | None = None) -> Scores:
    indexed = (frame.set_index(["task", "document"]) for frame in frames)
    return [(frame[human], frame[machine or human]) for frame in indexed]


def length(pairs: pd.DataFrame, unit: str) -> Scores:
    """The answer's own: a pair shares its question."""
    counts = pd.concat(pairs.set_index(a)[f"{a}_{unit}"] for a in AUTHORS).astype(float)
    both: pd.Series[float] = pd.concat([counts] * len(TASKS), keys=TASKS)
    return [(both, both)]


def rows(
    pairs: pd.DataFrame, methods: Mapping[str, Scores], metrics: Sequence[str], resamples: int
) -> Iterator[dict[str, Any]]:
    """The mean over seeds on each task, with an interval from resampling questions."""
    if pairs.empty:
        return
    owner = np.arange(len(pairs))
    weights = weightings(len(pairs), resamples)
    for method, seeds in methods.items():
        for task in TASKS:
            sides: list[list[Array]] = [
                [
                    side.xs(task).loc[pairs[a]].to_numpy()
                    for side, a in zip(seed, AUTHORS, strict=True)
                ]
                for seed in seeds
            ]
            for metric in metrics:
                tests = (METRICS[metric](human, machine, owner) for human, machine in sides)
                values = np.mean([test.accuracy(weights) for test in tests], axis=0)
                figure = estimate(values, len(pairs))
                yield {"task": task, "method": method, "metric": metric} | figure
