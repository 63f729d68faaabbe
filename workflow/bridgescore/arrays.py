"""The array types that every layer uses."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
Orders = NDArray[np.int32]  # (copies, sentences): the sentence at each place of each copy

MIN_SENTENCES = 3  # a bridge's ends are fixed, so its likelihood needs a point between them
