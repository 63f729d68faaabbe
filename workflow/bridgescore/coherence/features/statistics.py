"""How sentences follow one another in a domain, in closed form from running sums."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass, fields

import numpy as np

from bridgescore.arrays import Array
from bridgescore.coherence.document import EmbeddedDocument

Sums = dict[str, Array]

OPENERS, STEMS = 512, 2**14  # hash buckets
_WAVES = 6
_RIDGE = 0.3  # as a share of the mean variance
_SLOW, _TURNS, _TOPICS = 64, 32, 96  # directions that are kept
_RARE_OPENER, _RARE_STEM = 30, 5  # added to a count, so that a small one says little


@dataclass(frozen=True)
class DomainStatistics:
    """The matrices with a row for each of an embedding's dimensions project it."""

    centre: Array  # the mean of the documents' means
    slow: Array  # directions in which neighbours are alike
    before: Array  # directions in which one sentence foretells `after` in the next,
    after: Array  # more than the other way round
    drift: Array  # what a sentence says of its place: a column for each of `places`
    openers: Array  # the same for its first word
    topics: Array  # directions that tell documents apart
    rarity: Array  # of each stem

    @functools.cached_property
    def single(self) -> "DomainStatistics":
        """In the precision of the arithmetic."""
        return DomainStatistics(
            *(getattr(self, part.name).astype(np.float32) for part in fields(self))
        )


@functools.lru_cache(maxsize=256)
def places(length: int) -> Array:
    """Slow waves over a document, and marks for its first, second and last sentence."""
    place = np.arange(length)[:, None]
    waves = np.sqrt(2) * np.cos(np.pi * np.arange(1, _WAVES + 1) * (place + 0.5) / length)
    columns = np.hstack([waves, (place == [0, 1, length - 1]) * [3, 2, 2]])
    result: Array = (columns - columns.mean(axis=0)).astype(np.float32)
    return result


def sums_of(document: EmbeddedDocument) -> Sums:
    length, mean = len(document), document.vectors.mean(axis=0, dtype=np.float64)
    points = (document.vectors - mean).astype(np.float32)
    within = points.T @ points
    openers = np.array([words.opener for words in document.words]) % OPENERS
    placed = np.zeros((OPENERS, places(length).shape[1]))
    np.add.at(placed, openers, places(length))
    stems = np.unique(np.concatenate([words.stems for words in document.words]) % STEMS)
    return {
        "documents": np.ones(()),
        "sentences": np.full((), float(length)),
        "means": mean,
        "between": np.outer(mean, mean),
        "within": within.astype(np.float64),
        # Centring alone makes neighbours unlike; this sum is 0 on average over random orders.
        "lagged": (points[:-1].T @ points[1:] + within / length).astype(np.float64),
        "placed": (points.T @ places(length)).astype(np.float64),
        "placed_openers": placed,
        "openers": np.bincount(openers, minlength=OPENERS).astype(float),
        "stems": np.bincount(stems, minlength=STEMS).astype(float),
    }


def total(parts: Iterable[tuple[float, Sums]]) -> Sums:
    """The weighted sum. A part may be empty."""
    result: Sums = {}
    for weight, part in parts:
        for name, values in part.items():
            result[name] = result.get(name, 0) + weight * values
    return result


def scatter_of_means(sums: Sums) -> Array:
    return sums["between"] - np.outer(sums["means"], sums["means"]) / sums["documents"]


def solve(sums: Sums, centre: Array) -> DomainStatistics:
    variances, axes = np.linalg.eigh(sums["within"] / sums["sentences"])
    white = axes / np.sqrt(variances.clip(min=0) + _RIDGE * variances.mean() + 1e-12)
    lagged = white.T @ sums["lagged"] @ white / sums["sentences"]
    likeness, slow = _leading((lagged + lagged.T) / 2, _SLOW)
    turning = (lagged - lagged.T) / 2
    _, turns = _leading(turning.T @ turning, _TURNS)
    spread, topics = _leading(white.T @ scatter_of_means(sums) @ white / sums["documents"], _TOPICS)
    arrays = {
        "centre": centre,
        "slow": white @ slow * np.sqrt(likeness),
        "before": white @ turning @ turns,
        "after": white @ turns,
        "drift": white @ white.T @ sums["placed"] / sums["sentences"],
        "openers": sums["placed_openers"] / (sums["openers"][:, None] + _RARE_OPENER),
        "topics": white @ topics * np.sqrt(spread / (spread + _RIDGE)),
        "rarity": np.log((sums["documents"] + _RARE_STEM + 1) / (sums["stems"] + _RARE_STEM)) ** 2,
    }
    # Half precision is ample, and halves a saved model.
    return DomainStatistics(**{name: values.astype(np.float16) for name, values in arrays.items()})


def _leading(matrix: Array, count: int) -> tuple[Array, Array]:
    values, vectors = np.linalg.eigh(matrix)
    return values[-count:].clip(min=0), vectors[:, -count:]
