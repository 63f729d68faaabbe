"""Unified Coherence (Moon et al. 2019), on a frozen backbone's sentence vectors.

They stand for its BiLSTM and that network's language-model loss. A document is (sentences, width).
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from bridgescore.arrays import Array, Orders
from bridgescore.bridge.encoder import mean_and_scale
from bridgescore.evaluation.ranking import Examples, Weights
from bridgescore.evaluation.shuffles import WINDOW

_RELATIONS = 32  # outputs of the bilinear layer
_LAYERS, _HEADS, _KERNEL = 6, 8, 5  # of the lightweight convolutions
_MARGIN = 5.0


class Unified(torch.nn.Module):
    mean: torch.Tensor
    scale: torch.Tensor

    def __init__(self, inputs: int, width: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("scale", torch.ones(inputs))
        self.sentence = torch.nn.Sequential(
            torch.nn.Dropout(dropout), torch.nn.Linear(inputs, width), torch.nn.Tanh()
        )
        self.bilinear = torch.nn.Parameter(torch.randn(width, _RELATIONS, width) / width)
        self.kernels = torch.nn.Parameter(torch.randn(_LAYERS, _HEADS, 1, _KERNEL))
        self.window = torch.nn.Linear(2 * _RELATIONS + width, 1)

    def forward(self, document: Array, orders: Orders) -> torch.Tensor:
        """The score of each window of three sentences: (copies, sentences - 2)."""
        states = self.sentence((torch.tensor(document).float() - self.mean) / self.scale)
        index = torch.tensor(orders).long()
        local = self._relations(states, index)
        whole = self._whole(states[index])[:, None].expand(-1, local.shape[1] - 1, -1)
        scores: torch.Tensor = self.window(torch.cat([local[:, :-1], local[:, 1:], whole], dim=-1))
        return scores[..., 0]

    def _relations(self, states: torch.Tensor, index: torch.Tensor) -> torch.Tensor:
        """Of each two neighbours. Copies share most, so each distinct pair is worked out once."""
        count = len(states)
        pairs, where = (index[:, :-1] * count + index[:, 1:]).unique(return_inverse=True)
        left = torch.einsum("sw,wrv->srv", states, self.bilinear)
        parts = [
            (left.index_select(0, part // count) @ states[part % count, :, None])[..., 0]
            for part in pairs.split(4096)
        ]
        return torch.cat(parts)[where]

    def _whole(self, copies: torch.Tensor) -> torch.Tensor:
        """Depthwise convolutions whose kernels sum to 1 and are shared by groups of channels."""
        states = copies.transpose(1, 2).contiguous()
        width = states.shape[1]
        for kernel in self.kernels.softmax(dim=-1)[:, torch.arange(width) * _HEADS // width]:
            states = states + functional.conv1d(states, kernel, padding="same", groups=width).relu()
        return states.mean(dim=-1).div(2**_LAYERS)  # each layer may double them


def window_loss(scores: torch.Tensor, orders: Orders) -> torch.Tensor:
    """The original must lead in each window, by a margin unless the copy left that one intact."""
    moved = np.lib.stride_tricks.sliding_window_view(orders[1:] != orders[0], WINDOW, axis=1)
    margins = _MARGIN * torch.from_numpy(moved.any(axis=-1))
    return (margins - scores[0] + scores[1:]).relu().mean()


def document(embeddings: Array) -> Array:
    return embeddings


def fit(examples: Examples, seed: int, settings: dict[str, Any]) -> Iterator[Weights]:
    torch.manual_seed(seed)
    mean, scale = mean_and_scale([document for document, _ in examples()])
    model = Unified(len(mean), settings["width"], settings["dropout"])
    model.mean[:], model.scale[:] = torch.from_numpy(mean), torch.from_numpy(scale)
    optimizer = torch.optim.AdamW(model.parameters(), lr=settings["learning_rate"], fused=True)
    for _ in range(settings["epochs"]):
        for document, orders in examples():
            optimizer.zero_grad()
            window_loss(model(document, orders), orders).backward()
            optimizer.step()
        yield {name: values.numpy().copy() for name, values in model.state_dict().items()}


def scorer(weights: Weights, settings: dict[str, Any]) -> Callable[[Array, Orders], Array]:
    with torch.random.fork_rng([]):  # validation must not move the stream of the training
        model = Unified(len(weights["mean"]), settings["width"], 0.0)
    model.load_state_dict({name: torch.tensor(values) for name, values in weights.items()})

    @torch.inference_mode()
    def score(document: Array, orders: Orders) -> Array:
        result: Array = model(document, orders).double().sum(dim=1).numpy()
        return result

    return score
