"""Trajectories, perceptrons and permutations -> SPM+CLS or BBScore+CLS."""

from pathlib import Path

from bridgescore.bridge import classifier
from bridgescore.stages import loading, rankers


def run(
    *,
    classifiers: Path,
    trajectories: Path,
    covariance: Path,
    domain: str,
    permutations: Path,
    out: Path,
) -> None:
    fitted = loading.covariance_of(covariance, domain)
    paths = loading.vectors(trajectories, "trajectories")
    documents = {name: classifier.Document(path, *fitted) for name, path in paths}
    rankers.score(classifier, classifiers, documents, permutations, [trajectories, covariance], out)
