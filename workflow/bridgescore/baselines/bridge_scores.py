"""The scores of a trajectory: SPM, its log-likelihood, and BBScore."""

from bridgescore.arrays import Array, Orders
from bridgescore.baselines.bbscore import bbscore
from bridgescore.bridge.likelihood import log_likelihood, spm


def score(orders: Orders, trajectories: Array, covariance: tuple[Array, float]) -> dict[str, Array]:
    """`covariance` is the domain's matrix, and its variance for BBScore."""
    paths, (matrix, variance) = trajectories[orders], covariance
    return {
        "spm": spm(paths, matrix),
        "loglik": log_likelihood(paths, matrix),
        "bbscore": bbscore(paths, variance),
    }
