"""The array types that every layer uses."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.floating]
Orders = NDArray[np.int32]  # (copies, sentences): the sentence at each place of each copy

MIN_SENTENCES = 3  # a bridge's ends are fixed, so its likelihood needs a point between them

_ERFC = np.frompyfunc(math.erfc, 1, 1)


def normal_cdf(values: ArrayLike) -> Array:
    """As `scipy.special.ndtr`, whose import takes longer than to score a short text."""
    return np.asarray(_ERFC(np.divide(values, -math.sqrt(2))) / 2, float)
