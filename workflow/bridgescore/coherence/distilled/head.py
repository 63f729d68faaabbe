"""Fit the head: a small perceptron from the student's features to the teacher's values."""

from collections.abc import Sequence

import numpy as np
import torch

from bridgescore.arrays import Array
from bridgescore.bridge.encoder import Encoder, scale_of
from bridgescore.coherence.causal.features import Features
from bridgescore.coherence.distilled.model import PREDICTED

_WIDTH = 96
_EPOCHS, _DOCUMENTS = 30, 128  # and documents in a step
_FEWEST_STEPS = 150
_RATE, _DECAY = 5e-3, 0.5
_POOLING = 10  # how much more the error of a document's mean counts, since that is the score


def targets(values: Features) -> Array:
    """(sentences, `PREDICTED`), from the teacher's values."""
    columns = values | {"gain": values["gain"] * np.sqrt(values["counted"])}
    return np.column_stack([columns[name] for name in PREDICTED])


def fit(inputs: Sequence[Array], wanted: Sequence[Array]) -> Encoder:
    """Each has a matrix for each document. Of a first sentence, only the fluency counts."""
    torch.manual_seed(0)
    (centre, scale), (mean, spread) = (
        (rows.mean(axis=0), scale_of(rows.var(axis=0)))
        for rows in map(np.concatenate, (inputs, wanted))
    )
    documents = []
    for features, values in zip(inputs, wanted, strict=True):
        counts = np.ones_like(values)
        counts[0, 1:] = 0
        parts = (features - centre) / scale, (values - mean) / spread, counts
        documents.append(torch.tensor(np.hstack(parts), dtype=torch.float32))
    first, last = torch.nn.Linear(len(centre), _WIDTH), torch.nn.Linear(_WIDTH, len(mean))
    optimizer = torch.optim.AdamW(
        [*first.parameters(), *last.parameters()], _RATE, weight_decay=_DECAY
    )
    steps = max(_EPOCHS * len(documents) // _DOCUMENTS, _FEWEST_STEPS)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    for _ in range(steps):
        drawn = [documents[at] for at in torch.randint(len(documents), (_DOCUMENTS,)).tolist()]
        owners = torch.repeat_interleave(torch.tensor([len(rows) for rows in drawn]))
        rows, goals, counted = torch.cat(drawn).split([len(centre), len(mean), len(mean)], dim=1)
        errors = (last(first(rows).relu()) - goals) * counted
        sums, sizes = (
            torch.zeros(_DOCUMENTS, len(mean)).index_add(0, owners, x) for x in (errors, counted)
        )
        loss = errors.square().sum() + _POOLING * (sums.square() / sizes).sum()
        optimizer.zero_grad()
        (loss / len(rows)).backward()
        optimizer.step()
        schedule.step()
    hidden, (weight, bias) = (
        (layer.weight.detach().double().numpy().T, layer.bias.detach().double().numpy())
        for layer in (first, last)
    )
    return Encoder([hidden, (weight * spread, bias * spread + mean)]).standardising(centre, scale)
