"""The perceptron that the CL and SP objectives and the classifier train."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch

from bridgescore.arrays import Array
from bridgescore.bridge.encoder import Encoder, mean_and_scale
from bridgescore.errors import InputError

_OPTIMIZERS = {"adamw": torch.optim.AdamW, "sgd": torch.optim.SGD}


class Network:
    """A perceptron on standardised inputs, with its optimiser."""

    def __init__(
        self,
        documents: Sequence[Array],
        seed: int,
        *,
        widths: Sequence[int],
        learning_rate: float,
        dropout: float = 0.0,
        optimizer: str = "adamw",
        weight_decay: float = 0.01,
    ) -> None:
        torch.manual_seed(seed)
        self._mean, self._scale = mean_and_scale(documents)
        modules: list[torch.nn.Module] = [torch.nn.Dropout(dropout)]
        for sizes in pairwise([len(self._mean), *widths]):
            modules += [torch.nn.Linear(*sizes), torch.nn.ReLU()]
        self.module = torch.nn.Sequential(*modules[:-1])
        self._optimizer = _OPTIMIZERS[optimizer](
            self.module.parameters(), lr=learning_rate, weight_decay=weight_decay, fused=True
        )

    def inputs(self, document: Array) -> torch.Tensor:
        return torch.from_numpy(((document - self._mean) / self._scale).astype(np.float32))

    def stacked(self, documents: Sequence[Array], rows: Iterable[int], count: int) -> torch.Tensor:
        """The inputs of some documents, which have `count` sentences in all, end to end."""
        result, start = torch.empty(count, len(self._mean)), 0
        for points in (self.inputs(documents[row]) for row in rows):
            result[start : start + len(points)] = points
            start += len(points)
        return result

    def descend(self, loss: torch.Tensor) -> float:
        if not loss.isfinite():
            raise InputError("training diverged: lower `learning_rate`")
        self._optimizer.zero_grad()
        torch.autograd.backward(loss)
        self._optimizer.step()
        return loss.item()

    def encoder(self) -> Encoder:
        """A copy of the present weights, which takes raw inputs."""
        layers = [
            (layer.weight.detach().double().numpy().T, layer.bias.detach().double().numpy())
            for layer in self.module
            if isinstance(layer, torch.nn.Linear)
        ]
        return Encoder(layers).standardising(self._mean, self._scale)


def encoder_network(
    documents: Sequence[Array],
    seed: int,
    *,
    dimension: int,
    hidden_layers: int,
    hidden_width: int,
    **training: Any,
) -> Network:
    return Network(documents, seed, widths=[*[hidden_width] * hidden_layers, dimension], **training)
