"""BERT and GPT-2 as graphs for OpenVINO, with no layer after the one that is read."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridgescore.backbone import graph
from bridgescore.backbone.graph import Node, Weight, floats, integers
from bridgescore.backbone.runtime import PRECISIONS, Compiled, buckets, openvino, ops, padded
from bridgescore.backbone.tokens import Tokens

_GELUS = {"gelu": "erf", "gelu_new": "tanh", "gelu_pytorch_tanh": "tanh"}
# A model that sets one of these otherwise is left to transformers.
_USUAL = {
    "is_decoder": False,
    "position_embedding_type": "absolute",
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
}

Settings = Mapping[str, Any]  # as in `config.json`


def supports(config: Settings, precision: str) -> bool:
    return (
        precision in PRECISIONS
        and config["model_type"] in ("bert", "roberta", "xlm-roberta", "gpt2")
        and _activation(config) in _GELUS
        and all(config.get(key, usual) == usual for key, usual in _USUAL.items())
    )


def built(config: Settings, weights: Mapping[str, Weight], layers: int, largest: int | None) -> Any:
    """`largest` is that of an int8 weight, or None for floats."""
    builder = _Gpt2 if config["model_type"] == "gpt2" else _Bert
    return builder(config, weights, largest).built(layers)


class Pooling:
    """Runs such a graph."""

    def __init__(self, model: Any, precision: str) -> None:
        self._compiled = Compiled(model, precision)

    def in_batches(
        self, tokens: Sequence[Tokens], token_budget: int
    ) -> Iterator[tuple[list[int], dict[str, NDArray[np.float32]]]]:
        """The indices of each batch, and its results."""
        groups = buckets([len(item.ids) for item in tokens], token_budget)
        results = self._compiled.map(lambda rows: self([tokens[row] for row in rows]), groups)
        return zip(groups, results, strict=True)

    def __call__(self, batch: Sequence[Tokens]) -> dict[str, NDArray[np.float32]]:
        """The state of each sentence's first and last token, and its mean state."""
        lasts = np.array([len(item.ids) - 1 for item in batch], np.int32)
        (states,) = self._compiled(padded([item.ids for item in batch]), lasts)
        return {
            "first": states[:, 0].copy(),
            "eot": states[np.arange(len(batch)), lasts],
            "mean": np.array(
                [s[: i.averaged].mean(axis=0) for s, i in zip(states, batch, strict=True)]
            ),
        }


def _activation(config: Settings) -> str:
    return str(config.get("activation_function") or config.get("hidden_act"))


