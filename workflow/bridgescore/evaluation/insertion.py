"""Put a sentence of another document into a document, and see if the worst step touches it."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from bridgescore.arrays import Array
from bridgescore.store.seeding import generator

INSERTION = "insertion"

# (documents, copies, 3): the index that the sentence takes, its document, and its index there
Insertions = NDArray[np.int64]


def draw(lengths: Sequence[int], copies: int, *purpose: str | int) -> Insertions:
    """Any sentence of any other document, between any two neighbours. Needs two documents."""
    random = generator(*purpose, INSERTION)
    sizes, shape = np.asarray(lengths), (len(lengths), copies)
    owners = np.arange(len(sizes))[:, None]
    donors = (owners + random.integers(1, len(sizes), shape)) % len(sizes)
    positions = random.integers(1, sizes[:, None], shape)
    return np.stack([positions, donors, random.integers(sizes[donors])], axis=-1)


def worst_steps(
    documents: Sequence[Array], insertions: Insertions, badness: Callable[[Array], Array]
) -> NDArray[np.intp]:
    """For each copy, the index of the sentence after the step that `badness` puts highest."""

    def copy(document: Array, position: int, donor: int, index: int) -> Array:
        return np.insert(document, position, documents[donor][index], axis=0)

    worst = [
        1 + badness(np.stack([copy(document, *row) for row in rows])).argmax(axis=-1)
        for document, rows in zip(documents, insertions, strict=True)
    ]
    return np.array(worst)


def touches(worst: NDArray[np.integer], positions: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Whether the worst step leads to the inserted sentence or away from it."""
    result: NDArray[np.bool_] = (worst == positions) | (worst == positions + 1)
    return result
