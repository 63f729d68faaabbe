"""The fitted `coherence`, and how it scores a document's orders."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import log_ndtr, ndtr, softmax

from bridgescore import artifacts
from bridgescore.bridge.likelihood import MIN_SENTENCES, Array
from bridgescore.coherence.cues import cues
from bridgescore.coherence.freshness import freshness
from bridgescore.coherence.habits import Habits
from bridgescore.coherence.passage import Integers, Passage
from bridgescore.coherence.scale import Scale

FALSE_ALARM_RATE = 0.01  # of a flagged transition
FLAGGED = -float(np.log(FALSE_ALARM_RATE))  # the surprise at which it is

_REPEATS = 10  # standard scores lost for each unit of log(sentences / distinct sentences)
_UNLIKELY = 0.01  # the share that a kind must pass to have a say


@dataclass(frozen=True)
class Network:
    """A step's cues -> its link: higher is more like a step of a sound text."""

    centre: Array
    direct: Array
    hidden: Array
    bias: Array
    output: Array

    def __call__(self, found: Array) -> Array:
        inputs = found.astype(np.float64) - self.centre
        result: Array = (
            inputs @ self.direct + np.tanh(inputs @ self.hidden + self.bias) @ self.output
        )
        return result


@dataclass(frozen=True)
class Kind:
    """A kind of text: one corpus of those that were fitted on."""

    habits: Habits
    sign: Array  # its log odds are this times a document's mean embedding, with a 1 appended
    step: Scale  # of a link
    order: Scale  # of a document's mean link
    freshness: Scale
    total: Scale


def combined(order: Array, fresh: Array, share: float, weight: float) -> Array:
    """From two standard scores, and the share of sentences that are no repeats.

    Stale text is punished, and text that is fresher than usual gains nothing.
    """
    result: Array = order + weight * np.minimum(fresh, 0) + _REPEATS * np.log(share)
    return result


@dataclass(frozen=True)
class Coherence:
    kinds: Mapping[str, Kind]
    network: Network
    weight: float  # of freshness

    def __call__(self, passage: Passage, orders: Integers) -> Array:
        """For each order, the share of sound documents of this kind and length that score lower."""
        distinct, orders = passage.distinct(orders)
        length, standard = len(distinct), np.zeros(len(orders))
        if length < MIN_SENTENCES:
            return standard
        fresh = freshness(distinct, orders)
        for share, kind in self._shares(distinct):
            links = self.network(cues(distinct, kind.habits, orders))
            parts = kind.order(links.mean(axis=1), length), kind.freshness(fresh, length)
            standard += share * kind.total(
                combined(*parts, length / len(passage), self.weight), length
            )
        result: Array = ndtr(standard)
        return result

    def surprises(self, passage: Passage) -> Array:
        """For each step, -log of the share of sound documents' steps that have a weaker link."""
        order, length = np.arange(len(passage))[None], len(passage)
        standard = np.zeros(length - 1)
        for share, kind in self._shares(passage):
            standard += share * kind.step(
                self.network(cues(passage, kind.habits, order))[0], length
            )
        result: Array = -log_ndtr(standard)
        return result

    def freshness(self, passage: Passage) -> float:
        """As a standard score among sound documents of its kind and length."""
        fresh = freshness(passage, np.arange(len(passage))[None])
        shares = self._shares(passage)
        return float(sum(share * kind.freshness(fresh, len(passage))[0] for share, kind in shares))

    @property
    def longest(self) -> int:
        """The greatest length that is calibrated."""
        return round(max(float(kind.order.lengths[-1]) for kind in self.kinds.values()))

    def _shares(self, passage: Passage) -> Iterator[tuple[float, Kind]]:
        """The kinds that it is like. Its order has no say in them."""
        mean = np.append(passage.vectors.mean(axis=0, dtype=np.float64), 1)
        odds = softmax([kind.sign @ mean for kind in self.kinds.values()])
        shares = (odds - _UNLIKELY * odds.max()).clip(min=0)
        pairs = zip((shares / shares.sum()).tolist(), self.kinds.values(), strict=True)
        return ((share, kind) for share, kind in pairs if share)

    @property
    def sha256(self) -> str:
        digest = hashlib.sha256()
        for _, values in sorted(self._tensors().items()):
            digest.update(values.tobytes())
        return digest.hexdigest()

    def _tensors(self) -> dict[str, Array]:
        found = {"weight": np.array([self.weight]), **_flat("network", self.network)}
        for name, kind in self.kinds.items():
            found |= _flat(f"kinds/{name}", kind)
        return found

    def save(self, path: Path, record: artifacts.Record) -> None:
        artifacts.write_tensors(path, self._tensors(), record)

    @classmethod
    def load(cls, path: Path) -> tuple["Coherence", artifacts.Record]:
        tensors, record = artifacts.read_tensors(path, "coherence")
        names = sorted({key.split("/")[1] for key in tensors if key.startswith("kinds/")})
        try:
            kinds = {name: _built(f"kinds/{name}", Kind, tensors) for name in names}
            network, weight = _built("network", Network, tensors), float(tensors["weight"][0])
        except KeyError as error:
            raise artifacts.damaged(path, ValueError(f"it lacks {error}")) from error
        return cls(kinds, network, weight), record


def _flat(path: str, value: Any) -> dict[str, Array]:
    if isinstance(value, np.ndarray):
        return {path: value}
    parts = (_flat(f"{path}/{own.name}", getattr(value, own.name)) for own in fields(value))
    return {key: array for part in parts for key, array in part.items()}


def _built(path: str, kind: Any, tensors: Mapping[str, Array]) -> Any:
    if kind is Array:
        return tensors[path]
    return kind(*(_built(f"{path}/{field.name}", field.type, tensors) for field in fields(kind)))
