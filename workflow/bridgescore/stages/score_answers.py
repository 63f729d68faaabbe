"""Pairs of answers and their trajectories -> each test answer's scores under three covariances."""

from pathlib import Path

import pandas as pd

from bridgescore import artifacts
from bridgescore.baselines.bbscore import bbscore, fit_variance
from bridgescore.bridge.covariance import fit_covariance
from bridgescore.bridge.likelihood import Array, log_likelihood, spm
from bridgescore.evaluation.answers import AUTHORS, TASKS, TRAINING, cases, trajectory
from bridgescore.stages import loading


def run(*, pairs: Path, trajectories: Path, covariance: Path, shrinkage: float, out: Path) -> None:
    frame = artifacts.read_frame(pairs, "pairs")
    vectors = loading.by_name(trajectories, "trajectories")
    fitting = frame[frame.split == "train"].to_dict("records")
    fitted = {task: {TRAINING: loading.covariance_of(covariance, None)} for task in TASKS}
    for task, own in fitted.items():
        for author in AUTHORS:
            paths = [trajectory(vectors, pair, task, author) for pair in fitting]
            own[author] = fit_covariance(paths, shrinkage=shrinkage), fit_variance(paths)
    rows = []
    for pair, task, author in cases(frame[frame.split == "test"]):
        path = trajectory(vectors, pair, task, author)
        row: dict[str, Array] = {}
        for text, (matrix, variance) in fitted[task].items():
            row |= {f"spm_{text}": spm(path, matrix), f"bbscore_{text}": bbscore(path, variance)}
        human, machine = (log_likelihood(path, fitted[task][side][0]) for side in AUTHORS)
        row["likelihood-ratio"] = (machine - human) / (len(path) - 2)
        rows.append(
            {"document": pair[author], "task": task} | {k: float(v) for k, v in row.items()}
        )
    record = artifacts.provenance(
        "answer-scores",
        [pairs, trajectories, covariance],
        corpus=loading.corpus_of(pairs, "pairs"),
        shrinkage=shrinkage,
    )
    artifacts.write_table(out, pd.DataFrame(rows), record)
