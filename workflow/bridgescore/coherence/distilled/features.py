"""The student's outputs for a window, as features. Each has a row for each sentence."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from bridgescore.arrays import Array
from bridgescore.coherence.causal.features import Features, first_ngrams
from bridgescore.coherence.distilled import student

_WINDOW = 32  # sentences, at most


def spans(count: int) -> Iterator[range]:
    """Windows of like size. Each starts with the last sentence of the one before."""
    windows = -(-(count - 1) // (_WINDOW - 1))
    edges = ((count - 1) * number // windows for number in range(windows + 1))
    return (range(start, end + 1) for start, end in pairwise(edges))


def window_features(tokens: Sequence[Sequence[int]], outputs: Array, pair: Array) -> Features:
    """`inputs` is what the head reads. Nothing leads to the first sentence."""
    own, count = student.named(outputs), len(tokens)
    sizes = np.array([len(ids) for ids in tokens], np.float32)
    rare = student.rarities(tokens)
    topics = own["topic"] / np.linalg.norm(own["topic"], axis=1, keepdims=True)
    overlap, cosines = student.overlaps(rare), topics @ topics.T
    following = student.following(own, overlap, cosines, pair)
    places = np.arange(count)
    alone = [own["fluency"], own["log_probability"], own["intact"], own["place"], np.log(sizes)]
    alone += [*np.log1p(_seen(rare)), np.log1p(places)]
    pairs = np.stack([following, student.preceding(own), cosines, overlap])
    leading = np.concatenate([np.roll(alone, 1, axis=1), _between(pairs), _chosen(following)])
    leading[:, 0] = 0
    centred = own["place"] - own["place"].mean()
    whole = [centred, centred * np.linspace(-1, 1, count), places == 0, np.full(count, 1 / count)]
    owner = np.repeat(places, sizes.astype(int))
    return {
        "tokens": sizes,
        "counted": np.bincount(owner, first_ngrams([*chain(*tokens)])).astype(float),
        "inputs": np.concatenate([alone, leading, whole], dtype=np.float32).T,
    }


def _seen(rare: Array) -> Array:
    """A sentence's rare tokens: all, and those in the last, any earlier, or only a later one."""
    has = rare > 0
    earlier = has.cumsum(axis=0) - has > 0
    later = (has.sum(axis=0) > 1) & ~earlier
    last = np.roll(has, 1, axis=0) & earlier
    return np.array([(rare * where).sum(axis=1) for where in (True, last, earlier, later)])


def _between(pairs: Array) -> Array:
    """(kinds, sentences, sentences) -> how each sentence stands to those before it."""
    count = pairs.shape[1]
    places, others = np.arange(count), ~np.eye(count, dtype=bool)
    before = places[:, None] < places
    pairs = pairs * others
    means = pairs.sum(axis=(1, 2), keepdims=True) / others.sum()
    # Against both sentences' other pairs, a neighbour is worth 0 in a shuffle.
    rest = (pairs - means) * others
    rest -= (rest.sum(axis=1, keepdims=True) + rest.sum(axis=2, keepdims=True)) / (count - 1)
    rest /= np.sqrt(np.square(rest * others).sum(axis=(1, 2), keepdims=True) / others.sum()) + 0.02
    last, second = places - 1, np.maximum(places - 2, 0)
    columns = [pairs[:, last, places], pairs[:, places, last], pairs[:, second, places]]
    columns += [rest[:, last, places], rest[:, second, places]]
    columns += [(pairs * before).sum(axis=1) / places.clip(min=1)]
    columns += [np.where(before, pairs, pairs.min(axis=(1, 2), keepdims=True)).max(axis=1)]
    return np.concatenate([*columns, means[:, 0].repeat(count, axis=1)])


def _chosen(following: Array) -> Array:
    """How much likelier than chance a sentence is after the one before, and that one before it."""
    count = len(following)
    logits, places = following - 1e4 * np.eye(count), np.arange(count)
    shares = (logits - np.logaddexp.reduce(logits, axis=axis, keepdims=True) for axis in (0, 1))
    return np.array([share[places - 1, places] + np.log(count - 1) for share in shares])
