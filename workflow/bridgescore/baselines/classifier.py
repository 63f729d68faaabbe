"""A perceptron on a document's score and the scores of its moving windows: SPM+CLS, BBScore+CLS."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bridgescore.arrays import Array, Orders
from bridgescore.baselines.bbscore import bbscore, window_bbscore
from bridgescore.bridge.encoder import Encoder
from bridgescore.bridge.likelihood import spm, window_spm
from bridgescore.evaluation.ranking import Examples, Weights

_BATCH_DOCUMENTS = 4


@dataclass(frozen=True)
class Document:
    path: Array
    covariance: Array  # of its domain
    variance: float

    def __len__(self) -> int:
        return len(self.path)


def document(trajectories: Array, covariance: tuple[Array, float]) -> Document:
    return Document(trajectories, *covariance)


def candidates(settings: dict[str, Any], kind: str) -> dict[str, Any]:
    """For one kind of shuffle. In a list of its own, a list is one value and not a choice."""
    lists = {"windows": [settings["windows"]], "layers": [settings[f"{kind}_layers"]]}
    return lists | {key: settings[key] for key in ("learning_rate", "epochs")}


def features(document: Document, orders: Orders, score: str, windows: Sequence[int]) -> Array:
    """(copies, 1 + windows). Logarithms, since a shuffle multiplies a score."""
    paths = document.path[orders]
    if score == "spm":
        whole = spm(paths, document.covariance)
        parts = [window_spm(paths, document.covariance, window) for window in windows]
    else:
        whole = bbscore(paths, document.variance)
        parts = [window_bbscore(paths, document.variance, window) for window in windows]
    return np.log(np.stack([whole, *parts], axis=-1) + 1e-6)


def fit(examples: Examples, seed: int, settings: dict[str, Any]) -> Iterator[Weights]:
    """Descends the logistic loss of each original's lead over its copies."""
    import torch  # scoring does without

    from bridgescore.bridge.network import Network

    score, windows = settings["score"], settings["windows"]
    network = None
    for _ in range(settings["epochs"]):
        rows = [features(document, orders, score, windows) for document, orders in examples()]
        network = network or Network(
            rows, seed, widths=[*settings["layers"], 1], learning_rate=settings["learning_rate"]
        )
        for start in range(0, len(rows), _BATCH_DOCUMENTS):
            batch = rows[start : start + _BATCH_DOCUMENTS]
            outputs = network.module(network.inputs(np.concatenate(batch)))
            deficits = [
                output[1:] - output[0] for output in outputs.split([len(row) for row in batch])
            ]
            network.descend(torch.nn.functional.softplus(torch.cat(deficits)).mean())
        yield network.encoder().tensors()


def scorer(weights: Weights, settings: dict[str, Any]) -> Callable[[Document, Orders], Array]:
    perceptron, score, windows = Encoder.of(weights), settings["score"], settings["windows"]
    return lambda document, orders: perceptron(features(document, orders, score, windows))[:, 0]
