"""The mean cosine of neighbouring sentences. Needs no training; higher is more coherent."""

import numpy as np

from bridgescore.arrays import Array, Orders
from bridgescore.bridge.encoder import unit

_PAIRS = 2048  # compared at a time, or a novel's would take gigabytes


def score(orders: Orders, embeddings: Array) -> dict[str, Array]:
    return {"cosine": cosine(embeddings, orders)}


def cosine(embeddings: Array, orders: Orders) -> Array:
    """(n, width) and (copies, n) -> (copies,)."""
    units = unit(embeddings)
    # Copies share most of their neighbours, so each distinct pair is compared once.
    codes = orders[:, :-1].astype(np.int64) * len(units) + orders[:, 1:]
    pairs, where = np.unique(codes, return_inverse=True)
    similarity = np.concatenate(
        [
            np.einsum("pw,pw->p", units[part // len(units)], units[part % len(units)])
            for part in np.array_split(pairs, 1 + len(pairs) // _PAIRS)
        ]
    )
    result: Array = similarity[where.reshape(codes.shape)].mean(axis=1)
    return result


def step_distances(embeddings: Array) -> Array:
    """One less the cosine of each two neighbours: (..., n, width) -> (..., n - 1)."""
    units = unit(embeddings)
    result: Array = 1 - np.einsum("...w,...w->...", units[..., :-1, :], units[..., 1:, :])
    return result
