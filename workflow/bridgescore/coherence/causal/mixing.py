"""Choose the mixing weights: to agree with people, and to tell undamaged text from damaged."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from bridgescore.arrays import Array
from bridgescore.coherence.causal.calibrating import Originals, Probed, summaries
from bridgescore.coherence.causal.examples import DEGRADING
from bridgescore.coherence.causal.model import Mixing, Summary, standardised
from bridgescore.evaluation.accuracy import mixed
from bridgescore.evaluation.agreement import spearman
from bridgescore.evaluation.shuffles import ORIGINAL

# In units of Spearman's correlation. Rated sets hold few faults of order, so by themselves they
# would give it next to no weight.
_AUROC_WORTH = 0.5
START = np.log([1, 1, 1, 100])
_PENALTY = 0.002  # on the squared distance from there
_EVALUATIONS = 200


class Rated(NamedTuple):
    """The texts of one set that are long enough for a score."""

    summary: Summary
    ratings: Array
    groups: NDArray[np.intp]  # from 0; a text is compared only with those of its own


def fit(probed: Sequence[Probed], rated: Sequence[Rated]) -> Mixing:
    """The search runs over the logarithms of the weights, so that each stays positive."""
    merit = _merit(probed, rated)

    def loss(logs: Array) -> float:
        return _PENALTY * float(np.square(logs - START).sum()) - merit(Mixing(*np.exp(logs)))

    simplex = START + np.eye(len(START) + 1, len(START), -1) * [-0.5, -0.5, -0.5, 0.5]
    options: Any = {"initial_simplex": simplex, "maxfev": _EVALUATIONS, "xatol": 0.01}
    return Mixing(*np.exp(minimize(loss, START, method="Nelder-Mead", options=options).x))


def _merit(probed: Sequence[Probed], rated: Sequence[Rated]) -> Callable[[Mixing], float]:
    reference, perturbations = Originals(probed), np.array([item.perturbation for item in probed])
    summarised = [summaries([item.values for item in probed]), *(texts.summary for texts in rated)]
    standards = [standardised(summary, reference.parts) for summary in summarised]

    def merit(mixing: Mixing) -> float:
        total = reference.total(mixing)
        scores, *of_rated = (total(mixing(standard), standard.words) for standard in standards)
        originals = scores[perturbations == ORIGINAL]
        aurocs = [_auroc(originals, scores[perturbations == name]) for name in DEGRADING]
        pairs = zip(of_rated, rated, strict=True)
        agreements = [
            spearman(rated_scores, texts.ratings, texts.groups) for rated_scores, texts in pairs
        ]
        return float(np.mean(agreements or [0]) + _AUROC_WORTH * np.sum(aurocs))

    return merit


def _auroc(originals: Array, copies: Array) -> float:
    task = mixed(-originals, -copies, np.zeros(len(copies), np.intp))
    return float(task.accuracy(np.ones(len(originals)))) / 100
