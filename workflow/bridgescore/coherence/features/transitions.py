"""Numbers that describe each step from one sentence to the next. None looks at all pairs.

A feature has the shape (orders, steps), or one that broadcasts to it.
"""

from collections.abc import Callable

import numpy as np

from bridgescore.arrays import Array
from bridgescore.coherence.document import EmbeddedDocument, Integers, shared
from bridgescore.coherence.features.statistics import OPENERS, STEMS, DomainStatistics, places

_FLOOR = 25  # added to a sentence's weight of words: about that of one rare word


def _neighbours(
    document: EmbeddedDocument, statistics: DomainStatistics, orders: Integers
) -> list[Array]:
    """Likeness in what changes slowly, at three time scales."""
    slow = _centred(document) @ statistics.slow
    units = _unit(slow)
    near = [_lift(slow, slow, orders), _lift(units, units, orders)]
    return [*near, _lift(units, units, orders, lag=2), *_across(units, orders, 3)]


def _direction(
    document: EmbeddedDocument, statistics: DomainStatistics, orders: Integers
) -> list[Array]:
    """Whether the step goes the way that such steps go."""
    points = _centred(document)
    return [_lift(points @ statistics.before, points @ statistics.after, orders)]


def _position(
    document: EmbeddedDocument, statistics: DomainStatistics, orders: Integers
) -> list[Array]:
    """How well a sentence, and its first word, suit their place."""
    openers = statistics.openers[[words.opener % OPENERS for words in document.words]]
    fits = []
    for hints in (_centred(document) @ statistics.drift, openers - openers.mean(axis=0)):
        fit = (hints[orders] * places(len(document))).sum(axis=-1)
        fit[:, 1] += fit[:, 0]  # no step leads to the first sentence
        fits.append(fit[:, 1:])
    return fits


def _topic(
    document: EmbeddedDocument, statistics: DomainStatistics, orders: Integers
) -> list[Array]:
    """Whether both sides of the step are on the document's subject."""
    units = _unit((document.vectors - statistics.centre) @ statistics.topics)
    belonging = (units @ units.sum(axis=0) - 1) / (len(document) - 1)
    lesser = np.minimum(belonging[orders[:, :-1]], belonging[orders[:, 1:]]) - belonging.mean()
    return [_lift(units, units, orders), lesser, belonging.mean(), *_across(units, orders, 4, 16)]


def _words(
    document: EmbeddedDocument, statistics: DomainStatistics, orders: Integers
) -> list[Array]:
    """Rare words that a sentence takes up or hands on, and chains of them over the step."""
    length, stems = len(document), [words.stems for words in document.words]
    recurrences = shared(stems).recurrences(orders)
    place, gap, rarity = (
        recurrences.place,
        recurrences.gap,
        statistics.rarity[recurrences.item % STEMS],
    )
    weight = _FLOOR + np.array([statistics.rarity[hashes % STEMS].sum() for hashes in stems])

    def at(where: Integers, values: Array) -> Array:
        return recurrences.totals(where, values, length + 1)[:, 1:length]

    def chains(longest: int) -> Array:
        kept = rarity * (gap <= longest)
        spanning = (at(place - gap + 1, kept) - at(place + 1, kept)).cumsum(axis=1)
        result: Array = np.log1p(spanning.clip(min=0) / weight.mean())
        return result

    taken = [at(place, rarity * near) for near in (gap == 1, (gap > 1) & (gap <= 3), gap > 0)]
    handed = at(place - gap, rarity * (gap > 0))
    # In a random order, an item of h sentences lies on h (h - 1) / n steps.
    neighbouring = at(place, (gap == 1) / (recurrences.holders - 1))
    by_chance = (recurrences.holders / (recurrences.holders - 1)).sum() / (length * (length - 1))
    sizes = np.log(weight)[orders]
    return [
        *(np.sqrt(part / weight[orders[:, 1:]]) for part in (*taken, handed)),
        np.log1p(neighbouring) - np.log1p(by_chance),
        chains(5),
        chains(40),
        sizes[:, :-1],
        sizes[:, 1:],
    ]


GROUPS: dict[str, Callable[[EmbeddedDocument, DomainStatistics, Integers], list[Array]]] = {
    "neighbours": _neighbours,
    "direction": _direction,
    "position": _position,
    "topic": _topic,
    "words": _words,
}
_SIZES = {"neighbours": 4, "direction": 1, "position": 2, "topic": 5, "words": 9, "": 2}
COLUMNS = np.repeat(list(_SIZES), list(_SIZES.values()))  # the group of each feature


def features(document: EmbeddedDocument, statistics: DomainStatistics, orders: Integers) -> Array:
    """(orders, steps, features). The last two say how much context the others had."""
    length, step = len(document), np.arange(1, len(document))
    columns = [
        feature
        for group in GROUPS.values()
        for feature in group(document, statistics.single, orders)
    ]
    columns += [1 / np.minimum(step, length - step), np.full((), length**-0.5)]
    return np.stack(np.broadcast_arrays(*columns), axis=-1, dtype=np.float32)


def _centred(document: EmbeddedDocument) -> Array:
    result: Array = document.vectors - document.vectors.mean(axis=0)
    return result


def _unit(vectors: Array) -> Array:
    result: Array = vectors / np.sqrt(_dot(vectors, vectors)[..., None] + 1e-10)
    return result


def _dot(left: Array, right: Array) -> Array:
    result: Array = np.einsum("...w,...w->...", left, right)
    return result


def _lift(left: Array, right: Array, orders: Integers, lag: int = 1) -> Array:
    """The product of two sentences that lie `lag` apart, less its mean over random orders."""
    length = len(left)
    pairs = left.sum(axis=0) @ right.sum(axis=0) - _dot(left, right).sum()
    result = np.zeros((len(orders), length - 1), np.float32)
    products = _dot(left[orders[:, :-lag]], right[orders[:, lag:]])
    result[:, lag - 1 :] = products - pairs / (length * (length - 1))
    return result


def _across(vectors: Array, orders: Integers, *widths: int) -> list[Array]:
    """The cosine of the sums of so many sentences before and after the step."""
    length, step = len(vectors), np.arange(1, len(vectors))
    running = np.zeros((len(orders), length + 1, vectors.shape[1]))
    np.cumsum(vectors[orders], axis=1, out=running[:, 1:])
    cosines: list[Array] = []
    for width in widths:
        before = running[:, 1:-1] - running[:, (step - width).clip(min=0)]
        after = running[:, (step + width).clip(max=length)] - running[:, 1:-1]
        sizes = np.sqrt(_dot(before, before) * _dot(after, after) + 1e-20)
        cosines.append(_dot(before, after) / sizes)
    return cosines
