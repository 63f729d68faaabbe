"""Monte Carlo dropout: how unsure a model is of its own answer once dropout is on."""

from collections.abc import Sequence
from typing import Any

import torch

from bridgescore.backbone.generation import Generator
from bridgescore.backbone.memory import Batching
from bridgescore.errors import InputError
from bridgescore.store.seeding import generator

_RATE = 0.1  # GPT-2's, for a model that was trained with none


class Dropout:
    def __init__(self, answerer: Generator, passes: int, seed: int) -> None:
        self._answerer, self._passes, self._seed = answerer, passes, seed
        self._batching = Batching(answerer.model.name_or_path)
        _switch_on(answerer.model)

    @torch.inference_mode()
    def entropy(self, prompt: str, answer_ids: Sequence[int]) -> float:
        """Of the passes' mean distribution of each token of the answer, in nats a token."""
        ids = self._answerer.frame(prompt)[0] + list(answer_ids[:-1])
        # A prompt's passes are a batch of their own, so its masks depend on no other prompt.
        torch.manual_seed(int(generator("dropout", self._seed, prompt).integers(2**62)))

        def chances(copies: Sequence[list[int]]) -> list[torch.Tensor]:
            tokens = torch.tensor(copies, device=self._answerer.device)
            logits = self._answerer.model(input_ids=tokens, logits_to_keep=len(answer_ids)).logits
            return list(logits.float().softmax(dim=-1).cpu())

        passes = self._batching.map(chances, [ids] * self._passes, len(ids))
        mean = torch.stack(passes).mean(dim=0)
        return float(torch.special.entr(mean).sum(dim=-1).mean())


def _switch_on(model: Any) -> None:
    model.train()
    if any(isinstance(part, torch.nn.Dropout) and part.p for part in model.modules()):
        return
    attention = [
        part
        for part in model.modules()
        if isinstance(getattr(part, "attention_dropout", None), int | float)
    ]
    if not attention:
        raise InputError(
            f"model '{model.name_or_path}' has no dropout; set `dropout_passes` to 0 to leave "
            "that baseline out"
        )
    for part in attention:
        part.attention_dropout = part.attention_dropout or _RATE
