"""BERT and GPT-2 on the CPU: a batch's tokens end to end, with no padding and no unread layer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from bridgescore.backbone.matmul import PRODUCTS, parts
from bridgescore.backbone.tokens import Tokens

Step = Callable[[Tensor], Tensor]
Product = Callable[[Tensor, Tensor], Tensor]  # of tokens, and the rows that begin or end a sentence

_GELUS = {"gelu": "none", "gelu_new": "tanh", "gelu_pytorch_tanh": "tanh"}
# A model that sets one of these otherwise is left to transformers.
_USUAL = {
    "is_decoder": False,
    "position_embedding_type": "absolute",
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
}


def supports(config: Any, precision: str) -> bool:
    return (
        precision in PRODUCTS
        and config.model_type in ("bert", "roberta", "xlm-roberta", "gpt2")
        and _gelu(config) is not None
        and all(getattr(config, key, usual) == usual for key, usual in _USUAL.items())
    )


@dataclass(frozen=True)
class _Layer:
    attention_in: Product  # queries, keys and values side by side
    attention_out: Product
    widen: Product
    narrow: Product
    first_norm: Step
    second_norm: Step


class Packed:
    def __init__(self, model: Any, layer: int, precision: str) -> None:
        """`layer` counts from 0, the token embeddings."""
        config = model.config
        self._heads, self._causal = config.num_attention_heads, config.model_type == "gpt2"
        self._first_position, self._last_norm = 0, torch.nn.Identity()
        self._embed: Callable[[Tensor, Tensor], Tensor]
        if self._causal:
            words, positions = model.wte, model.wpe
            self._embed = lambda ids, places: words(ids) + positions(places)
            if layer == config.num_hidden_layers:
                self._last_norm = model.ln_f
        else:
            embeddings = model.embeddings
            self._embed = lambda ids, places: embeddings(
                input_ids=ids[None],
                token_type_ids=torch.zeros_like(ids[None]),
                position_ids=places[None],
            )[0]
            self._first_position = getattr(embeddings, "padding_idx", -1) + 1
        blocks, build = (model.h, _gpt2) if self._causal else (model.encoder.layer, _bert)
        product = (
            _exact_ends if self._causal and precision == "int8" else partial(_alike, precision)
        )
        self._layers = [build(block, product, _gelu(config)) for block in blocks[:layer]]

    def __call__(self, batch: Sequence[Tokens]) -> dict[str, Tensor]:
        """Each pooling of each sentence. Those of one length should be neighbours."""
        runs = [
            (len(list(run)), *shape)
            for shape, run in groupby(batch, lambda item: (len(item.ids), item.averaged))
        ]
        ids = torch.tensor([token for item in batch for token in item.ids])
        places = torch.cat([torch.arange(length).repeat(count) for count, length, _ in runs])
        states = self._embed(ids, places + self._first_position)
        ends = ((places == 0) | (places.roll(-1) == 0)).nonzero()[:, 0]
        for layer in self._layers:
            if self._causal:
                attended = self._attend(layer.attention_in(layer.first_norm(states), ends), runs)
                states = layer.attention_out(attended, ends).add_(states)
                wide = layer.widen(layer.second_norm(states), ends)
                states = layer.narrow(wide, ends).add_(states)
            else:
                attended = self._attend(layer.attention_in(states, ends), runs)
                states = layer.first_norm(layer.attention_out(attended, ends).add_(states))
                wide = layer.widen(states, ends)
                states = layer.second_norm(layer.narrow(wide, ends).add_(states))
        groups = list(zip(_by_run(self._last_norm(states), runs), runs, strict=True))
        return {
            "eot": torch.cat([run_states[:, -1] for run_states, _ in groups]),
            "mean": torch.cat(
                [run_states[:, :averaged].mean(dim=1) for run_states, (*_, averaged) in groups]
            ),
        }

    def _attend(self, projected: Tensor, runs: Sequence[tuple[int, int, int]]) -> Tensor:
        outputs = []
        for part in _by_run(projected, runs):
            query, key, value = part.unflatten(2, (3, self._heads, -1)).permute(2, 0, 3, 1, 4)
            attended = scaled_dot_product_attention(query, key, value, is_causal=self._causal)
            outputs.append(attended.transpose(1, 2).flatten(2).flatten(0, 1))
        return torch.cat(outputs) if len(outputs) > 1 else outputs[0]


def _by_run(rows: Tensor, runs: Sequence[tuple[int, int, int]]) -> list[Tensor]:
    """(tokens, width) -> for each run of equal sentences, (sentences, length, width)."""
    pieces = rows.split([count * length for count, length, _ in runs])
    return [piece.unflatten(0, run[:2]) for piece, run in zip(pieces, runs, strict=True)]


def _alike(precision: str, *layer: Any) -> Product:
    product = PRODUCTS[precision](*layer)
    return lambda tokens, ends: product(tokens)


def _exact_ends(*layer: Any) -> Product:
    """GPT-2's first and end-of-text tokens have huge activations, and cause 90% of int8's error."""
    rough, exact = (PRODUCTS[precision](*layer) for precision in ("int8", "float32"))
    return lambda tokens, ends: rough(tokens).index_copy_(0, ends, exact(tokens[ends]))


def _gelu(config: Any) -> str | None:
    return _GELUS.get(getattr(config, "activation_function", None) or config.hidden_act)


def _bert(block: Any, product: Any, activation: str | None) -> _Layer:
    attention, after = block.attention.self, block.attention.output
    three = map(parts, (attention.query, attention.key, attention.value))
    return _Layer(
        product(*map(torch.cat, zip(*three, strict=True))),
        product(*parts(after.dense)),
        product(*parts(block.intermediate.dense), activation),
        product(*parts(block.output.dense)),
        after.LayerNorm,
        block.output.LayerNorm,
    )


def _gpt2(block: Any, product: Any, activation: str | None) -> _Layer:
    return _Layer(
        product(*parts(block.attn.c_attn)),
        product(*parts(block.attn.c_proj)),
        product(*parts(block.mlp.c_fc), activation),
        product(*parts(block.mlp.c_proj)),
        block.ln_1,
        block.ln_2,
    )
