"""The SP encoder: descend the bridge likelihood, refitting each domain's covariance in turn."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch

from bridgescore.arrays import Array
from bridgescore.bridge.covariance import from_scatter
from bridgescore.bridge.encoder import Checkpoint, Domains, Encoder, all_documents, blocks
from bridgescore.bridge.likelihood import whiten
from bridgescore.bridge.network import encoder_network
from bridgescore.store.seeding import generator

Observed = tuple[Sequence[torch.Tensor], Sequence[torch.Tensor]]  # each document's points and times


def sample_times(length: int, random: np.random.Generator) -> torch.Tensor:
    """The two ends and three inner times, or as many as there are, rising."""
    inner = random.choice(np.arange(1, length - 1), min(3, length - 2), replace=False)
    return torch.tensor([0, *sorted(inner.tolist()), length - 1])


def scaled_steps(points: torch.Tensor, times: torch.Tensor) -> torch.Tensor:
    """Steps e of a bridge that is seen at some times only: (k, d), (k,) -> (k - 1, d).

    The sum of e e' equals (s - mu) K^-1 (s - mu)', with K the rows and columns of the time
    covariance at the inner times.
    """
    gaps = times.diff()[:, None]
    drift = (points[-1] - points[0]) / (times[-1] - times[0])
    return (points.diff(dim=0) - gaps * drift) / gaps.sqrt()


def batch_steps(paths: Sequence[torch.Tensor], times: Sequence[torch.Tensor]) -> torch.Tensor:
    return torch.cat([scaled_steps(*pair) for pair in zip(paths, times, strict=True)])


def batch_loss(
    paths: Sequence[torch.Tensor],
    times: Sequence[torch.Tensor],
    covariance: torch.Tensor,
    *,
    fix_scale: bool,
) -> torch.Tensor:
    moves = batch_steps(paths, times)
    factor = torch.linalg.cholesky(covariance)
    misfit: torch.Tensor = (
        torch.linalg.solve_triangular(factor, moves.T, upper=False).square().sum()
    )
    if not fix_scale:
        return misfit
    # The likelihood alone rewards shrinking to a point. Less the log volume that documents
    # span, it is the likelihood of whitened outputs, which no rescaling changes.
    centred = torch.cat([path - path.mean(dim=0) for path in paths])
    within = centred.T @ centred / (len(centred) - len(paths))
    # A small batch spans fewer dimensions than there are.
    volume = torch.logdet(within + 1e-3 * covariance)
    return misfit / (len(moves) - len(paths)) - volume


def fit(
    domains: Domains,
    seed: int,
    *,
    epochs: int,
    batch_size: int,
    triplets: bool,
    shrinkage: float,
    fix_scale: bool,
    **layout: Any,
) -> Iterator[Checkpoint]:
    network = encoder_network(all_documents(domains), seed, **layout)
    random = generator("sp", seed)

    def observe(source: Sequence[Array], chosen: Iterable[int], sampled: bool) -> Observed:
        documents = [network.inputs(source[index]) for index in chosen]
        times = [
            sample_times(len(d), random) if sampled else torch.arange(len(d)) for d in documents
        ]
        rows = torch.cat([d[t] for d, t in zip(documents, times, strict=True)])
        paths = network.module(rows).double().split([len(t) for t in times])
        return paths, [t.double() for t in times]

    @torch.no_grad()
    def estimate(documents: Sequence[Array]) -> torch.Tensor:
        # Real text is no bridge, so triplets have another covariance than whole documents.
        # The paper takes the latter; the scale stays fixed only with that which the loss sees.
        lengths, total, degrees = np.array([len(d) for d in documents]), np.zeros(()), 0
        for block in blocks(lengths, np.arange(len(lengths))):
            moves = batch_steps(*observe(documents, block, triplets and fix_scale)).numpy()
            total, degrees = total + moves.T @ moves, degrees + len(moves) - len(block)
        return torch.from_numpy(from_scatter(total, degrees, shrinkage=shrinkage))

    covariances = {name: estimate(documents) for name, documents in domains.items()}
    for epoch in range(1, epochs + 1):
        losses = []
        for name, documents in domains.items():
            for batch in torch.from_numpy(random.permutation(len(documents))).split(batch_size):
                paths, times = observe(documents, batch.tolist(), triplets)
                loss = batch_loss(paths, times, covariances[name], fix_scale=fix_scale)
                # With the term that is constant within an epoch, epochs can be compared.
                degrees = 1 if fix_scale else sum(len(path) - 2 for path in paths)
                losses.append(network.descend(loss) / degrees + covariances[name].logdet().item())
            covariances[name] = estimate(documents)
        encoder = network.encoder()
        if fix_scale:
            encoder = _whitened(encoder, np.mean([c.numpy() for c in covariances.values()], axis=0))
        yield Checkpoint(epoch, float(np.mean(losses)), encoder)


def _whitened(encoder: Encoder, covariance: Array) -> Encoder:
    """The objective leaves the units free; take those in which a step has unit variance."""
    *rest, (weight, bias) = encoder.layers
    return Encoder([*rest, (whiten(weight, covariance), whiten(bias, covariance))])
