"""Perturbed copies of a document, as sentence indices. One past its end is a second document's."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bridgescore.evaluation.shuffles import ORIGINAL
from bridgescore.store.seeding import generator

Order = NDArray[np.intp]
Random = np.random.Generator

_PASSAGE = 3  # sentences that a deletion takes


def _reversal(length: int, donor: int, random: Random) -> Order:
    return np.arange(length)[::-1]


def _insertion(length: int, donor: int, random: Random) -> Order:
    """Any sentence of the donor, between any two neighbours."""
    return np.insert(np.arange(length), random.integers(1, length), length + random.integers(donor))


def _splice(length: int, donor: int, random: Random) -> Order:
    """The document's start and the donor's end, at the document's length."""
    cut = max(_middle(length, random), length - donor + 1)
    return np.concatenate([np.arange(cut), np.arange(cut + donor, length + donor)])


def _deletion(length: int, donor: int, random: Random) -> Order:
    start = random.integers(1, length - _PASSAGE)
    return np.delete(np.arange(length), start + np.arange(_PASSAGE))


def _swap(length: int, donor: int, random: Random) -> Order:
    order, first = np.arange(length), random.integers(length - 1)
    order[[first, first + 1]] = first + 1, first
    return order


def _repetition(length: int, donor: int, random: Random) -> Order:
    """One sentence is said up to three more times."""
    counts = np.ones(length, dtype=np.intp)
    counts[random.integers(length)] += random.integers(1, 4)
    return np.repeat(np.arange(length), counts)


def _loop(length: int, donor: int, random: Random) -> Order:
    """From some point on, the last two to four sentences recur in place of the rest."""
    cut = _middle(length, random)
    span = np.arange(max(cut - int(random.integers(2, 5)), 0), cut)
    return np.concatenate([np.arange(cut), np.resize(span, length - cut)])


def _middle(length: int, random: Random) -> int:
    """A place in the middle half, with two sentences or more on each side."""
    margin = max(2, length // 4)
    return int(random.integers(margin, length - margin + 1))


@dataclass(frozen=True)
class Perturbation:
    draw: Callable[[int, int, Random], Order]  # takes the document's length and the donor's
    fewest_sentences: int
    borrows: bool = False


PERTURBATIONS = {
    "reversal": Perturbation(_reversal, 3),
    "insertion": Perturbation(_insertion, 3, borrows=True),
    "splice": Perturbation(_splice, 6, borrows=True),
    "deletion": Perturbation(_deletion, 3 + _PASSAGE),
    "swap": Perturbation(_swap, 3),
    "repetition": Perturbation(_repetition, 3),
    "loop": Perturbation(_loop, 6),
}


class Copy(NamedTuple):
    document: int
    name: str
    donor: int | None
    order: Order


def draw(
    lengths: Sequence[int],
    groups: Sequence[object],
    names: Sequence[str],
    copies: int,
    *purpose: str | int,
) -> Iterator[Copy]:
    """Each document's original, and then `copies` draws of each perturbation, less duplicates.

    A donor is of another group, since stories on one prompt or parts of one text are not foreign.
    """
    labels = np.unique(list(map(str, groups)), return_inverse=True)[1]
    for document, length in enumerate(lengths):
        yield Copy(document, ORIGINAL, None, np.arange(length))
        others = np.flatnonzero(labels != labels[document])
        for name in names:
            kind, random = PERTURBATIONS[name], generator(*purpose, document, name)
            if length < kind.fewest_sentences or (kind.borrows and not len(others)):
                continue
            distinct = {}
            for _ in range(copies):
                donor = int(random.choice(others)) if kind.borrows else None
                order = kind.draw(length, 0 if donor is None else lengths[donor], random)
                distinct[donor, order.tobytes()] = Copy(document, name, donor, order)
            yield from distinct.values()


def broken(order: NDArray[np.integer], length: int) -> NDArray[np.bool_]:
    """The steps of a copy that neither the document, of this length, nor its donor has."""
    result: NDArray[np.bool_] = np.diff(order + (order >= length)) != 1
    return result
