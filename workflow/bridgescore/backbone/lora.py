"""Low-rank adaptation (Hu et al. 2021): frozen weights, each with a small update that learns."""

import math
from typing import Any

import torch
from torch import Tensor
from transformers.pytorch_utils import Conv1D


class Adapters(torch.nn.Module):
    """Adds x @ down @ up to each linear layer of a model, but for its head."""

    def __init__(self, model: Any, rank: int) -> None:
        super().__init__()
        self._layers = {
            name: layer
            for name, layer in model.requires_grad_(False).named_modules()
            if type(layer) in (torch.nn.Linear, Conv1D)
            and layer is not model.get_output_embeddings()
        }
        self.down, self.up = torch.nn.ParameterList(), torch.nn.ParameterList()
        for at, layer in enumerate(self._layers.values()):
            inputs, outputs = _inputs_first(layer, layer.weight).shape
            self.down.append(layer.weight.new_empty(inputs, rank).normal_() / math.sqrt(inputs))
            self.up.append(layer.weight.new_zeros(rank, outputs))
            layer.register_forward_hook(
                lambda _, x, y, at=at: y + x[0] @ self.down[at] @ self.up[at]
            )

    @torch.no_grad()
    def merged(self) -> dict[str, Tensor]:
        """The adapted layers' weights with their updates, on the CPU."""
        return {
            f"{name}.weight": (layer.weight + _inputs_first(layer, down @ up)).cpu()
            for (name, layer), down, up in zip(
                self._layers.items(), self.down, self.up, strict=True
            )
        }


def _inputs_first(layer: torch.nn.Module, weight: Tensor) -> Tensor:
    """To the shape (inputs, outputs) from the layer's own, and back."""
    return weight if isinstance(layer, Conv1D) else weight.T
