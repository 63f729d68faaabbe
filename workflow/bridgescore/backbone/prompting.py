"""How a prompt is put to a causal model, and what comes back. Free of torch."""

from dataclasses import dataclass

from bridgescore.arrays import Array
from bridgescore.errors import InputError

SLOT = "{prompt}"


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
