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
    paths = loading.by_name(trajectories, "trajectories", loading.permuted(permutations))

    def document(version: loading.Version) -> classifier.Document:
        return classifier.Document(version.of(paths), *fitted)

    rankers.score(classifier, classifiers, document, permutations, [trajectories, covariance], out)
