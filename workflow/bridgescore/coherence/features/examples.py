"""Sampled documents and damaged copies, as cues from habits that have not seen them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from bridgescore.arrays import MIN_SENTENCES, Array
from bridgescore.coherence.document import Passage
from bridgescore.coherence.features import statistics
from bridgescore.coherence.features.corpus import FOLDS, Corpus, Sampled
from bridgescore.coherence.features.statistics import Habits
from bridgescore.coherence.features.transitions import cues
from bridgescore.coherence.novelty import freshness
from bridgescore.errors import InputError
from bridgescore.evaluation import perturbations
from bridgescore.evaluation.shuffles import PAPER_SHUFFLES, draw_all
from bridgescore.store.seeding import generator

_BORROWED = 0.15  # the weight of other kinds' documents in a kind's habits
_COPIES = 2
_DAMAGE = ("reversal", "swap", "insertion", "splice", "deletion")
_OPENINGS = 0.3  # the share of documents whose first few sentences are an example too


@dataclass(frozen=True)
class Example:
    """A document and then its copies, without repeats."""

    kind: str
    names: list[str]
    cues: list[Array]  # for each, (steps, cues)
    broken: list[NDArray[np.bool_]]  # which of its steps the document does not have
    freshness: float  # these two are the document's
    distinct: float  # the share of its sentences that are no repeats


def habits_of(corpora: Mapping[str, Corpus], kind: str, without: int | None = None) -> Habits:
    """`without` is a fold to leave out."""
    kept = {
        name: [sums for fold, sums in enumerate(corpus.sums) if fold != without]
        for name, corpus in corpora.items()
    }
    own = statistics.total((1, sums) for sums in kept.pop(kind))
    if not own:
        raise InputError(f"{kind}: fitting needs documents of two or more groups")
    others = ((_BORROWED, sums) for parts in kept.values() for sums in parts)
    sums = statistics.total([(1, own), *others])
    # An unseen word must be as rare with a fold left out as with none, or calibration is off.
    whole = sum(c.documents * (1 if name == kind else _BORROWED) for name, c in corpora.items())
    sums = statistics.total([(whole / float(sums["documents"]), sums)])
    return statistics.solve(sums, own["means"] / own["documents"])


def examples(corpora: Mapping[str, Corpus], seed: int) -> Iterator[Example]:
    for kind, corpus in corpora.items():
        folds = [habits_of(corpora, kind, fold) for fold in range(FOLDS)]
        sample = [*corpus.sample, *_openings(corpus.sample, generator("openings", seed, kind))]
        passages = [_distinct(own.passage) for own in sample]
        lengths, groups = list(map(len, passages)), [own.group for own in sample]
        drawn = perturbations.draw(lengths, groups, _DAMAGE, _COPIES, "fit", seed, kind)
        for index, (_, *copies) in groupby(drawn, lambda copy: copy.document):
            passage, own = passages[index], folds[sample[index].fold]
            names, orders = draw_all(
                len(passage), PAPER_SHUFFLES, _COPIES, "fit", seed, kind, index
            )
            found, broken = list(cues(passage, own, orders)), list(np.diff(orders) != 1)
            for copy in copies:
                both = passage if copy.donor is None else passage + passages[copy.donor]
                names.append(copy.name)
                found += [*cues(both.take(copy.order), own, np.arange(len(copy.order))[None])]
                broken.append(perturbations.broken(copy.order, len(passage)))
            fresh = float(freshness(passage, orders[:1])[0])
            yield Example(
                kind, names, found, broken, fresh, len(passage) / len(sample[index].passage)
            )


def _distinct(passage: Passage) -> Passage:
    distinct, orders = passage.distinct(np.arange(len(passage))[None])
    return distinct.take(orders[0])


def _openings(sample: Sequence[Sampled], random: np.random.Generator) -> Iterator[Sampled]:
    """They stand for documents that are shorter than nearly all of the corpus's own."""
    shortest = np.quantile([len(own.passage) for own in sample], 0.02)
    for own in sample:
        length = int(np.exp(random.uniform(np.log(MIN_SENTENCES), np.log(shortest))))
        passage = _distinct(own.passage)
        if random.random() < _OPENINGS and MIN_SENTENCES <= length < min(shortest, len(passage)):
            yield Sampled(passage.take(np.arange(length)), own.group, own.fold)
