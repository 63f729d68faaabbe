"""Run a frozen Hugging Face model over sentences and pool its hidden states."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
import transformers

from bridgescore.backbone import bert_gpt2, graph
from bridgescore.backbone.devices import chosen_device
from bridgescore.backbone.memory import SMALLER, Batching
from bridgescore.backbone.padded import Padded
from bridgescore.backbone.pretrained import load
from bridgescore.backbone.spec import POOLINGS, BackboneSpec, Embedded
from bridgescore.backbone.tokens import SentenceTokenizer, Tokens, batches
from bridgescore.errors import InputError

Pooled = dict[str, Any]  # of numpy, or of torch while it is on a device

_TOKEN_BUDGETS = {"cpu": 1024, "cuda": 32768}
_PIECE = 512  # sentences that are tokenised at once


class Backbone:
    def __init__(self, spec: BackboneSpec, *, device: str = "auto", token_budget: int = 0) -> None:
        """A `token_budget` of 0 is the device's own."""
        self.spec, self.device = spec, chosen_device(spec.device(device))
        self.token_budget = token_budget or _TOKEN_BUDGETS[self.device]
        self._batching = Batching(spec.model, SMALLER)
        tokenizer, whole = load(spec, transformers.AutoModel)
        model = whole.get_encoder() if whole.config.is_encoder_decoder else whole
        config = model.config.get_text_config()
        layers = config.num_hidden_layers
        if not -layers - 1 <= spec.layer <= layers:
            raise InputError(
                f"model '{spec.model}' has no layer {spec.layer}: its layers are 0 to "
                f"{layers}, or -1 for the last"
            )
        # RoBERTa and its kin spend their first positions on padding.
        padding = getattr(getattr(model, "embeddings", None), "padding_idx", None)
        positions = getattr(config, "max_position_embeddings", None) or spec.max_tokens
        usable = positions - (0 if padding is None else padding + 1)
        self.tokenize = SentenceTokenizer(tokenizer, min(spec.max_tokens, usable))
        layer = spec.layer % (layers + 1)
        self._pool: Callable[[Sequence[Tokens]], Pooled]
        if self.device == "cpu" and bert_gpt2.supports(model.config.to_dict(), spec.precision):
            weights = {name: tensor.float().numpy() for name, tensor in model.state_dict().items()}
            largest = graph.largest_weight() if spec.precision == "int8" else None
            built = bert_gpt2.built(model.config.to_dict(), weights, layer, largest)
            self._pool = bert_gpt2.Pooling(built, spec.precision)
        else:
            self._pool = Padded(model, layer, spec.precision, self.device)

    def embed(
        self, sentences: Sequence[str], advance: Callable[[int], object] = lambda count: None
    ) -> Embedded:
        """Embed each sentence alone. `advance` is told how many each batch finished."""
        # Characters stand in for tokens, so that each piece has sentences of like length.
        order = sorted(range(len(sentences)), key=lambda index: -len(sentences[index]))
        pieces = [order[start : start + _PIECE] for start in range(0, len(order), _PIECE)]
        done, tokens, parts = [], [], []
        tokenized = self._tokenized([[sentences[index] for index in piece] for piece in pieces])
        for piece, encoded in zip(pieces, tokenized, strict=True):
            for batch, pooled in self._batches(encoded):
                done += [piece[index] for index in batch]
                tokens += [encoded[index] for index in batch]
                parts.append(pooled)
                advance(len(batch))
        restore = np.argsort(done)
        vectors = {
            name: torch.cat([torch.as_tensor(part[name]) for part in parts]).cpu().numpy()[restore]
            for name in POOLINGS
        }
        if not all(np.isfinite(matrix).all() for matrix in vectors.values()):
            hint = "; try the `precision` bfloat16" * (self.spec.precision == "float16")
            raise InputError(
                f"model '{self.spec.model}' gave hidden states that are not finite{hint}"
            )
        lengths = np.array([len(item.ids) for item in tokens], dtype=np.int32)
        truncated = np.array([item.truncated for item in tokens])
        return Embedded(vectors, lengths[restore], truncated[restore])

    def _tokenized(self, pieces: list[list[str]]) -> Iterator[list[Tokens]]:
        """A GPU works while the later pieces are tokenised. A CPU has no core to spare for that."""
        if self.device == "cpu":
            yield from map(self.tokenize, pieces)
            return
        with ThreadPoolExecutor(1) as worker:
            yield from worker.map(self.tokenize, pieces)

    def _batches(self, tokens: list[Tokens]) -> Iterator[tuple[list[int], Pooled]]:
        if isinstance(self._pool, bert_gpt2.Pooling):
            yield from self._pool.in_batches(tokens, self.token_budget)
            return

        @torch.inference_mode()
        def pooled(part: Sequence[int]) -> tuple[list[int], Pooled]:
            return list(part), self._pool([tokens[index] for index in part])

        lengths = [len(item.ids) for item in tokens]
        # Padding changes the last digits, and rounding to int8 would enlarge that.
        for batch in batches(lengths, self.token_budget, equal=self.spec.precision == "int8"):
            yield from self._batching.each(pooled, batch, lengths[batch[0]])
