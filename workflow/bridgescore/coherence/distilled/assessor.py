"""Assess documents with a distilled model."""

from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import ClassVar

from bridgescore.bridge.encoder import Encoder
from bridgescore.coherence.causal.assessor import assessed
from bridgescore.coherence.causal.reading import FEWEST_SENTENCES
from bridgescore.coherence.distilled.model import DistilledCoherence, predicted
from bridgescore.coherence.distilled.reading import Reader
from bridgescore.coherence.interface import Advance, Assessment, Documents
from bridgescore.threads import one_blas_thread


@dataclass(frozen=True)
class DistilledAssessor:
    reader: Reader
    encoder: Encoder
    coherence: DistilledCoherence

    fewest_sentences: ClassVar[int] = FEWEST_SENTENCES
    batch_sentences: ClassVar[int] = 2048

    def __call__(self, documents: Documents, advance: Advance) -> list[Assessment]:
        head, longest, results = Encoder.of(self.coherence.head), self.reader.spec.max_tokens, []
        with one_blas_thread():
            for number, group in groupby(self.reader(documents), itemgetter(0)):
                windows = []
                for _, features in group:
                    points = self.encoder(features["embedding"])
                    windows.append(predicted(head, features) | {"trajectory": points})
                    advance(len(points) - (len(windows) > 1))
                results.append(assessed(self.coherence, documents[number], windows, longest))
        return results
