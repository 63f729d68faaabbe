"""A fitted map from sentence embeddings to the bridge's space. Needs no torch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bridgescore.arrays import Array
from bridgescore.store import records
from bridgescore.store.spool import Joined

Domains = Mapping[str, Sequence[Array]]  # domain -> documents, each (sentences, width)

BLOCK_SENTENCES = 32_768  # that training holds at a time


def unit(embeddings: Array) -> Array:
    """Each vector at length 1: (..., width) -> the same."""
    vectors = np.asarray(embeddings, dtype=np.float64)
    result: Array = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-300)
    return result


@dataclass(frozen=True)
class Encoder:
    """Affine layers with a ReLU between each two. A linear encoder has one layer."""

    layers: Sequence[tuple[Array, Array]]  # weight (in, out) and bias (out,)
    unit_length: bool = False  # each embedding is scaled to length 1 first

    def __call__(self, embeddings: Array) -> Array:
        points = unit(embeddings) if self.unit_length else np.asarray(embeddings, dtype=np.float64)
        for index, (weight, bias) in enumerate(self.layers):
            points = (np.maximum(points, 0) if index else points) @ weight + bias
        return points

    def standardising(self, mean: Array, scale: Array) -> "Encoder":
        """This encoder for raw embeddings, where it was fitted on (x - mean) / scale."""
        (weight, bias), *rest = self.layers
        weight = weight / scale[:, None]
        return Encoder([(weight, bias - mean @ weight), *rest], self.unit_length)

    def tensors(self) -> dict[str, Array]:
        return {
            f"{index}.{name}": np.asarray(values, dtype=np.float64)
            for index, layer in enumerate(self.layers)
            for name, values in zip(("weight", "bias"), layer, strict=True)
        }

    @classmethod
    def of(cls, tensors: Mapping[str, Array], unit_length: bool = False) -> "Encoder":
        layers = [(tensors[f"{i}.weight"], tensors[f"{i}.bias"]) for i in range(len(tensors) // 2)]
        return cls(layers, unit_length)

    def save(self, path: Path, record: records.Record) -> None:
        records.write_tensors(path, self.tensors(), record | {"unit_length": self.unit_length})

    @classmethod
    def load(cls, path: Path) -> tuple["Encoder", records.Record]:
        tensors, record = records.read_tensors(path, "encoder")
        return cls.of(tensors, record.get("unit_length", False)), record


@dataclass(frozen=True)
class Checkpoint:
    """An encoder as it stands after an epoch. A closed form gives one, at epoch 1."""

    epoch: int
    loss: float
    encoder: Encoder


def all_documents(domains: Domains) -> Sequence[Array]:
    return Joined(domains.values())


def blocks(lengths: NDArray[np.integer], order: NDArray[np.integer]) -> list[NDArray[np.integer]]:
    """The documents of `order` in as few groups of like size as fit in memory."""
    ends = np.cumsum(lengths[order])
    count = -(-ends[-1] // BLOCK_SENTENCES)
    cuts = np.searchsorted(ends, ends[-1] * np.arange(1, count) / count, side="right")
    return [block for block in np.split(order, cuts) if len(block)]


def scale_of(variances: Array) -> Array:
    """What standardises each dimension. A constant one gets scale 1."""
    scale = np.sqrt(variances)
    return np.where(scale > 1e-9 * scale.max(), scale, 1.0)


def mean_and_scale(documents: Sequence[Array]) -> tuple[Array, Array]:
    """Of each dimension, over all sentences."""
    count = sum(map(len, documents))
    mean = sum((d.sum(axis=0, dtype=np.float64) for d in documents), np.zeros(())) / count
    squares = sum((np.square(d - mean).sum(axis=0) for d in documents), np.zeros(()))
    return mean, scale_of(squares / count)
