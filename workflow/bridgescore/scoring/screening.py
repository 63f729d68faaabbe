"""Score with a cheap model first, and with a costly one only where the decision is close."""

import math
from collections.abc import Callable, Iterator
from statistics import NormalDist

from bridgescore.corpus.source import Text
from bridgescore.scoring.documents import Texts, batches
from bridgescore.scoring.results import Score

Stream = Callable[[Texts], Iterator[Score]]

_DOCUMENTS = 1024  # at a time, so that the close ones fill a batch


def screened(
    cheap: Stream, costly: Stream, threshold: float, margin: float, texts: Texts
) -> Iterator[Score]:
    """`margin` is in standard scores, as is `raw`."""
    for batch in batches(texts, _itself, lambda batch: len(batch) == _DOCUMENTS):
        scores = list(cheap(batch))
        close = [
            at for at, score in enumerate(scores) if is_close(score.coherence, threshold, margin)
        ]
        for at, score in zip(close, costly([batch[at] for at in close]), strict=True):
            scores[at] = score
        yield from scores


def is_close(coherence: float | None, threshold: float, margin: float) -> bool:
    """A text with no score is close to nothing."""
    return coherence is not None and abs(_standard(coherence) - _standard(threshold)) < margin


def _standard(share: float) -> float:
    return NormalDist().inv_cdf(share) if 0 < share < 1 else math.copysign(math.inf, share - 0.5)


def _itself(text: Text) -> Text:
    return text
