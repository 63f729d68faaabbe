"""Assess documents with a causal model. Of a window, only a few numbers a sentence are kept."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import ClassVar

from bridgescore.bridge.encoder import Encoder
from bridgescore.coherence.causal.features import Features, joined, window_features, wording
from bridgescore.coherence.causal.model import Calibrated, CausalCoherence, summary
from bridgescore.coherence.causal.reading import FEWEST_SENTENCES, Reader, Reading
from bridgescore.coherence.interface import Advance, Assessment, Documents
from bridgescore.coherence.novelty import repetitive
from bridgescore.threads import one_blas_thread


@dataclass(frozen=True)
class CausalAssessor:
    reader: Reader
    encoder: Encoder
    coherence: CausalCoherence

    fewest_sentences: ClassVar[int] = FEWEST_SENTENCES
    batch_sentences: ClassVar[int] = 768  # enough for full batches of each length

    def __call__(self, documents: Documents, advance: Advance) -> list[Assessment]:
        return [
            self.assessment(documents[number], map(itemgetter(1), windows), advance)
            for number, windows in groupby(self.reader(documents), itemgetter(0))
        ]

    def assessment(
        self,
        sentences: Sequence[str],
        readings: Iterable[Reading],
        advance: Advance,
    ) -> Assessment:
        windows = []
        for reading in readings:
            with one_blas_thread():
                features = window_features(reading)
                points = self.encoder(features["embedding"])
                windows.append(self.coherence.probes(features) | {"trajectory": points})
            advance(len(reading) - (len(windows) > 1))
        return assessed(self.coherence, sentences, windows, self.reader.longest_sentence)


def assessed(
    coherence: Calibrated, sentences: Sequence[str], windows: Iterable[Features], longest: int
) -> Assessment:
    """From each window's values and `trajectory`. A sentence was cut to the `longest` tokens."""
    values = joined(windows) | wording(sentences)
    details = {name: float(score) for name, score in coherence(summary(values)).items()}
    return Assessment(
        coherence=details.pop("coherence"),
        surprises=partial(coherence.surprises, values),
        repeated=values["repeated"],
        trajectory=values["trajectory"],
        details=details,
        warnings=repetitive(sentences, values["repeated"]),
        truncated=int(values["truncated"].sum()),
        longest_sentence=longest,
    )
