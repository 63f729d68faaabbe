"""The CL encoder: the middle of a triplet should fit the bridge between its ends."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from bridgescore.bridge.encoder import Checkpoint, Domains, all_documents, blocks
from bridgescore.bridge.network import encoder_network
from bridgescore.store.seeding import generator


def sample_triplets(length: int, random: np.random.Generator) -> NDArray[np.int64]:
    """Each sentence from the third on, after two earlier ones: (length - 2, 3), rising."""
    last = np.arange(2, length)
    one = random.integers(last)
    other = (one + random.integers(1, last)) % last
    return np.stack([np.minimum(one, other), np.maximum(one, other), last], axis=1)


def contrastive_loss(points: torch.Tensor, times: torch.Tensor) -> torch.Tensor:
    """Each bridge must pick its own middle from the batch's: (batch, 3, d), (batch, 3)."""
    elapsed, total = times[:, 1:2] - times[:, :1], times[:, 2:] - times[:, :1]
    expected = torch.lerp(points[:, 0], points[:, 2], elapsed / total)
    variance = elapsed * (total - elapsed) / total
    distances = (expected[:, None] - points[None, :, 1]).square().sum(dim=-1)  # (bridge, middle)
    return torch.nn.functional.cross_entropy(-distances / (2 * variance), torch.arange(len(points)))


def pin_loss(points: torch.Tensor, opens: torch.Tensor, closes: torch.Tensor) -> torch.Tensor:
    """Draws a document's first sentence to 0, and its last to 1 in absolute value."""
    gaps = (points[opens, 0], points[closes, 2].abs() - 1)
    return sum((gap.square().mean() for gap in gaps if len(gap)), torch.zeros(()))


def fit(
    domains: Domains, seed: int, *, epochs: int, batch_size: int, pin: float, **layout: Any
) -> Iterator[Checkpoint]:
    documents = all_documents(domains)
    network = encoder_network(documents, seed, **layout)
    random = generator("cl", seed)
    sizes = np.array([len(document) for document in documents])

    def learn(block: NDArray[np.integer]) -> Iterator[float]:
        lengths = sizes[block]
        inputs = network.stacked(documents, block, lengths.sum())
        owner = np.repeat(np.arange(len(block)), lengths - 2)  # of each triplet
        first_row = torch.from_numpy((np.cumsum(lengths) - lengths)[owner])
        last_time = torch.from_numpy(lengths[owner] - 1)
        triplets = torch.from_numpy(np.concatenate([sample_triplets(n, random) for n in lengths]))
        for batch in torch.from_numpy(random.permutation(len(triplets))).split(batch_size):
            times = triplets[batch]
            points = network.module(inputs[first_row[batch, None] + times])
            loss = contrastive_loss(points, times.float())
            if pin:
                loss = loss + pin * pin_loss(
                    points, times[:, 0] == 0, times[:, 2] == last_time[batch]
                )
            yield network.descend(loss)

    for epoch in range(1, epochs + 1):
        # Triplets mix within a block, and each epoch deals the documents to the blocks anew.
        order = generator("blocks", seed, epoch).permutation(len(sizes))
        losses = [loss for block in blocks(sizes, order) for loss in learn(np.sort(block))]
        yield Checkpoint(epoch, float(np.mean(losses)), network.encoder())
