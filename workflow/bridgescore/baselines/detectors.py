"""Detectors of machine text that ask a language model. For each, higher is more machine-like.

DetectGPT is from Mitchell et al. 2023, and Fast-DetectGPT from Bao et al. 2024.
"""

from collections.abc import Sequence

import numpy as np

from bridgescore.backbone.spec import Surprise


def log_likelihood(text: Surprise) -> float:
    """For each token."""
    return text.log_probability / max(text.tokens, 1)


def fast_detectgpt(text: Surprise) -> float:
    return float((text.log_probability - text.expectation) / (np.sqrt(text.variance) or 1.0))


def detectgpt(text: Surprise, variants: Sequence[Surprise]) -> float:
    """How far a text stands above its variants: in their deviations, if they have one."""
    others = np.array(list(map(log_likelihood, variants)))
    deviation = others.std(ddof=1) if np.ptp(others) else 1.0
    return float((log_likelihood(text) - others.mean()) / deviation)
