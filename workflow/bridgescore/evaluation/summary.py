"""One method's accuracy on each task, over several seeds, with its interval."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bridgescore.evaluation.accuracy import tasks
from bridgescore.evaluation.bootstrap import interval, resample
from bridgescore.registry.methods import direction, unjudged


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
