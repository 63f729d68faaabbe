"""The names of the scores that hidden states give. Imports nothing heavy, for `--help`."""

from dataclasses import dataclass
from typing import Literal

ORDERS = range(1, 6)  # of DiSmo
DEFAULT, FALSE_ALARM_RATE = "mahalanobis-input", 0.05


@dataclass(frozen=True)
class Method:
    side: Literal["answer", "prompt", "authors"]  # whose states it reads: see `Generation`
    measure: Literal["volatility", "last", "bridge", "authors", "mean"]
    full: bool = False  # covariances, and not their diagonals
    order: int = 0  # of the differences between layers

    @property
    def fewest_layers(self) -> int:
        """The token embeddings count as one."""
        return {"volatility": 2 + self.order, "bridge": 3, "authors": 9}.get(self.measure, 1)


METHODS = {
    "tv": Method("answer", "volatility"),
    **{f"dismo-{order}": Method("answer", "volatility", order=order) for order in ORDERS},
    "input-embedding": Method("prompt", "last"),
    "output-embedding": Method("answer", "last"),
    "input-embedding-full": Method("prompt", "last", full=True),
    "output-embedding-full": Method("answer", "last", full=True),
    "tv-full": Method("answer", "volatility", full=True),
    "tv-input": Method("prompt", "volatility"),
    "tv-input-full": Method("prompt", "volatility", full=True),
    "bridge": Method("answer", "bridge", full=True),
    "bridge-input": Method("prompt", "bridge", full=True),
    "tv-authors": Method("authors", "authors"),
    "mahalanobis-input": Method("prompt", "mean", full=True),
}
