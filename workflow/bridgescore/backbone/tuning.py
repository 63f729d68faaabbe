"""Fine-tune a causal model on prompts and their answers."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch

from bridgescore.backbone.generation import Generator
from bridgescore.backbone.lora import Adapters
from bridgescore.backbone.memory import LARGER, Batching, reported
from bridgescore.errors import InputError
from bridgescore.store.seeding import generator

Example = tuple[str, str]  # a prompt and its answer
Batch = Sequence[list[int]]

_WARM_UP, _CLIP = 10, 0.3  # steps, and the gradient's norm; both are the authors'
_POOL = 8  # batches whose examples are sorted by length together, so that little is padding
_ADVICE = f"give it a `lora_rank`, or {LARGER}"


@dataclass(frozen=True)
class Tuning:
    learning_rate: float
    epochs: int
    batch_size: int
    mixed_precision: bool = False  # products in bfloat16; the weights stay in float32
    lora_rank: int = 0  # 0 trains every weight


class Epoch(NamedTuple):
    training: float  # the loss, per token
    validation: float
    weights: Callable[[], dict[str, torch.Tensor]]  # until the next epoch begins


def tune(
    answerer: Generator,
    training: Sequence[Example],
    validation: Sequence[Example],
    settings: Tuning,
    seed: int,
) -> Iterator[Epoch]:
    """Train the model in place, on every token."""
    model, size = answerer.model, settings.batch_size
    train, held = ([answerer.frame.answered(*e) for e in split] for split in (training, validation))
    held.sort(key=len)
    steps = settings.epochs * math.ceil(len(train) / size)
    torch.manual_seed(seed)
    adapters = Adapters(model, settings.lora_rank) if settings.lora_rank else None
    trained = list((adapters or model).parameters())
    optimizer = torch.optim.AdamW(trained, settings.learning_rate, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer,
        lambda step: min((step + 1) / _WARM_UP, (1 + math.cos(math.pi * step / steps)) / 2),
    )
    batching = Batching(model.name_or_path, _ADVICE)

    def backward(parts: list[Batch]) -> float:
        optimizer.zero_grad()
        summed = 0.0
        for part in parts:
            with torch.autocast(answerer.device, torch.bfloat16, settings.mixed_precision):
                loss = _summed_loss(answerer, part)
            (loss / sum(map(_targets, parts))).backward()
            summed += loss.item()
        return summed

    @torch.no_grad()
    def measured(part: Batch) -> float:
        return _summed_loss(answerer, part).item()

    def weights() -> dict[str, torch.Tensor]:
        return dict(model.state_dict()) | (adapters.merged() if adapters else {})

    for epoch in range(settings.epochs):
        model.train()
        total = 0.0
        for batch in _shuffled_batches(train, size, seed, epoch):
            total += batching.whole(backward, batch, max(map(len, batch)))
            with reported(model.name_or_path, _ADVICE):
                torch.nn.utils.clip_grad_norm_(trained, _CLIP)
                optimizer.step()
            schedule.step()
        model.eval().zero_grad()
        held_total = 0.0
        for start in range(0, len(held), size):
            batch = held[start : start + size]
            held_total += sum(batching.each(measured, batch, max(map(len, batch))))
        if not math.isfinite(held_total):
            raise InputError(f"fine-tuning diverged in epoch {epoch + 1}: lower `learning_rate`")
        yield Epoch(total / _targets(train), held_total / _targets(held), weights)


def _shuffled_batches(
    examples: list[list[int]], size: int, seed: int, epoch: int
) -> list[list[list[int]]]:
    random = generator("tuning", seed, epoch)
    mixed = [examples[row] for row in random.permutation(len(examples))]
    pools = (mixed[start : start + _POOL * size] for start in range(0, len(mixed), _POOL * size))
    ranked = [ids for pool in pools for ids in sorted(pool, key=len)]
    return [
        ranked[start : start + size] for start in random.permutation(range(0, len(ranked), size))
    ]


def _targets(examples: Batch) -> int:
    return sum(len(ids) - 1 for ids in examples)


def _summed_loss(answerer: Generator, batch: Batch) -> torch.Tensor:
    # Padding on the right needs no mask, as no token sees a later one.
    width = max(map(len, batch))
    ids = torch.tensor([row + [-1] * (width - len(row)) for row in batch], device=answerer.device)
    logits = answerer.model(input_ids=ids[:, :-1].clamp(min=0)).logits
    return torch.nn.functional.cross_entropy(
        logits.flatten(0, 1).float(), ids[:, 1:].flatten(), ignore_index=-1, reduction="sum"
    )
