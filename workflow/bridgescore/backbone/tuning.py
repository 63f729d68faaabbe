"""Fine-tune a causal model on prompts and their answers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch

from bridgescore.backbone.generation import Generator
from bridgescore.errors import InputError
from bridgescore.store.seeding import generator

Example = tuple[str, str]  # a prompt and its answer

_WARM_UP, _CLIP = 10, 0.3  # steps, and the gradient's norm; both are the authors'
_POOL = 8  # batches whose examples are sorted by length together, so that little is padding


@dataclass(frozen=True)
class Tuning:
    learning_rate: float
    epochs: int
    batch_size: int
    mixed_precision: bool = False  # products in bfloat16; the weights stay in float32


def tune(
    answerer: Generator,
    training: Sequence[Example],
    validation: Sequence[Example],
    settings: Tuning,
    seed: int,
) -> Iterator[tuple[float, float]]:
    """Train the model in place, on every token. Yields each epoch's two losses, per token."""
    model, size = answerer.model, settings.batch_size
    train, held = ([answerer.frame.answered(*e) for e in split] for split in (training, validation))
    held.sort(key=len)
    steps = settings.epochs * math.ceil(len(train) / size)
    optimizer = torch.optim.AdamW(
        model.parameters(), settings.learning_rate, weight_decay=0, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer,
        lambda step: min((step + 1) / _WARM_UP, (1 + math.cos(math.pi * step / steps)) / 2),
    )
    torch.manual_seed(seed)
    for epoch in range(settings.epochs):
        model.train()
        total = 0.0
        for batch in _shuffled_batches(train, size, seed, epoch):
            with torch.autocast(answerer.device, torch.bfloat16, settings.mixed_precision):
                loss = _summed_loss(answerer, batch)
            (loss / _targets(batch)).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), _CLIP)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            total += loss.item()
        model.eval()
        with torch.no_grad():
            parts = (held[start : start + size] for start in range(0, len(held), size))
            held_total = sum(_summed_loss(answerer, part).item() for part in parts)
        if not math.isfinite(held_total):
            raise InputError(f"fine-tuning diverged in epoch {epoch + 1}: lower `learning_rate`")
        yield total / _targets(train), held_total / _targets(held)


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


def _targets(examples: list[list[int]]) -> int:
    return sum(len(ids) - 1 for ids in examples)


def _summed_loss(answerer: Generator, batch: list[list[int]]) -> torch.Tensor:
    # Padding on the right needs no mask, as no token sees a later one.
    width = max(map(len, batch))
    ids = torch.tensor([row + [-1] * (width - len(row)) for row in batch], device=answerer.device)
    logits = answerer.model(input_ids=ids[:, :-1].clamp(min=0)).logits
    return torch.nn.functional.cross_entropy(
        logits.flatten(0, 1).float(), ids[:, 1:].flatten(), ignore_index=-1, reduction="sum"
    )
