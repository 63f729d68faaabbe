"""A Llama on the CPU: a batch's tokens end to end, after a prefix that is read only once.

The residual stream is rotated, and each norm's gain is folded into the next weight. That changes
no result, and spreads the few huge features over all, so that int8 loses little.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

import torch
from scipy.linalg import hadamard
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention, silu

from bridgescore.backbone.matmul import PRODUCTS, Float32, centred_int8, unit_int8

_BLOCK = 32  # features that are mixed before an int8 product whose input is not normalised


def supports(config: Any, precision: str) -> bool:
    return (
        precision in PRODUCTS
        and config.model_type == "llama"
        and config.hidden_act == "silu"
        and not (config.attention_bias or config.mlp_bias)
        and config.rope_parameters["rope_type"] == "default"
        and config.intermediate_size % _BLOCK == 0
    )


class _Layer(NamedTuple):
    attention_in: Callable[[Tensor], Tensor]  # queries, keys and values side by side
    attention_out: Callable[[Tensor], Tensor]
    widen: Callable[[Tensor], Tensor]  # the gate and the rest side by side
    narrow: Callable[[Tensor], Tensor]


class PackedLlama:
    @torch.inference_mode()
    def __init__(self, model: Any, prefix: list[int], precision: str, window: int) -> None:
        config, body = model.config, model.model
        self._heads, self._shared = config.num_attention_heads, config.num_key_value_heads
        self._head_width, self._epsilon = config.head_dim, config.rms_norm_eps
        noise = torch.randn(*[config.hidden_size] * 2, generator=torch.Generator().manual_seed(0))
        self._rotation = torch.linalg.qr(noise)[0]
        self._embed = body.embed_tokens
        angles = torch.outer(torch.arange(len(prefix) + window), body.rotary_emb.inv_freq.float())
        self._turns = torch.polar(torch.ones_like(angles), angles)[:, None]

        # The first token's activations are huge, so the prefix is read in float32.
        self._prefix: list[Tensor] = []  # each layer's keys and values
        self._layers: list[_Layer] = []
        states = self._embed(torch.tensor(prefix)) @ self._rotation
        for block in body.layers:
            weights = self._weights(block)
            layer = _layer(weights, "float32")
            states, seen = self._step(layer, states, self._turns[: len(prefix)], [(1, len(prefix))])
            self._prefix.append(seen)
            self._layers.append(layer if precision == "float32" else _layer(weights, precision))
        self._start, self._after_prefix = len(prefix), self._normalised(states[-1:])
        head = model.lm_head.weight
        head = (head - head.mean(dim=0)) * body.norm.weight @ self._rotation  # softmax is the same
        self.logits = _float32(head) if precision == "float32" else unit_int8(head)

    def __call__(
        self, batch: Sequence[Sequence[int]], layers: Sequence[int]
    ) -> tuple[list[Tensor], Tensor]:
        """Each token's state after the `layers`, and the state whose `logits` predict it."""
        runs = [(len(list(equal)), length) for length, equal in groupby(map(len, batch))]
        places = torch.cat([torch.arange(length).repeat(count) for count, length in runs])
        states = self._embed(torch.tensor([token for ids in batch for token in ids]))
        states, turns, kept = (
            _rowwise(states, self._rotation),
            self._turns[places + self._start],
            [],
        )
        for number, (layer, prefix) in enumerate(zip(self._layers, self._prefix, strict=True), 1):
            states, _ = self._step(layer, states, turns, runs, prefix)
            kept += [_rowwise(states, self._rotation.T) for _ in range(layers.count(number))]
        before = self._normalised(states).roll(1, dims=0)
        before[places == 0] = self._after_prefix
        return kept, before

    def _weights(self, block: Any) -> list[Tensor]:
        attention, mlp, width = block.self_attn, block.mlp, self._head_width
        # The two features that a position turns become neighbours: one complex number.
        pairs = torch.arange(width).view(2, -1).T.flatten()
        turned = torch.cat([attention.q_proj.weight, attention.k_proj.weight])
        turned = turned.unflatten(0, (-1, width))[:, pairs].flatten(0, 1)
        first = torch.cat([turned, attention.v_proj.weight]) * block.input_layernorm.weight
        wide = torch.cat([mlp.gate_proj.weight, mlp.up_proj.weight])
        return [
            first @ self._rotation,
            self._rotation.T @ attention.o_proj.weight,
            wide * block.post_attention_layernorm.weight @ self._rotation,
            self._rotation.T @ mlp.down_proj.weight,
        ]

    def _step(
        self,
        layer: _Layer,
        states: Tensor,
        turns: Tensor,
        runs: Sequence[tuple[int, int]],
        prefix: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """The states after a layer, and its keys and values."""
        heads = layer.attention_in(self._normalised(states)).unflatten(1, (-1, self._head_width))
        turned = heads[:, : self._heads + self._shared].unflatten(2, (-1, 2))
        torch.view_as_complex(turned).mul_(turns)
        pieces = heads.split([count * length for count, length in runs])
        attended = [
            self._attend(piece.unflatten(0, run), prefix)
            for piece, run in zip(pieces, runs, strict=True)
        ]
        states = layer.attention_out(torch.cat(attended)).add_(states)
        gate, rest = layer.widen(self._normalised(states)).chunk(2, dim=1)
        return layer.narrow(silu(gate).mul_(rest)).add_(states), heads[:, self._heads :]

    def _attend(self, heads: Tensor, prefix: Tensor | None) -> Tensor:
        """(sequences, length, heads, head width) -> (tokens, width)."""
        skipped = 0 if prefix is None else len(prefix)
        if prefix is not None:  # with queries of 0, as the causal mask must be square
            padded = torch.nn.functional.pad(prefix, (0, 0, self._heads, 0))
            heads = torch.cat([padded.expand(len(heads), -1, -1, -1), heads], dim=1)
        query, key, value = heads.transpose(1, 2).split([self._heads, *[self._shared] * 2], dim=1)
        attended = scaled_dot_product_attention(query, key, value, is_causal=True, enable_gqa=True)
        return attended.transpose(1, 2)[:, skipped:].flatten(2).flatten(0, 1)

    def _normalised(self, states: Tensor) -> Tensor:
        squares: Tensor = torch.linalg.vector_norm(states, dim=1, keepdim=True).square_()
        return states * squares.div_(states.shape[1]).add_(self._epsilon).rsqrt_()


def _float32(weight: Tensor) -> Callable[[Tensor], Tensor]:
    return PRODUCTS["float32"](weight, torch.zeros(len(weight)))


def _rowwise(rows: Tensor, matrix: Tensor) -> Tensor:
    """A product in which a row's last digits do not depend on the other rows."""
    result: Tensor = Float32(matrix.T.contiguous(), torch.zeros(matrix.shape[1]))(rows)
    return result


def _layer(weights: Sequence[Tensor], precision: str) -> _Layer:
    if precision == "float32":
        return _Layer(*map(_float32, weights))
    first, second, widen, narrow = weights
    mixing = torch.from_numpy(hadamard(_BLOCK)).float() / _BLOCK**0.5
    mix = partial(_in_blocks, _float32(mixing))
    narrowed = centred_int8(mix(narrow))
    return _Layer(
        unit_int8(first), centred_int8(second), unit_int8(widen), lambda wide: narrowed(mix(wide))
    )


def _in_blocks(product: Callable[[Tensor], Tensor], rows: Tensor) -> Tensor:
    return product(rows.reshape(-1, _BLOCK)).view(len(rows), -1)
