"""What every model offers: sentences in; `coherence` and each transition's surprise out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from bridgescore.arrays import Array

PARTS = ("fluency", "connection", "order", "novelty")
DETAILS = (*PARTS, "raw")
KINDS = ("off-topic", "out-of-order", "repeat", "garbled")  # of finding
FALSE_ALARM_RATE = 0.01  # of a flagged transition
FLAGGED = -float(np.log(FALSE_ALARM_RATE))  # the surprise at which it is

Documents = Sequence[Sequence[str]]  # each as its sentences
Advance = Callable[[int], object]  # is told how many more sentences are done


class Judgement(NamedTuple):
    """Of each sentence: how much it looks like a fault, and like which."""

    surprises: Array
    kinds: Sequence[str]
    similarities: Array  # a band, as in `findings.similarity`


@dataclass(frozen=True)
class Assessment:
    coherence: float
    surprises: Callable[[], Array]  # of each transition; only an explanation asks for them
    repeated: Array  # the share of each sentence's wording that is not new
    trajectory: Array  # a point for each sentence, for `spm`
    details: dict[str, float] = field(default_factory=dict)  # `DETAILS`, if the model has them
    warnings: Sequence[str] = ()
    truncated: int = 0  # how many sentences were cut to fit the backbone
    longest_sentence: int = 0  # the tokens that they were cut to
    # Only an explanation by a model with a classifier has these two. The first is told which
    # sentences open a section. The second gives a sentence's tokens, each with how badly it reads.
    judge: Callable[[Sequence[bool]], Judgement] | None = None
    tokens: Callable[[int], tuple[Sequence[str], Array]] | None = None


class Assessor(Protocol):
    @property
    def fewest_sentences(self) -> int: ...

    @property
    def batch_sentences(self) -> int:
        """How many it is best given at a time."""

    def __call__(self, documents: Documents, advance: Advance, /) -> Sequence[Assessment]:
        """A result does not depend on the other documents, beyond rounding."""
