"""Train the network that turns a step's features into its transition score."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
import torch
from torch.nn.functional import softplus
from torch.nn.utils.rnn import pad_sequence

from bridgescore.bridge.encoder import scale_of
from bridgescore.coherence.features.examples import Example
from bridgescore.coherence.features.model import Network
from bridgescore.coherence.features.transitions import COLUMNS
from bridgescore.store.seeding import generator

_EPOCHS, _MOST_STEPS, _BATCH = 30, 2000, 12  # a batch is so many documents of one domain
_LEARNING_RATE = 0.02
_DECAY = 0.2  # on the squared weights, over the number of documents
# A shuffle that breaks many steps is asked for a wider lead than one that breaks a few.
_MARGINS = {
    "block_1": 30,
    "block_2": 30,
    "reversal": 30,
    "block_5": 15,
    "block_10": 15,
    "splice": 15,
}
_MARGIN = 5
# Their few broken steps are plain to a reader, and so teach where a text breaks.
_LOCATED = ("insertion", "splice")
_MIXED_WEIGHT, _LOCATED_WEIGHT = 0.3, 0.4


def train(
    examples: Sequence[Example], seed: int, *, hidden: int, without: Collection[str]
) -> Network:
    """`without` names groups of features that it may not use."""
    originals = np.concatenate([example.features[0] for example in examples]).astype(np.float64)
    centre = originals.mean(axis=0)
    factor = ~np.isin(COLUMNS, list(without)) / scale_of(originals.var(axis=0))
    random = generator("network", seed)
    shapes = (len(centre),), (len(centre), hidden), (hidden,), (hidden,)
    direct, inner, bias, output = weights = [
        torch.tensor(random.normal(0, spread, shape), dtype=torch.float32, requires_grad=True)
        for shape, spread in zip(shapes, (0, 0.2, 0.5, 0), strict=True)
    ]
    gauges = torch.zeros(2, requires_grad=True)
    optimizer = torch.optim.Adam([*weights, gauges], _LEARNING_RATE)
    steps = min(_MOST_STEPS, 100 + _EPOCHS * len(examples) // _BATCH)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
    # A small corpus counts for more than its share, and for less than a large one.
    sizes = Counter(example.domain for example in examples)
    domains = [[example for example in examples if example.domain == domain] for domain in sizes]
    shares = np.sqrt(list(sizes.values()))
    shift, stretch = (torch.tensor(part, dtype=torch.float32) for part in (centre, factor))
    for domain in random.choice(len(domains), steps, p=shares / shares.sum()):
        batch = [
            domains[domain][index] for index in random.permutation(len(domains[domain]))[:_BATCH]
        ]
        values = torch.from_numpy(np.concatenate([rows for e in batch for rows in e.features]))
        inputs = (values - shift) * stretch
        loss = _loss(inputs @ direct + torch.tanh(inputs @ inner + bias) @ output, batch, gauges)
        size = direct.square().sum() + inner.square().sum() + output.square().sum()
        optimizer.zero_grad()
        (loss + _DECAY / len(examples) * size).backward()
        optimizer.step()
        schedule.step()
    linear, first, *rest = (weight.detach().numpy().astype(np.float64) for weight in weights)
    return Network(centre, factor * linear, factor[:, None] * first, *rest)


def _loss(scores: torch.Tensor, batch: Sequence[Example], gauges: torch.Tensor) -> torch.Tensor:
    """A document must lead its own copies and all block shuffles, and a break must be weakest.

    `gauges` are the last two losses' own scales.
    """
    names = np.concatenate([example.names for example in batch])
    steps = torch.tensor([len(rows) for example in batch for rows in example.features])
    means = torch.zeros(len(steps)).index_add(0, torch.repeat_interleave(steps), scores) / steps
    counts = np.array([len(example.names) for example in batch])
    firsts = np.cumsum(counts) - counts
    originals = np.repeat(firsts, counts)
    margins = torch.tensor([_MARGINS.get(name, _MARGIN) for name in names])
    deficits = (means - means[originals]) * steps / margins
    loss = softplus(deficits[originals != np.arange(len(names))]).mean()
    if (blocks := torch.from_numpy(np.char.startswith(names, "block"))).any():
        mixed = (means[blocks, None] - means[firsts]) * steps[blocks, None].sqrt() / 2
        loss = loss + _MIXED_WEIGHT * softplus(mixed * gauges[0].exp()).mean()
    if (located := torch.from_numpy(np.isin(names, _LOCATED))).any():
        weakness = pad_sequence((-scores * gauges[1].exp()).split(steps.tolist()), True, -np.inf)
        marks = [torch.from_numpy(flags) for example in batch for flags in example.broken]
        weakness, broken = weakness[located], pad_sequence(marks, True)[located]
        missed = weakness.logsumexp(1) - weakness.masked_fill(~broken, -np.inf).logsumexp(1)
        loss = loss + _LOCATED_WEIGHT * missed.mean()
    return loss
