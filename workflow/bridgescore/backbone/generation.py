"""Greedy answers to prompts, in batches, with the hidden states of every layer."""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from bridgescore.backbone.devices import chosen_device
from bridgescore.backbone.memory import Batching, moved
from bridgescore.backbone.padded import replace_products
from bridgescore.backbone.pretrained import cache_name, load_causal
from bridgescore.backbone.spec import BackboneSpec, Generation, Prompting
from bridgescore.backbone.tokens import PromptTokenizer, batches


class Generator:
    def __init__(
        self,
        spec: BackboneSpec,
        prompting: Prompting,
        *,
        device: str = "auto",
        token_budget: int = 2048,
    ) -> None:
        self.tokenizer, model, window = load_causal(spec)
        self.device = chosen_device(spec.device(device))
        self.model, self._batching = moved(model, self.device), Batching(spec.model)
        self._is_int8 = spec.precision == "int8"
        if self._is_int8:
            replace_products(model, spec.precision, self.device)
        self.frame = PromptTokenizer(self.tokenizer, prompting, window)
        self._prompting, self._budget = prompting, token_budget
        self._cache = cache_name(model, spec.model)
        ends = model.generation_config.eos_token_id  # a chat model has several
        self._ends = {self.tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}

    def generate(
        self, prompts: Sequence[str], advance: Callable[[int], object] = lambda _: None
    ) -> list[Generation]:
        """A result for each prompt, in order. Its batch changes it by rounding alone."""
        framed = [self.frame(prompt) for prompt in prompts]
        results: dict[int, Generation] = {}
        # Padding changes the last digits, and rounding to int8 would enlarge that.
        for batch in batches([len(ids) for ids, _ in framed], self._budget, equal=self._is_int8):
            width = len(framed[batch[0]][0]) + self._prompting.new_tokens
            generations = self._batching.map(self._batch, [framed[row] for row in batch], width)
            results |= zip(batch, generations, strict=True)
            advance(len(batch))
        return [results[row] for row in range(len(prompts))]

    @torch.inference_mode()
    def _batch(self, framed: Sequence[tuple[list[int], bool]]) -> list[Generation]:
        # With the padding on the left, every row's next token comes from the last column.
        width = max(len(ids) for ids, _ in framed)
        padded = [[-1] * (width - len(ids)) + ids for ids, _ in framed]
        tokens = torch.tensor(padded, device=self.device)
        mask = (tokens >= 0).long()
        output = self._forward(tokens.clamp(min=0), mask, None)
        prompts = torch.stack([_mean(layer, mask) for layer in output.hidden_states], dim=1).cpu()
        firsts = torch.arange(len(framed), device=self.device), mask.argmax(dim=1)
        first, last = (
            torch.stack([layer[at] for layer in output.hidden_states], dim=1).float().cpu()
            for at in (firsts, (slice(None), -1))
        )

        answers: list[list[int]] = [[] for _ in framed]
        logs: list[list[float]] = [[] for _ in framed]
        sums, rows = torch.zeros_like(prompts), list(range(len(framed)))
        for step in range(self._prompting.new_tokens):
            if step < self._prompting.averaged:
                sums[rows] += torch.stack([layer[:, -1] for layer in output.hidden_states], 1).cpu()
            best, chosen = output.logits[:, -1].float().log_softmax(dim=-1).max(dim=-1)
            for row, token, log in zip(rows, chosen.tolist(), best.tolist(), strict=True):
                answers[row].append(token)
                logs[row].append(log)
            going = [place for place, row in enumerate(rows) if answers[row][-1] not in self._ends]
            if not going or step + 1 == self._prompting.new_tokens:
                break
            if len(going) < len(rows):
                output[self._cache].reorder_cache(torch.tensor(going, device=self.device))
            rows = [rows[place] for place in going]
            mask = torch.nn.functional.pad(mask[going], (0, 1), value=1)
            output = self._forward(chosen[going, None], mask, output[self._cache])

        steps = [min(len(row), self._prompting.averaged) for row in logs]
        return [
            Generation(
                answer=self.tokenizer.decode([t for t in answers[row] if t not in self._ends]),
                answer_ids=answers[row],
                log_probabilities=logs[row],
                answer_states=sums[row].numpy() / steps[row],
                prompt_states=prompts[row].numpy(),
                prompt_tokens=len(ids),
                truncated=truncated,
                authors_states=(sums[row] - last[row] + first[row]).numpy() / steps[row],
            )
            for row, (ids, truncated) in enumerate(framed)
        ]

    def _forward(self, tokens: torch.Tensor, mask: torch.Tensor, cache: Any) -> Any:
        positions = (mask.cumsum(dim=1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
        return self.model(
            input_ids=tokens,
            attention_mask=mask,
            position_ids=positions,
            use_cache=True,
            output_hidden_states=True,
            logits_to_keep=1,
            **{self._cache: cache},
        )


def _mean(states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    kept = states.float().where(mask[..., None].bool(), 0)  # a padded place may hold NaN
    return kept.sum(dim=1) / mask.sum(dim=1, keepdim=True)
