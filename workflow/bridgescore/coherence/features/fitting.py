"""Corpora of sound documents -> a calibrated `Coherence`."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from bridgescore.arrays import Array
from bridgescore.coherence import calibration
from bridgescore.coherence.features import statistics
from bridgescore.coherence.features.corpus import Corpus
from bridgescore.coherence.features.examples import Example, examples, habits_of
from bridgescore.coherence.features.model import Coherence, Kind, Network, combined

# Chosen on the validation documents of the preset `general`; the target `ablation` tries others.
HIDDEN, FRESHNESS = 16, 1.0

_RIDGE = 1.0  # of the covariance that tells kinds apart, as a share of its mean variance
_DOUBT = 2.0  # divides the kinds' log odds, so that a text between two is held against both


def fit(corpora: Mapping[str, Corpus], seed: int) -> Coherence:
    drawn = list(examples(corpora, seed))
    return calibrated(corpora, drawn, network(drawn, seed))


def network(
    drawn: Sequence[Example], seed: int, *, hidden: int = HIDDEN, without: Collection[str] = ()
) -> Network:
    from bridgescore.coherence.features.training import train

    return train(drawn, seed, hidden=hidden, without=without)


def calibrated(
    corpora: Mapping[str, Corpus],
    drawn: Sequence[Example],
    trained: Network,
    weight: float = FRESHNESS,
) -> Coherence:
    kinds = {}
    for name, sign in sorted(zip(corpora, _signs(corpora), strict=True), key=lambda pair: pair[0]):
        own = [example for example in drawn if example.kind == name]
        links = [trained(example.cues[0]) for example in own]
        lengths = [len(steps) + 1 for steps in links]
        means = [steps.mean(keepdims=True) for steps in links]
        fresh = [np.array([example.freshness]) for example in own]
        order, freshness = calibration.fit(means, lengths), calibration.fit(fresh, lengths)
        totals = [
            combined(order(mean, n), freshness(new, n), example.distinct, weight)
            for mean, new, n, example in zip(means, fresh, lengths, own, strict=True)
        ]
        scales = calibration.fit(links, lengths), order, freshness, calibration.fit(totals, lengths)
        kinds[name] = Kind(habits_of(corpora, name), sign, *scales)
    return Coherence(kinds, trained, weight)


def _signs(corpora: Mapping[str, Corpus]) -> Array:
    """Linear discriminants of the documents' mean embeddings."""
    sums = [statistics.total((1, fold) for fold in corpus.sums) for corpus in corpora.values()]
    centres = np.array([own["means"] / own["documents"] for own in sums])
    spread = np.mean([statistics.scatter_of_means(own) / own["documents"] for own in sums], axis=0)
    spread += (_RIDGE * np.trace(spread) / len(spread) + 1e-12) * np.eye(len(spread))
    slopes = np.linalg.solve(spread, centres.T).T
    result: Array = np.column_stack([slopes, -(slopes * centres).sum(axis=1) / 2]) / _DOUBT
    return result
