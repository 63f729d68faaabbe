"""A linear encoder for telling authors apart. Unlike the others, it is fitted on labels."""

from collections.abc import Iterator

import numpy as np

from bridgescore.bridge.covariance import scatter
from bridgescore.bridge.encoder import Checkpoint, Domains, Encoder, all_documents, mean_and_scale
from bridgescore.bridge.linear import leading
from bridgescore.errors import InputError


def fit(answers: Domains, seed: int, *, dimension: int, ridge: float) -> Iterator[Checkpoint]:
    """The directions in which a machine's steps are largest for the size of a person's.

    `answers` has the keys "human" and "machine". Nothing is random, so `seed` goes unused.
    """
    if set(answers) != {"human", "machine"}:
        raise InputError("the training documents must hold both human and machine answers")
    mean, scale = mean_and_scale(all_documents(answers))
    human, machine = (
        np.divide(*scatter(answer / scale for answer in answers[author]))
        for author in ("human", "machine")
    )
    loss, weight = leading(machine, human, dimension=dimension, ridge=ridge)
    yield Checkpoint(1, loss, Encoder([(weight, np.zeros(dimension))]).standardising(mean, scale))
