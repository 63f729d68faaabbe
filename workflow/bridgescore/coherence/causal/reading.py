"""What two passes of a language model make of a document. Free of torch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Window = tuple[tuple[int, ...], ...]  # the token ids of sentences that are read in one go


class Pass(NamedTuple):
    """One reading of one sentence."""

    log_probability: Floats  # these two for each token
    entropy: Floats
    states: Floats  # (poolings, width)


@dataclass(frozen=True)
class Reading:
    """Each field has an item for each sentence."""

    sentences: Sequence[str]  # as `canonical.caseless` spells them
    tokens: Sequence[tuple[int, ...]]
    context: Sequence[Pass]  # after the sentences before it
    alone: Sequence[Pass]
    truncated: Sequence[bool]

    def __len__(self) -> int:
        return len(self.sentences)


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
