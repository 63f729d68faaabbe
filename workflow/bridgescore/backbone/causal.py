"""How probable a causal language model finds the tokens of a text."""

from collections.abc import Iterator

import torch

from bridgescore.backbone.devices import chosen_device
from bridgescore.backbone.memory import moved, reported
from bridgescore.backbone.pretrained import load_causal
from bridgescore.backbone.spec import BackboneSpec, Surprise


class CausalModel:
    def __init__(self, spec: BackboneSpec, device: str = "auto") -> None:
        self._tokenizer, model, self.window = load_causal(spec)
        self.device = chosen_device(device)
        self._name, self._model = spec.model, moved(model, self.device)
        starts = (self._tokenizer.bos_token_id, self._tokenizer.eos_token_id)
        self._start = [token for token in starts if token is not None][:1]

    def surprise(self, text: str, context: str = "", *, moments: bool = False) -> Surprise:
        """Of `text` after `context`. Without `moments`, the expectation and variance are 0."""
        given = self._start + self._encode(context)
        ids = given + self._encode(f" {text}" if context else text)
        sums = torch.zeros(3, dtype=torch.float64)
        with reported(self._name):
            for start, first, end in self._windows(len(given), len(ids)):
                sums += self._sums(ids[start:end], end - first, moments)
        return Surprise(len(ids) - len(given), *sums.tolist())

    def _encode(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer(
            text, add_special_tokens=False, split_special_tokens=True, verbose=False
        )["input_ids"]
        return ids

    def _windows(self, first: int, length: int) -> Iterator[tuple[int, int, int]]:
        """(start, first scored, end). Each token is scored once, and sees a quarter window."""
        while first < length:
            start = 0 if first < self.window // 2 else first - self.window // 4
            end = min(start + self.window, length)
            yield start, first, end
            first = end

    @torch.inference_mode()
    def _sums(self, window: list[int], scored: int, moments: bool) -> torch.Tensor:
        ids = torch.tensor([window], device=self.device)
        logits = self._model(input_ids=ids[:, :-1], logits_to_keep=scored).logits[0, -scored:]
        logs = logits.log_softmax(dim=-1)
        terms = torch.zeros(3, scored, device=logs.device)
        terms[0] = logs.gather(1, ids[0, -scored:, None])[:, 0]
        if moments:
            chances = logs.exp()
            terms[1] = (chances * logs).sum(dim=-1)
            terms[2] = (chances * (logs - terms[1, :, None]).square()).sum(dim=-1)
        return terms.double().sum(dim=1).cpu()
