"""Any model on any device, through transformers: a batch is padded to its longest sentence."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn.functional import cross_entropy
from transformers.pytorch_utils import Conv1D

from bridgescore.backbone.matmul import Float32, Int8, keep_freed_memory, parts
from bridgescore.backbone.memory import SMALLER, Batching, moved
from bridgescore.backbone.spec import BackboneSpec, Read
from bridgescore.backbone.tokens import Tokens


def replace_products(model: Any, precision: str, device: str) -> None:
    if device == "cpu" and precision in ("float32", "int8"):
        keep_freed_memory()
        # The module stays, as some models read its weight; so a copy would double the memory.
        product = Int8 if precision == "int8" else Float32
        for module in model.modules():
            if type(module) in (torch.nn.Linear, Conv1D):
                module.forward = product(*parts(module)).forward


class Padded:
    def __init__(self, model: Any, layer: int, precision: str, device: str) -> None:
        """`layer` counts from 0, the token embeddings. Attention is fused where it can be."""
        self._model, self._layer, self._device = moved(model, device, SMALLER), layer, device
        self._last = layer == model.config.get_text_config().num_hidden_layers
        replace_products(model, precision, device)

    def __call__(self, batch: Sequence[Tokens]) -> dict[str, torch.Tensor]:
        """Each pooling of each sentence, in float32 and still on the device."""
        # Padding goes on the right and is found by length, so its id is of no account.
        lengths = [len(item.ids) for item in batch]
        width = max(lengths)
        rows = [[len(i.ids), i.averaged, *i.ids, *[0] * (width - len(i.ids))] for i in batch]
        sent = torch.tensor(rows).to(self._device)
        ends, averaged, ids = sent[:, :1], sent[:, 1:2], sent[:, 2:].contiguous()
        position = torch.arange(width, device=self._device)
        output = self._model(
            input_ids=ids,
            attention_mask=(position < ends).long(),
            output_hidden_states=not self._last,
        )
        states = output.last_hidden_state if self._last else output.hidden_states[self._layer]
        inside = (position < averaged)[..., None]  # (batch, tokens, 1)
        return {
            "eot": states[torch.arange(len(batch), device=self._device), ends[:, 0] - 1].float(),
            "mean": torch.where(inside, states, 0).sum(dim=1, dtype=torch.float32) / averaged,
        }


class PaddedCausal:
    """What `Llama` does, for any causal model."""

    def __init__(
        self, model: Any, prefix: list[int], kept: Sequence[int], spec: BackboneSpec, device: str
    ) -> None:
        self._model, self._prefix, self._device = moved(model, device, SMALLER), prefix, device
        self._kept, self._batching = kept, Batching(spec.model, SMALLER)
        replace_products(model, spec.precision, device)

    def __call__(self, batch: Sequence[Sequence[int]]) -> list[Read]:
        return self._batching.map(self._read, batch, len(self._prefix) + max(map(len, batch)))

    @torch.inference_mode()
    def _read(self, batch: Sequence[Sequence[int]]) -> list[Read]:
        # Padding goes on the right, where no real token can see it.
        width, start = max(map(len, batch)), len(self._prefix)
        rows = [[*self._prefix, *ids, *[0] * (width - len(ids))] for ids in batch]
        ids = torch.tensor(rows, device=self._device)
        output = self._model(input_ids=ids, output_hidden_states=True)
        losses = [
            cross_entropy(logits.float(), targets, reduction="none")
            for logits, targets in zip(
                output.logits[:, start - 1 : -1], ids[:, start:], strict=True
            )
        ]
        scores = torch.stack(losses).neg().cpu().numpy()
        kept = [output.hidden_states[layer][:, start:] for layer in self._kept]
        states = torch.stack(kept, dim=2).float().cpu().numpy()
        return [
            Read(scores[at, : len(row)], states[at, : len(row)]) for at, row in enumerate(batch)
        ]
