"""The number of sentences: a control that shows what length alone gives away."""

import numpy as np

from bridgescore.arrays import Array, Orders


def score(orders: Orders) -> dict[str, Array]:
    """Lower wins, as long documents have more distinct copies."""
    return {"length": np.full(len(orders), float(orders.shape[1]))}
