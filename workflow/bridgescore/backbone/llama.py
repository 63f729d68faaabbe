"""A Llama as a graph for OpenVINO, which reads every sequence after a prefix that it knows.

For int8, the residual stream is rotated and each norm's gain is folded into the next weight. That
changes no result, and spreads the few huge features over all, so that rounding loses little.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from bridgescore.backbone import graph
from bridgescore.backbone.converted import Conversion
from bridgescore.backbone.graph import Node, Weight, floats, integers, product, reshaped
from bridgescore.backbone.runtime import PRECISIONS, Compiled, openvino, ops, padded
from bridgescore.backbone.spec import Read

_BLOCK = 32  # features that are mixed before an int8 product whose input is not normalised
_SLICE = 2048  # tokens whose logits are computed at a time


def supports(config: dict[str, Any], precision: str) -> bool:
    """From its `config.json`."""
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {"rope_type": "default"}
    return (
        precision in PRECISIONS
        and config.get("model_type") == "llama"
        and config.get("hidden_act", "silu") == "silu"
        and not (config.get("attention_bias") or config.get("mlp_bias"))
        and rope.get("rope_type") == "default"
        and config.get("intermediate_size", 0) % _BLOCK == 0
    )


class Llama:
    def __init__(self, conversion: Conversion, precision: str, window: int) -> None:
        self.compiled, details = Compiled(conversion.graph, precision), conversion.details
        self._first, self._groups = np.array(details["first"], np.float32), details["groups"]
        self._start = details["prefix_tokens"]
        places = np.arange(self._start + padded([range(window)]).shape[1], dtype=np.float32)
        angles = np.outer(places[self._start :], np.tile(np.float32(details["frequencies"]), 2))
        self._turns = np.cos(angles)[None, None], np.sin(angles)[None, None]
        self._mask = (places > places[self._start :, None]) * graph.MASKED

    def __call__(self, batch: Sequence[Sequence[int]]) -> list[Read]:
        ids = padded(batch)
        length = ids.shape[1]
        mask = np.tile(self._mask[:length, : self._start + length], (1, 1, self._groups, 1))
        turns = (part[:, :, :length] for part in self._turns)
        slices, places = np.divmod(np.roll(ids, -1, axis=1)[..., None], _SLICE)
        odds, *kept = self.compiled(ids, places, mask, *turns)
        chosen = np.take_along_axis(odds, 2 * slices, axis=2)[..., 0]
        with np.errstate(all="ignore"):  # the caller refuses what is not finite
            scores = np.roll(np.log(chosen / odds[..., 1::2].sum(axis=2)), 1, axis=1)
        scores[:, 0] = self._first[ids[:, 0]]
        states = np.stack(kept, axis=2)
        return [
            Read(scores[at, : len(row)], states[at, : len(row)]) for at, row in enumerate(batch)
        ]


def convert(model: Any, prefix: list[int], kept: Sequence[int], largest: int | None) -> Conversion:
    """From transformers' model. `largest` is that of an int8 weight, or None for floats."""
    import torch

    from bridgescore.backbone.pretrained import cache_name

    # The first token's activations are huge, so the prefix is read in float32.
    with torch.inference_mode():
        after = model(torch.tensor([prefix]), use_cache=True)
    cache = after[cache_name(model, model.name_or_path)]
    seen = [(layer.keys.numpy(), layer.values.numpy()) for layer in cache.layers]
    weights = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    details = {
        "first": after.logits[0, -1].log_softmax(dim=0).tolist(),
        "prefix_tokens": len(prefix),
        "groups": model.config.num_attention_heads // model.config.num_key_value_heads,
        "frequencies": model.model.rotary_emb.inv_freq.tolist(),
    }
    return Conversion(_Builder(model.config, weights, largest).built(seen, kept), details)


