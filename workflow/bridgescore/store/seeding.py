"""Random streams that depend on what they are for, and not on the order of the work."""

import numpy as np

from bridgescore.store.files import fingerprint


def generator(*purpose: str | int) -> np.random.Generator:
    return np.random.default_rng(int(fingerprint(purpose), 16))
