"""How well a score tells a machine's answer from a person's. The machine's should be higher."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bridgescore.arrays import Array
from bridgescore.evaluation.accuracy import mixed, paired
from bridgescore.evaluation.answers import AUTHORS, TASKS
from bridgescore.evaluation.bootstrap import estimate, weightings

# Under each seed, the score of a (task, document) were it the human answer, and were it the other.
Scores = Sequence[tuple["pd.Series[float]", "pd.Series[float]"]]

# Accuracy sets an answer against the other one to its question, and AUROC against every other.
METRICS = {"accuracy": paired, "auroc": mixed}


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
