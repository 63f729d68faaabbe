"""Trajectories of training and validation documents -> the perceptrons of a classifier."""

from pathlib import Path
from typing import Any

from bridgescore.bridge import classifier
from bridgescore.stages import loading, rankers


def run(
    *,
    documents: Path,
    trajectories: list[Path],
    covariance: Path,
    score: str,
    settings: dict[str, Any],
    seed: int,
    out: Path,
) -> None:
    def of_split(split: str) -> list[classifier.Document]:
        domains = loading.by_domain(trajectories, "trajectories", loading.usable(documents, split))
        fitted = {domain: loading.covariance_of(covariance, domain) for domain in domains}
        return [classifier.Document(p, *fitted[d]) for d, paths in domains.items() for p in paths]

    def of_kind(kind: str) -> dict[str, Any]:
        # In a list of its own, a list is one value and not values to choose from.
        lists = {"windows": [settings["windows"]], "layers": [settings[f"{kind}_layers"]]}
        return {"score": score} | lists | {k: settings[k] for k in ("learning_rate", "epochs")}

    inputs = [documents, *trajectories, covariance]
    rankers.train(classifier, of_split, of_kind, seed, inputs, out)
