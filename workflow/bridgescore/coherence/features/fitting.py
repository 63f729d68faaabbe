"""Corpora of undamaged documents -> a calibrated `Coherence`."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from bridgescore.arrays import Array
from bridgescore.coherence import calibration
from bridgescore.coherence.features import statistics
from bridgescore.coherence.features.corpus import Corpus
from bridgescore.coherence.features.examples import Example, examples, statistics_of
from bridgescore.coherence.features.model import Coherence, Domain, Network, combined
from bridgescore.coherence.features.transitions import GROUPS

# Chosen on the validation documents of the preset `general`; the target `ablation` tries others.
HIDDEN, NOVELTY_WEIGHT = 16, 1.0

_RIDGE = 1.0  # of the covariance that tells domains apart, as a share of its mean variance
_DOUBT = 2.0  # divides the domains' log odds, so that a text between two is held against both


def fit(corpora: Mapping[str, Corpus], seed: int) -> Coherence:
    drawn = list(examples(corpora, seed))
    return calibrated(corpora, drawn, network(drawn, seed))


def network(
    drawn: Sequence[Example], seed: int, *, hidden: int = HIDDEN, without: Collection[str] = ()
) -> Network:
    from bridgescore.coherence.features.training import train  # only this needs torch

    return train(drawn, seed, hidden=hidden, without=without)


def calibrated(
    corpora: Mapping[str, Corpus],
    drawn: Sequence[Example],
    trained: Network,
    weight: float = NOVELTY_WEIGHT,
) -> Coherence:
    domains = {}
    discriminants = dict(zip(corpora, _discriminants(corpora), strict=True))
    for name in sorted(corpora):
        members = [example for example in drawn if example.domain == name]
        scores = [trained(example.features[0]) for example in members]
        lengths = [len(steps) + 1 for steps in scores]
        means = [steps.mean(keepdims=True) for steps in scores]
        novelty = [np.array([example.lexical_novelty]) for example in members]
        order, lexical_novelty = calibration.fit(means, lengths), calibration.fit(novelty, lengths)
        totals = [
            combined(order(mean, n), lexical_novelty(new, n), example.distinct, weight)
            for mean, new, n, example in zip(means, novelty, lengths, members, strict=True)
        ]
        scales = (
            calibration.fit(scores, lengths),
            order,
            lexical_novelty,
            calibration.fit(totals, lengths),
        )
        domains[name] = Domain(statistics_of(corpora, name), discriminants[name], *scales)
    return Coherence(domains, trained, weight)


def _discriminants(corpora: Mapping[str, Corpus]) -> Array:
    """Linear discriminants of the documents' mean embeddings."""
    sums = [statistics.total((1, fold) for fold in corpus.sums) for corpus in corpora.values()]
    centres = np.array([total["means"] / total["documents"] for total in sums])
    spread = np.mean(
        [statistics.scatter_of_means(total) / total["documents"] for total in sums], axis=0
    )
    spread += (_RIDGE * np.trace(spread) / len(spread) + 1e-12) * np.eye(len(spread))
    slopes = np.linalg.solve(spread, centres.T).T
    result: Array = np.column_stack([slopes, -(slopes * centres).sum(axis=1) / 2]) / _DOUBT
    return result


def variants(
    corpora: Mapping[str, Corpus], merged: Corpus, seed: int
) -> Iterator[tuple[str, Coherence]]:
    """`merged` has the documents of all the corpora."""
    drawn = list(examples(corpora, seed))
    whole = network(drawn, seed)
    yield "whole", calibrated(corpora, drawn, whole)
    for group in GROUPS:
        yield f"no {group}", calibrated(corpora, drawn, network(drawn, seed, without=[group]))
    yield "no hidden units", calibrated(corpora, drawn, network(drawn, seed, hidden=0))
    yield "no freshness", calibrated(corpora, drawn, whole, 0)
    yield "double freshness", calibrated(corpora, drawn, whole, 2 * NOVELTY_WEIGHT)
    if len(corpora) > 1:
        yield "one kind of text", fit({"all": merged}, seed)
        first = next(iter(corpora))
        yield f"{first} alone", fit({first: corpora[first]}, seed)
