"""What decides a model's results, and the results themselves. Free of torch."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bridgescore.arrays import Array
from bridgescore.errors import InputError

POOLINGS = ("eot", "mean")
PRECISIONS = ("float32", "int8", "float16", "bfloat16")
SLOT = "{prompt}"


@dataclass(frozen=True)
class BackboneSpec:
    model: str  # hub name or folder
    revision: str
    layer: int = -1  # 0 is the token embeddings; negative counts from the last
    max_tokens: int = 512
    precision: str = "float32"

    def __post_init__(self) -> None:
        if self.precision not in PRECISIONS:
            raise InputError(
                f"`precision` is {self.precision!r}, and must be one of {', '.join(PRECISIONS)}"
            )

    def device(self, asked: str) -> str:
        if self.precision != "int8":
            return asked
        if asked == "cuda":
            raise InputError("the `precision` int8 is for the CPU; with CUDA, use float16")
        return "cpu"

    @property
    def is_folder(self) -> bool:
        return self.revision.startswith("sha256:")

    @property
    def label(self) -> str:
        """For a signature, which must not tell where a folder lies."""
        name = Path(self.model).name if self.is_folder else self.model
        return f"{name}@{self.revision.removeprefix('sha256:')[:12]}"


@dataclass(frozen=True)
class Embedded:
    """Both poolings of n sentences, since one pass through the model gives both."""

    pooled: dict[str, NDArray[np.float32]]  # pooling -> (n, hidden)
    tokens: NDArray[np.int32]  # (n,)
    truncated: NDArray[np.bool_]  # (n,)


class Read(NamedTuple):
    """What a causal model makes of each token of a sequence."""

    log_probability: NDArray[np.float32]  # (tokens,)
    states: NDArray[np.float32]  # (tokens, kept layers, width)


class Surprise(NamedTuple):
    """What a causal model makes of a text, as sums over its tokens."""

    tokens: int
    log_probability: float
    expectation: float  # of that log probability, were each token drawn from the model
    variance: float


@dataclass(frozen=True)
class Prompting:
    template: str = SLOT
    new_tokens: int = 16  # the most that are generated
    averaged: int = 6  # how many of the first steps the answer's states are the mean of

    def __post_init__(self) -> None:
        if self.template.count(SLOT) != 1:
            raise InputError(f"`template` must hold {SLOT} once, and is {self.template!r}")


@dataclass(frozen=True)
class Generation:
    """States have the shape (layers + 1, hidden), from the token embeddings on."""

    answer: str
    answer_ids: list[int]  # with the end-of-text token, if it came
    log_probabilities: list[float]  # of each of them
    answer_states: Array  # the mean of the states from which the first tokens were chosen
    prompt_states: Array  # the mean over the tokens of the prompt and its template
    prompt_tokens: int
    truncated: bool  # the prompt's end was cut, to leave room for the answer
    authors_states: Array  # as the answer's, with the prompt's first token in place of its last
