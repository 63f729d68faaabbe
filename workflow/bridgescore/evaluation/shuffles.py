"""Shuffled copies of a document, as arrays of sentence indices."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from bridgescore.arrays import Orders
from bridgescore.store.seeding import generator

ORIGINAL = "original"
WINDOW = 3
_WINDOW_ORDERS = np.array(list(permutations(range(WINDOW)))[1:])  # all but the identity


def block_shuffle(length: int, size: int, random: np.random.Generator) -> NDArray[np.intp]:
    """Blocks of `size` sentences in random order. The last block may be short."""
    rank = random.permutation(-(-length // size))
    return np.argsort(rank[np.arange(length) // size], kind="stable")


def local_shuffle(length: int, windows: int, random: np.random.Generator) -> NDArray[np.intp]:
    """Disjoint windows of three sentences, placed uniformly, each put out of order."""
    # Count each window as one slot, choose the slots, then widen them again.
    slots = np.sort(random.choice(length - (WINDOW - 1) * windows, windows, replace=False))
    starts = (slots + (WINDOW - 1) * np.arange(windows))[:, None]
    order = np.arange(length)
    within = _WINDOW_ORDERS[random.integers(len(_WINDOW_ORDERS), size=windows)]
    order[starts + np.arange(WINDOW)] = starts + within
    return order


@dataclass(frozen=True)
class Kind:
    draw: Callable[[int, int, np.random.Generator], NDArray[np.intp]]
    fewest_sentences: Callable[[int], int]


KINDS = {
    "block": Kind(block_shuffle, lambda size: size + 1),
    "local": Kind(local_shuffle, lambda windows: max(11, WINDOW * windows)),
}
PAPER_SHUFFLES = ("block_1", "block_2", "block_5", "block_10", "local_1", "local_2", "local_3")


def kind_and_size(name: str) -> tuple[str, int]:
    """The parts of a shuffle's or a task's name, such as `block_5`. `swap` has size 0."""
    kind, _, size = name.partition("_")
    return kind, int(size or 0)


def fewest_sentences(shuffle: str) -> int:
    """The length from which a document has copies under a shuffle such as `block_5`."""
    kind, size = kind_and_size(shuffle)
    return KINDS[kind].fewest_sentences(size)


def draw_copies(length: int, shuffle: str, copies: int, random: np.random.Generator) -> Orders:
    """`copies` draws, less duplicates and the identity."""
    kind, size = kind_and_size(shuffle)
    distinct = {tuple(range(length)): None}
    if length >= fewest_sentences(shuffle):
        for _ in range(copies):
            distinct[tuple(KINDS[kind].draw(length, size, random).tolist())] = None
    return np.array(list(distinct), dtype=np.int32)[1:]


def draw_all(
    length: int, shuffles: Sequence[str], copies: int, *purpose: str | int
) -> tuple[list[str], Orders]:
    """The original order and then every copy, each with the name of its shuffle."""
    names, orders = [ORIGINAL], [np.arange(length, dtype=np.int32)[None]]
    for shuffle in shuffles:
        orders.append(draw_copies(length, shuffle, copies, generator(*purpose, shuffle)))
        names += [shuffle] * len(orders[-1])
    return names, np.concatenate(orders)
