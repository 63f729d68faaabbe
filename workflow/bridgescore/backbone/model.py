"""Run a frozen Hugging Face model over sentences and pool its hidden states."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
import transformers

from bridgescore.backbone.pretrained import chosen_device, load
from bridgescore.backbone.spec import POOLINGS, BackboneSpec, Embedded
from bridgescore.backbone.tokens import SentenceTokenizer, Tokens, batches
from bridgescore.errors import InputError


class Backbone:
    def __init__(self, spec: BackboneSpec, *, device: str = "auto", token_budget: int = 1024):
        self.spec, self.device, self.token_budget = spec, chosen_device(device), token_budget
        tokenizer, whole = load(spec, transformers.AutoModel)
        model = whole.get_encoder() if whole.config.is_encoder_decoder else whole
        self._model = model.to(self.device)
        config = model.config.get_text_config()
        self._layers = config.num_hidden_layers
        if not -self._layers - 1 <= spec.layer <= self._layers:
            raise InputError(
                f"model '{spec.model}' has no layer {spec.layer}: its layers are 0 to "
                f"{self._layers}, or -1 for the last"
            )
        # RoBERTa and its kin spend their first positions on padding.
        padding = getattr(getattr(model, "embeddings", None), "padding_idx", None)
        positions = getattr(config, "max_position_embeddings", None) or spec.max_tokens
        usable = positions - (0 if padding is None else padding + 1)
        self.tokenize = SentenceTokenizer(tokenizer, min(spec.max_tokens, usable))

    def embed(
        self, sentences: Sequence[str], advance: Callable[[int], object] = lambda count: None
    ) -> Embedded:
        """Embed each sentence alone. `advance` is told how many each batch finished."""
        tokens = self.tokenize(sentences)
        lengths = [len(item.ids) for item in tokens]
        order, parts = [], []
        for batch in batches(lengths, self.token_budget):
            parts.append(self._pool([tokens[index] for index in batch]))
            order += batch
            advance(len(batch))
        restore = np.argsort(order)
        pooled = {
            name: torch.cat([part[name] for part in parts]).numpy()[restore] for name in POOLINGS
        }
        if not all(np.isfinite(vectors).all() for vectors in pooled.values()):
            raise InputError(f"model '{self.spec.model}' gave hidden states that are not finite")
        truncated = np.array([item.truncated for item in tokens])
        return Embedded(pooled, np.array(lengths, dtype=np.int32), truncated)

    @torch.inference_mode()
    def _pool(self, batch: list[Tokens]) -> dict[str, torch.Tensor]:
        # Padding goes on the right and is found by length, so its id is of no account.
        ids = torch.nn.utils.rnn.pad_sequence(
            [torch.tensor(item.ids) for item in batch], batch_first=True
        ).to(self.device)
        lengths = torch.tensor([len(item.ids) for item in batch], device=self.device)
        averaged = torch.tensor([item.averaged for item in batch], device=self.device)
        position = torch.arange(ids.shape[1], device=self.device)
        last = self.spec.layer in (-1, self._layers)
        output = self._model(
            input_ids=ids,
            attention_mask=(position < lengths[:, None]).long(),
            output_hidden_states=not last,
        )
        states = output.last_hidden_state if last else output.hidden_states[self.spec.layer]
        inside = (position < averaged[:, None])[..., None]  # (batch, tokens, 1)
        return {
            "eot": states[torch.arange(len(batch), device=self.device), lengths - 1].cpu(),
            "mean": (torch.where(inside, states, 0).sum(dim=1) / averaged[:, None]).cpu(),
        }
