"""`coherence` as it is, and with one part removed or changed."""

from collections.abc import Iterator, Mapping

from bridgescore.coherence.features.corpus import Corpus
from bridgescore.coherence.features.examples import examples
from bridgescore.coherence.features.fitting import NOVELTY_WEIGHT, calibrated, fit, network
from bridgescore.coherence.features.model import Coherence
from bridgescore.coherence.features.transitions import GROUPS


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
