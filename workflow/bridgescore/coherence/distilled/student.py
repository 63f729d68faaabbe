"""The student: the first layers of a BERT, with low-rank updates, and linear outputs on top."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np
from safetensors import SafetensorError, safe_open

from bridgescore.arrays import Array
from bridgescore.coherence.stored import Stored
from bridgescore.errors import InputError, first_line

# The width of each output. A sentence's `query` meets the `key` of the one that follows it, and
# its `earlier` meets the `later` of any that comes after it.
OUTPUTS = {"fluency": 1, "log_probability": 1, "intact": 1, "place": 1}
OUTPUTS |= {"topic": 128, "query": 96, "key": 96, "earlier": 32, "later": 32}

_COMMON_IDS = 1900  # about where BERT's vocabulary, in order of frequency, starts to list words

Matrix = TypeVar("Matrix", bound=Any)  # of numpy, or of torch in training


@dataclass(frozen=True)
class Student(Stored):
    KIND: ClassVar[str] = "student"

    up: Mapping[str, Array]  # by the name of a weight, which gains up @ down
    down: Mapping[str, Array]
    shifts: Mapping[str, Array]  # what each bias and each norm's gain gains
    weight: Array  # (2 * width, outputs): of the first token's state, and of the mean state
    bias: Array
    pair: Array  # the weights in `following`

    def updated(self, weights: Mapping[str, Array]) -> dict[str, Array]:
        gains: dict[str, Array] = {
            n: up.astype(np.float32) @ self.down[n] for n, up in self.up.items()
        }
        gains.update(self.shifts)
        return {name: weight + gains.get(name, 0) for name, weight in weights.items()}


def named(outputs: Matrix) -> dict[str, Matrix]:
    ends = np.cumsum(list(OUTPUTS.values())).tolist()
    return {
        name: outputs[:, end - size : end] if size > 1 else outputs[:, end - 1]
        for (name, size), end in zip(OUTPUTS.items(), ends, strict=True)
    }


def following(
    outputs: Mapping[str, Matrix], overlap: Matrix, cosines: Matrix, pair: Matrix
) -> Matrix:
    """The logit that each column's sentence directly follows each row's."""
    mixed = 10 * (pair[0] * overlap + pair[1] * cosines + pair[2])
    result: Matrix = outputs["query"] @ outputs["key"].T / 8 + mixed
    return result


def preceding(outputs: Mapping[str, Matrix]) -> Matrix:
    """The logit that each row's sentence comes anywhere before each column's."""
    ahead = outputs["earlier"] @ outputs["later"].T / 8 - outputs["place"][:, None]
    result: Matrix = ahead - ahead.T
    return result


def pretrained(folder: Path, layers: int) -> tuple[dict[str, Any], dict[str, Array], str]:
    """A BERT's configuration, the weights of its first layers, and its tokenizer's definition."""
    wanted = ("embeddings.", *(f"encoder.layer.{number}." for number in range(layers)))
    try:
        config = json.loads((folder / "config.json").read_bytes())
        with safe_open(folder / "model.safetensors", framework="numpy") as file:
            names = [
                n for n in list(file.keys()) if n.startswith(wanted) and not n.endswith("_ids")
            ]
            weights = {name: file.get_tensor(name).astype(np.float32) for name in names}
        definition = (folder / "tokenizer.json").read_text("utf-8")
    except (OSError, ValueError, SafetensorError) as error:
        raise InputError(f"{folder}: the model cannot be loaded: {first_line(error)}") from error
    if config.get("model_type") != "bert" or not any(n.startswith(wanted[-1]) for n in weights):
        raise InputError(f"{folder}: this is not a BERT encoder of {layers} layers or more")
    return config, weights, definition


def rarities(sentences: Sequence[Sequence[int]]) -> Array:
    """(sentences, distinct tokens): how rare each token is, or 0 where a sentence lacks it."""
    ids, columns = np.unique(np.concatenate(sentences), return_inverse=True)
    rows = np.repeat(np.arange(len(sentences)), [*map(len, sentences)])
    result = np.zeros((len(sentences), len(ids)), np.float32)
    result[rows, columns] = np.log((ids - _COMMON_IDS).clip(min=100) / 100)[columns]
    return result


def overlaps(rare: Array) -> Array:
    """Between each two sentences: the rare tokens that they share, and few others have."""
    shared = rare / np.sqrt(np.maximum(np.count_nonzero(rare, axis=0) - 1, 1), dtype=np.float32)
    sizes = np.sqrt(np.square(rare).sum(axis=1) + 10)
    result: Array = np.sqrt(shared @ shared.T / np.outer(sizes, sizes))
    return result
