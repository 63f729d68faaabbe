"""A filter step for datatrove."""

from functools import lru_cache
from typing import Any

from datatrove.data import Document
from datatrove.pipeline.filters.base_filter import BaseFilter

from bridgescore import Scorer

_loaded = lru_cache(1)(Scorer.load)  # once in each worker, and never pickled


class CoherenceFilter(BaseFilter):  # type: ignore[misc]
    """Keeps the documents that reach `min_coherence`, and puts `coherence` in their metadata.

    `options`, such as `precision`, go to `Scorer.load`.
    """

    name = "bridgescore"

    def __init__(
        self,
        min_coherence: float = 0.05,
        *,
        keep_unscored: bool = False,
        model: str | None = None,
        exclusion_writer: Any = None,
        batch_size: int = 32,
        **options: Any,
    ) -> None:
        super().__init__(exclusion_writer, batch_size)
        self.min_coherence, self.keep_unscored = min_coherence, keep_unscored
        self.model, self.options = model, options

    def filter(self, doc: Document) -> tuple[bool, str]:
        return self.filter_batch([doc])[0]

    def filter_batch(self, batch: list[Document]) -> list[tuple[bool, str]]:
        scores = _loaded(self.model, **self.options).score([doc.text for doc in batch])
        for doc, score in zip(batch, scores, strict=True):
            doc.metadata["coherence"] = score.coherence
        return [
            (self.keep_unscored, "unscored")
            if score.coherence is None
            else (score.coherence >= self.min_coherence, "incoherent")
            for score in scores
        ]