class _Builder:
    def __init__(
        self, config: Settings, weights: Mapping[str, Weight], largest: int | None
    ) -> None:
        self._config, self._weights, self._largest = config, weights, largest
        self._ids, self._lasts = ops.parameter([-1, -1], np.int32), ops.parameter([-1], np.int32)
        self._rows, self._places = (
            ops.range(
                integers(0),
                ops.gather(ops.shape_of(self._ids), integers(axis), integers(0)),
                integers(1),
                "i32",
            )
            for axis in (0, 1)
        )

    def built(self, layers: int) -> Any:
        return openvino.Model([self._states(layers)], [self._ids, self._lasts])

    def _states(self, layers: int) -> Node:
        raise NotImplementedError

    def _embedded(self, words: str, positions: Weight) -> Node:
        return graph.looked_up(self._weights[words], self._ids) + graph.looked_up(
            positions, self._places
        )

    def _product(self, tokens: Node, weight: Weight, bias: Weight) -> Node:
        if self._largest:
            return graph.int8(tokens, weight, self._largest) + floats(bias)
        return graph.product(tokens, weight) + floats(bias)

    def _parts(self, name: str) -> tuple[Weight, Weight]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _norm(self, states: Node, name: str) -> Node:
        epsilon = self._config.get("layer_norm_eps") or self._config["layer_norm_epsilon"]
        gain, bias = map(floats, self._parts(name))
        return ops.mvn(states, integers([-1]), True, epsilon, "inside_sqrt") * gain + bias

    def _gelu(self, wide: Node) -> Node:
        return ops.gelu(wide, _GELUS[_activation(self._config)])

    def _attended(self, states: Node, weight: Weight, bias: Weight, mask: Node) -> Node:
        """`weight` has the queries, keys and values one after another."""
        heads = self._config.get("n_head") or self._config["num_attention_heads"]
        if self._largest:  # the tokens are then rounded once
            three = ops.split(self._product(states, weight, bias), integers(2), 3).outputs()
        else:
            three = map(self._product, [states] * 3, np.split(weight, 3), np.split(bias, 3))
        width = len(bias) // 3
        query, key, value = (graph.heads_first(part, heads, width // heads) for part in three)
        return graph.heads_joined(ops.scaled_dot_product_attention(query, key, value, mask), width)

    def _mask(self, lasts: Node) -> Node:
        """Hides the places after these."""
        return ops.select(ops.greater(self._places, lasts), floats(graph.MASKED), floats(0))


class _Bert(_Builder):
    def _states(self, layers: int) -> Node:
        # RoBERTa and its kin spend their first positions on padding.
        skipped = 0 if self._config["model_type"] == "bert" else self._config["pad_token_id"] + 1
        positions = self._weights["embeddings.position_embeddings.weight"][skipped:]
        positions = positions + self._weights["embeddings.token_type_embeddings.weight"][0]
        embedded = self._embedded("embeddings.word_embeddings.weight", positions)
        states = self._norm(embedded, "embeddings.LayerNorm")
        mask = self._mask(graph.reshaped(self._lasts, -1, 1, 1, 1))
        for name in (f"encoder.layer.{number}" for number in range(layers)):
            three = (self._parts(f"{name}.attention.self.{p}") for p in ("query", "key", "value"))
            weight, bias = map(np.concatenate, zip(*three, strict=True))
            states = self._added(
                states, self._attended(states, weight, bias, mask), f"{name}.attention"
            )
            wide = self._product(states, *self._parts(f"{name}.intermediate.dense"))
            states = self._added(states, self._gelu(wide), name)
        return states

    def _added(self, states: Node, hidden: Node, name: str) -> Node:
        change = self._product(hidden, *self._parts(f"{name}.output.dense"))
        return self._norm(change + states, f"{name}.output.LayerNorm")


class _Gpt2(_Builder):
    def _states(self, layers: int) -> Node:
        rows, lasts = (graph.reshaped(node, -1, 1) for node in (self._rows, self._lasts))
        ends = [ops.concat([rows, place], 1) for place in (lasts - lasts, lasts)]
        self._ends = ops.concat(ends, 0)
        states = self._embedded("wte.weight", self._weights["wpe.weight"])
        mask = self._mask(graph.reshaped(self._places, 1, 1, -1, 1))
        for name in (f"h.{number}" for number in range(layers)):
            normal = self._norm(states, f"{name}.ln_1")
            attended = self._attended(normal, *self._parts(f"{name}.attn.c_attn"), mask)
            states = states + self._product(attended, *self._parts(f"{name}.attn.c_proj"))
            wide = self._product(
                self._norm(states, f"{name}.ln_2"), *self._parts(f"{name}.mlp.c_fc")
            )
            states = states + self._product(self._gelu(wide), *self._parts(f"{name}.mlp.c_proj"))
        return self._norm(states, "ln_f") if layers == self._config["n_layer"] else states

    def _parts(self, name: str) -> tuple[Weight, Weight]:
        weight, bias = super()._parts(name)
        return weight.T, bias

    def _product(self, tokens: Node, weight: Weight, bias: Weight) -> Node:
        """The first and last tokens have huge activations, and would cause 90% of int8's error."""
        result = super()._product(tokens, weight, bias)
        if not self._largest:
            return result
        exact = graph.product(ops.gather_nd(tokens, self._ends), weight) + floats(bias)
        return ops.scatter_nd_update(result, self._ends, exact)
