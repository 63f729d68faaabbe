"""What fitting keeps of a corpus: running sums in five folds, and a bounded sample of documents."""

from dataclasses import dataclass

import numpy as np

from bridgescore.arrays import MIN_SENTENCES
from bridgescore.coherence.document import EmbeddedDocument
from bridgescore.coherence.features.statistics import Sums, sums_of
from bridgescore.store.seeding import generator

FOLDS = 5
_KEPT, _SENTENCES = 400, 128  # documents in the sample, and of each


@dataclass(frozen=True)
class Sampled:
    document: EmbeddedDocument
    group: object
    fold: int


class Corpus:
    def __init__(self, seed: int, folds: dict[str, int] | None = None) -> None:
        """Corpora that are given the same `folds` put a group that they share in the same fold."""
        self.sums: list[Sums] = [{} for _ in range(FOLDS)]
        self.sample: list[Sampled] = []
        self.documents = 0
        self._folds = {} if folds is None else folds
        self._random = generator("coherence", seed)

    def add(self, document: EmbeddedDocument, group: str | None = None) -> None:
        start = document.take(np.arange(min(len(document), _SENTENCES)))
        if len({words.key for words in start.words}) < MIN_SENTENCES:
            return
        sizes = [float(sums.get("documents", 0)) for sums in self.sums]
        fold = int(np.argmin(sizes + self._random.random(FOLDS)))  # one of the smallest
        if group is not None:
            fold = self._folds.setdefault(group, fold)
        for name, values in sums_of(document).items():
            self.sums[fold][name] = self.sums[fold].get(name, 0) + values
        self.documents += 1
        # A reservoir: each document is as likely to be kept as any other.
        self.sample.append(Sampled(start, self.documents if group is None else group, fold))
        if len(self.sample) > _KEPT:
            slot = min(int(self._random.integers(self.documents)), _KEPT)
            self.sample[slot] = self.sample[-1]
            self.sample.pop()
