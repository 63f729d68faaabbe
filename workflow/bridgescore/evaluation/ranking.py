"""Train a method to rank originals above their copies: one ranker for each kind of shuffle."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import numpy as np

from bridgescore.arrays import Array, Orders
from bridgescore.errors import InputError
from bridgescore.evaluation.selection import HeldOut, Settings, grid
from bridgescore.evaluation.shuffles import PAPER_SHUFFLES, draw_all
from bridgescore.store.seeding import generator

Weights = Mapping[str, Array]
# Called anew, it gives new copies of each training document. Row 0 of the orders is the original.
Examples = Callable[[], list[tuple[Any, Orders]]]

_COPIES = 10

log = logging.getLogger(__name__)


class Method(Protocol):
    """A module. What a document is, is its own affair; `len` must give the number of sentences."""

    def fit(self, examples: Examples, seed: int, settings: Settings) -> Iterator[Weights]:
        """The weights after each epoch."""

    def scorer(self, weights: Weights, settings: Settings) -> Callable[[Any, Orders], Array]:
        """A function of a document and its orders. Higher is more coherent."""


@dataclass(frozen=True)
class Ranker:
    weights: Weights
    settings: Settings
    epoch: int
    validation: float


def train(
    method: Method,
    kind: str,
    documents: tuple[Sequence[Any], Sequence[Any]],
    settings: Settings,
    seed: int,
) -> Ranker | None:
    """The best candidate and epoch on validation documents. None if documents are too short.

    `documents` are those for training and those for validation.
    """
    training, validation = documents
    shuffles = [shuffle for shuffle in PAPER_SHUFFLES if shuffle.startswith(kind)]
    held_out = HeldOut(validation, shuffles, "validation", seed)
    if not all(_examples(split, shuffles, generator("any")) for split in documents):
        log.warning("no %s ranker: the training or validation documents are too short", kind)
        return None
    best = None
    for candidate in grid(settings):
        examples = partial(_examples, training, shuffles, generator("ranker", seed))
        for epoch, weights in enumerate(method.fit(examples, seed, candidate), 1):
            if not all(np.isfinite(values).all() for values in weights.values()):
                raise InputError("training diverged: lower `learning_rate`")
            accuracy = _accuracy(held_out, method.scorer(weights, candidate))
            log.info("%s %s epoch %d: validation %.2f", kind, candidate, epoch, accuracy)
            if best is None or accuracy > best.validation:
                best = Ranker(weights, candidate, epoch, accuracy)
    return best


def _examples(
    documents: Sequence[Any], shuffles: Sequence[str], random: np.random.Generator
) -> list[tuple[Any, Orders]]:
    shuffled = (documents[index] for index in random.permutation(len(documents)))
    drawn = (
        (d, draw_all(len(d), shuffles, _COPIES, int(random.integers(2**62)))) for d in shuffled
    )
    return [(document, orders) for document, (_, orders) in drawn if len(orders) > 1]


def _accuracy(held_out: HeldOut, score: Callable[[Any, Orders], Array]) -> float:
    tasks = held_out.shuffle_tasks(
        held_out.documents, lambda document, orders: -score(document, orders)
    )
    everyone = np.ones(len(held_out.documents))
    return float(np.mean([task.accuracy(everyone) for task in tasks.values()]))
