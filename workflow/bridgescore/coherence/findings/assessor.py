"""Assess documents for an explanation, which takes two more passes than a score."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import ClassVar

from bridgescore.arrays import Array
from bridgescore.coherence.causal.assessor import CausalAssessor
from bridgescore.coherence.causal.features import Features
from bridgescore.coherence.causal.reading import Reading
from bridgescore.coherence.findings.classifier import Classifier, probed
from bridgescore.coherence.findings.features import excess_surprisals, window_features
from bridgescore.coherence.interface import Advance, Assessment, Documents
from bridgescore.threads import one_blas_thread


@dataclass(frozen=True)
class FindingsAssessor:
    scoring: CausalAssessor
    classifier: Classifier

    fewest_sentences: ClassVar[int] = CausalAssessor.fewest_sentences
    batch_sentences: ClassVar[int] = CausalAssessor.batch_sentences

    def __call__(self, documents: Documents, advance: Advance) -> list[Assessment]:
        readings = self.scoring.reader(documents, rereads=True)
        return [
            self._assessment(documents[number], map(itemgetter(1), windows), advance)
            for number, windows in groupby(readings, itemgetter(0))
        ]

    def _assessment(
        self, sentences: Sequence[str], readings: Iterable[Reading], advance: Advance
    ) -> Assessment:
        windows: list[Features] = []
        excesses: list[tuple[Sequence[int], Array]] = []

        def noted() -> Iterator[Reading]:
            for reading in readings:
                pairs = list(zip(reading.tokens, excess_surprisals(reading), strict=True))
                excesses.extend(pairs[bool(windows) :])
                with one_blas_thread():
                    windows.append(probed(self.classifier.probes, window_features(reading)))
                yield reading

        def tokens(index: int) -> tuple[Sequence[str], Array]:
            return self.scoring.reader.spelled(excesses[index][0]), excesses[index][1]

        assessment = self.scoring.assessment(sentences, noted(), advance)
        return replace(
            assessment, judge=partial(self.classifier, windows, sentences), tokens=tokens
        )
