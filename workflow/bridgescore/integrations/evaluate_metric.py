"""A metric for Hugging Face's `evaluate`: `evaluate.load(evaluate_metric.__file__)`."""

from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any

import datasets
import evaluate

from bridgescore import Scorer

_PARTS = "fluency", "connection", "order", "novelty"
_loaded = lru_cache(1)(Scorer.load)


class Bridgescore(evaluate.Metric):  # type: ignore[misc]
    def _info(self) -> Any:
        return evaluate.MetricInfo(
            description="How coherent each text is, from 0 to 1. It needs no references.",
            citation="",
            features=datasets.Features({"predictions": datasets.Value("string")}),
        )

    def _compute(
        self, predictions: Sequence[str], model: str | None = None, **options: Any
    ) -> dict[str, Any]:
        """`options` go to `Scorer.load`. A text with no score has None, and is 0 in the mean."""
        scorer = _loaded(model, **options)
        scores = scorer.score(predictions)
        columns = {n: [getattr(score, n) for score in scores] for n in ("coherence", *_PARTS)}
        mean = fmean([score.coherence or 0 for score in scores] or [0])
        return {"mean_coherence": mean, **columns, "signature": scorer.signature}
