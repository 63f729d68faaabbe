"""Trajectories, a covariance and permutations -> SPM, log-likelihood and BBScore."""

from pathlib import Path

from bridgescore.bridge.likelihood import Array
from bridgescore.evaluation.methods import TRAJECTORY_SCORES
from bridgescore.evaluation.shuffles import Orders
from bridgescore.stages import loading, scores_file


def run(
    *, trajectories: Path, covariance: Path, domain: str, permutations: Path, out: Path
) -> None:
    paths = loading.by_name(trajectories, "trajectories", loading.permuted(permutations))
    fitted = loading.covariance_of(covariance, domain)

    def score(version: loading.Version, orders: Orders) -> dict[str, Array]:
        copies = version.of(paths)[orders]
        return {name: method(copies, *fitted) for name, method in TRAJECTORY_SCORES.items()}

    scores_file.write(out, permutations, [trajectories, covariance], score)
