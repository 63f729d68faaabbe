"""What two passes of a language model make of a document. Free of torch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FEWEST_SENTENCES = 2

Floats = NDArray[np.floating]
Window = tuple[tuple[int, ...], ...]  # the token ids of sentences that are read in one go


class Pass(NamedTuple):
    """One reading of one sentence."""

    log_probability: Floats  # of each token
    states: Floats  # (3, width): the mean at an earlier layer, and a later one's mean and last


@dataclass(frozen=True)
class Reading:
    """Of one window. Each field has an item for each sentence."""

    tokens: Window
    context: Sequence[Pass]  # after the sentences before it
    alone: Sequence[Pass]
    truncated: Sequence[bool]

    def __len__(self) -> int:
        return len(self.tokens)

    def first(self, count: int) -> "Reading":
        """No token sees a later one, so this is also the reading of these sentences alone."""
        parts = self.context[:count], self.alone[:count], self.truncated[:count]
        return Reading(self.tokens[:count], *parts)


def spans(lengths: Sequence[int], window: int) -> Iterator[range]:
    """The sentences of each window. Any two must fit in one.

    A window starts with the last sentence of the one before, so every transition lies within
    one. That sentence has no context there, so this is also its pass alone, and not a third.
    """
    start, used = 0, 0
    for index, length in enumerate(lengths):
        if used + length > window:
            yield range(start, index)
            start, used = index - 1, lengths[index - 1]
        used += length
    yield range(start, len(lengths))