class _Builder:
    def __init__(self, config: Any, weights: dict[str, Weight], largest: int | None) -> None:
        self._config, self._weights, self._largest = config, weights, largest
        noise = np.random.default_rng(0).normal(size=(config.hidden_size,) * 2)
        self._rotation = np.linalg.qr(noise)[0].astype(np.float32)
        self._mask = ops.parameter([1, 1, -1, -1], np.float32)
        self._turns = [ops.parameter([1, 1, -1, config.head_dim], np.float32) for _ in range(2)]

    def built(self, prefix: Sequence[tuple[Weight, Weight]], kept: Sequence[int]) -> Any:
        ids, places = (ops.parameter(shape, np.int32) for shape in ([-1, -1], [-1, -1, 1]))
        table = self._weights["model.embed_tokens.weight"]
        states = graph.looked_up(table @ self._rotation if self._largest else table, ids)
        batch = ops.gather(ops.shape_of(ids), integers([0]), integers(0))
        repeats, outputs = ops.concat([batch, integers([1, 1, 1])], 0), [states]
        for number, seen in enumerate(prefix):
            name = f"model.layers.{number}"
            states = states + self._attention(states, name, seen, repeats)
            states = states + self._feed_forward(states, name)
            outputs.append(states)
        results = self._odds(states, places)
        for layer in kept:
            states = outputs[layer]
            results.append(product(states, self._rotation) if self._largest else states)
        return openvino.Model(results, [ids, places, self._mask, *self._turns])

    def _odds(self, states: Node, places: Node) -> list[Node]:
        """For each slice of the vocabulary: exp(logit) at each token's place, and its sum.

        Centred logits keep these within range, and a slice stays in a core's cache.
        """
        head = self._weights["lm_head.weight"]
        real = np.arange(len(head) + -len(head) % _SLICE).reshape(-1, 1, _SLICE) < len(head)
        slices = np.resize(head - head.mean(axis=0), (len(real), _SLICE, head.shape[1]))
        pairs = []
        for logits, counted in zip(self._read(states, "model.norm", *slices), real, strict=True):
            odds = ops.exp(logits)
            pairs += [ops.gather_elements(odds, places, 2), product(odds, counted)]
        # What follows the last product is done in float32, which would be slow for the slices.
        return [product(ops.concat(pairs, 2), np.eye(len(pairs)))]

    def _attention(self, states: Node, name: str, seen: Sequence[Weight], repeats: Node) -> Node:
        config, width = self._config, self._config.head_dim
        heads, shared = config.num_attention_heads, config.num_key_value_heads
        weights = (self._weights[f"{name}.self_attn.{part}_proj.weight"] for part in "qkv")
        projected = self._read(states, f"{name}.input_layernorm", *weights)
        split = partial(graph.heads_first, width=width)
        query, key, value = map(split, projected, (heads, shared, shared))
        key, value = (
            ops.concat(
                [ops.broadcast(floats(old), repeats, broadcast_spec="BIDIRECTIONAL"), new], 2
            )
            for old, new in zip(seen, (self._turned(key), value), strict=True)
        )
        # The heads that share their keys go end to end, as one head with more queries.
        query = reshaped(self._turned(query), 0, shared, -1, width)
        attended = ops.scaled_dot_product_attention(query, key, value, self._mask)
        joined = graph.heads_joined(reshaped(attended, 0, heads, -1, width), heads * width)
        return self._written(joined, self._weights[f"{name}.self_attn.o_proj.weight"])

    def _feed_forward(self, states: Node, name: str) -> Node:
        *wide, narrow = (
            self._weights[f"{name}.mlp.{p}_proj.weight"] for p in ("gate", "up", "down")
        )
        gate, rest = self._read(states, f"{name}.post_attention_layernorm", *wide)
        hidden = ops.swish(gate) * rest
        if self._largest:
            from scipy.linalg import hadamard

            mixing = hadamard(_BLOCK).astype(np.float32) / np.float32(_BLOCK**0.5)
            mixed = product(reshaped(hidden, 0, -1, _BLOCK), mixing)
            hidden = reshaped(mixed, 0, -1, narrow.shape[1])
            narrow = (narrow.reshape(-1, _BLOCK) @ mixing).reshape(narrow.shape)
        return self._written(hidden, narrow)

    def _read(self, states: Node, norm: str, *weights: Weight) -> list[Node]:
        """Products of the normalised residual stream."""
        gain = self._weights[f"{norm}.weight"]
        squares = ops.reduce_mean(ops.power(states, floats(2)), integers([-1]), keep_dims=True)
        scale = ops.power(ops.sqrt(squares + floats(self._config.rms_norm_eps)), floats(-1))
        unit = floats([[np.ones_like(gain) if self._largest else gain]]) * (states * scale)
        if not self._largest:
            return [product(unit, weight) for weight in weights]
        return [graph.unit_int8(unit, w * gain @ self._rotation, self._largest) for w in weights]

    def _written(self, hidden: Node, weight: Weight) -> Node:
        """A product that is added to the residual stream."""
        if not self._largest:
            return product(hidden, weight)
        return graph.centred_int8(hidden, self._rotation.T @ weight, self._largest)

    def _turned(self, heads: Node) -> Node:
        half, (cosine, sine) = self._config.head_dim // 2, self._turns
        first, second = (
            ops.slice(heads, *(integers([value]) for value in (start, end, 1, 3)))
            for start, end in ((0, half), (half, np.iinfo(np.int64).max))
        )
        return heads * cosine + ops.concat([second * floats(-1), first], -1) * sine
