"""Sampled documents and perturbed copies, as features from statistics that have not seen them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from bridgescore.arrays import MIN_SENTENCES, Array
from bridgescore.coherence.document import EmbeddedDocument
from bridgescore.coherence.features import statistics
from bridgescore.coherence.features.corpus import FOLDS, Corpus, Sampled
from bridgescore.coherence.features.statistics import DomainStatistics
from bridgescore.coherence.features.transitions import features
from bridgescore.coherence.novelty import lexical_novelty
from bridgescore.errors import InputError
from bridgescore.evaluation import perturbations
from bridgescore.evaluation.shuffles import PAPER_SHUFFLES, draw_all
from bridgescore.store.seeding import generator

_BORROWED = 0.15  # the weight of other domains' documents in a domain's statistics
_COPIES = 2
_PERTURBATIONS = ("reversal", "swap", "insertion", "splice", "deletion")
_OPENINGS = 0.3  # the share of documents whose first few sentences are an example too


@dataclass(frozen=True)
class Example:
    """A document and then its copies, without repeats."""

    domain: str
    names: list[str]
    features: list[Array]  # for each, (steps, features)
    broken: list[NDArray[np.bool_]]  # which of its steps the document does not have
    lexical_novelty: float  # these two are the document's
    distinct: float  # the share of its sentences that are no repeats


def statistics_of(
    corpora: Mapping[str, Corpus], domain: str, without: int | None = None
) -> DomainStatistics:
    """`without` is a fold to leave out."""
    kept = {
        name: [sums for fold, sums in enumerate(corpus.sums) if fold != without]
        for name, corpus in corpora.items()
    }
    local = statistics.total((1, sums) for sums in kept.pop(domain))
    if not local:
        raise InputError(f"{domain}: fitting needs documents of two or more groups")
    others = ((_BORROWED, sums) for parts in kept.values() for sums in parts)
    sums = statistics.total([(1, local), *others])
    # An unseen word must be as rare with a fold left out as with none, or calibration is off.
    whole = sum(c.documents * (1 if name == domain else _BORROWED) for name, c in corpora.items())
    sums = statistics.total([(whole / float(sums["documents"]), sums)])
    return statistics.solve(sums, local["means"] / local["documents"])


def examples(corpora: Mapping[str, Corpus], seed: int) -> Iterator[Example]:
    for domain, corpus in corpora.items():
        folds = [statistics_of(corpora, domain, fold) for fold in range(FOLDS)]
        sample = [*corpus.sample, *_openings(corpus.sample, generator("openings", seed, domain))]
        documents = [_distinct(sampled.document) for sampled in sample]
        lengths, groups = list(map(len, documents)), [sampled.group for sampled in sample]
        drawn = perturbations.draw(lengths, groups, _PERTURBATIONS, _COPIES, "fit", seed, domain)
        for index, (_, *copies) in groupby(drawn, lambda copy: copy.document):
            document, unseen = documents[index], folds[sample[index].fold]
            names, orders = draw_all(
                len(document), PAPER_SHUFFLES, _COPIES, "fit", seed, domain, index
            )
            rows, broken = list(features(document, unseen, orders)), list(np.diff(orders) != 1)
            for copy in copies:
                both = document if copy.donor is None else document + documents[copy.donor]
                names.append(copy.name)
                rows += [*features(both.take(copy.order), unseen, np.arange(len(copy.order))[None])]
                broken.append(perturbations.broken(copy.order, len(document)))
            novelty = float(lexical_novelty(document, orders[:1])[0])
            yield Example(
                domain, names, rows, broken, novelty, len(document) / len(sample[index].document)
            )


def _distinct(document: EmbeddedDocument) -> EmbeddedDocument:
    distinct, orders = document.distinct(np.arange(len(document))[None])
    return distinct.take(orders[0])


def _openings(sample: Sequence[Sampled], random: np.random.Generator) -> Iterator[Sampled]:
    """They stand for documents that are shorter than nearly all of the corpus's own."""
    shortest = np.quantile([len(sampled.document) for sampled in sample], 0.02)
    for item in sample:
        length = int(np.exp(random.uniform(np.log(MIN_SENTENCES), np.log(shortest))))
        document = _distinct(item.document)
        if random.random() < _OPENINGS and MIN_SENTENCES <= length < min(shortest, len(document)):
            yield Sampled(document.take(np.arange(length)), item.group, item.fold)
