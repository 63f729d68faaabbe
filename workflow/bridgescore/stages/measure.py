"""A scorer's scores under every seed -> accuracies with intervals."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from bridgescore import artifacts
from bridgescore.evaluation.methods import RANKERS
from bridgescore.evaluation.summary import summarise
from bridgescore.stages.scores_file import KEYS

COLUMNS = ["corpus", "method", "task", "seed", "value", "low", "high", "n"]


def run(*, corpus: str, scorer: str, scores: list[Path], resamples: int, out: Path) -> None:
    frames = {
        artifacts.read_record(path, "scores")["parameters"]["seed"]: artifacts.read_frame(
            path, "scores"
        )
        for path in scores
    }
    record = artifacts.provenance("metrics", scores, resamples=resamples)
    artifacts.write_table(out, metrics(corpus, scorer, frames, resamples), record)


def metrics(
    corpus: str, scorer: str, frames: Mapping[int, pd.DataFrame], resamples: int
) -> pd.DataFrame:
    first = next(iter(frames.values()))
    names = first.columns.drop(KEYS)
    # Rankers divide the shuffles between them, and so make one row; each meets every perturbation.
    shuffled = first["shuffle"].str.startswith(tuple(RANKERS.values())).any()
    several = len(names.difference(list(RANKERS) if shuffled else [])) > 1
    rows = [
        {"corpus": corpus, "method": f"{scorer}/{name}" if several else scorer} | row
        for name in names
        for row in summarise(frames, name, resamples)
    ]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"seed": "Int64"})
