"""A sample's perplexities, and other scorers' scores of all pairs -> accuracies on the sample."""

from pathlib import Path

import pandas as pd

from bridgescore import artifacts
from bridgescore.stages.measure import metrics


def run(
    *,
    sample: Path,
    perplexity: Path,
    scores: list[Path],
    scorers: list[str],
    resamples: int,
    out: Path,
) -> None:
    drawn = artifacts.read_record(sample, "permutations")["parameters"]
    rows = artifacts.read_frame(sample, "permutations", ["row"]).row
    frames = {"perplexity": artifacts.read_frame(perplexity, "scores")}
    for scorer, path in zip(scorers, scores, strict=True):
        frames[scorer] = artifacts.read_frame(path, "scores").iloc[rows]
    found = [metrics(drawn["corpus"], s, {drawn["seed"]: f}, resamples) for s, f in frames.items()]
    record = artifacts.provenance("metrics", [sample, perplexity, *scores], resamples=resamples)
    artifacts.write_table(out, pd.concat(found), record)
