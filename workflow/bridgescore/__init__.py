"""Text coherence, and distance from training data, from the trajectory of hidden states.

The names in `__all__` and the two `integrations` are the public interface; the rest is private.
"""

import importlib
from typing import TYPE_CHECKING

__version__ = "0.1.0"
__all__ = [
    "Accuracy",
    "Comparison",
    "Contrast",
    "Estimate",
    "Explanation",
    "InputError",
    "OODDetector",
    "OODScore",
    "Score",
    "Scorer",
    "SystemScore",
    "Transition",
    "read",
]

if TYPE_CHECKING:
    from bridgescore.detector import OODDetector
    from bridgescore.errors import InputError
    from bridgescore.scorer import Scorer, read
    from bridgescore.scoring.results import (
        Accuracy,
        Comparison,
        Contrast,
        Estimate,
        Explanation,
        OODScore,
        Score,
        SystemScore,
        Transition,
    )
else:
    # Snakemake and `--help` import this package too, and neither may wait for numpy.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'bridgescore' has no attribute '{name}'")
        module = {"InputError": "errors", "Scorer": "scorer", "read": "scorer"}
        module["OODDetector"] = "detector"
        return getattr(
            importlib.import_module(f"bridgescore.{module.get(name, 'scoring.results')}"), name
        )

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
