"""The scores under test. A new one is a function and a line in one of these tables."""

from collections.abc import Callable

from bridgescore.baselines.bbscore import bbscore
from bridgescore.bridge.likelihood import Array, log_likelihood, spm
from bridgescore.evaluation.shuffles import KINDS

# Each takes trajectories (copies, sentences, d), the domain's covariance and its variance.
TRAJECTORY_SCORES: dict[str, Callable[[Array, Array, float], Array]] = {
    "spm": lambda paths, covariance, variance: spm(paths, covariance),
    "loglik": lambda paths, covariance, variance: log_likelihood(paths, covariance),
    "bbscore": lambda paths, covariance, variance: bbscore(paths, variance),
}

# The columns of a trained method. Of shuffles, each is judged on the kind that trained it.
RANKERS = {f"{kind}_ranker": kind for kind in KINDS}

# For every other score, lower is more coherent. Never flipped to suit a result.
HIGHER_IS_BETTER = {"loglik", "cosine", "coherence", *RANKERS}


def unjudged(score: str) -> tuple[str, ...]:
    """The kinds of shuffle that are another ranker's."""
    return tuple(kind for kind in KINDS if kind != RANKERS.get(score, kind))


def oriented(score: str) -> int:
    """The sign that makes higher more coherent."""
    return 1 if score in HIGHER_IS_BETTER else -1
