"""When a GPU runs out of memory: go on with less at a time, or else say what to change."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import torch

from bridgescore.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

LARGER = "use a larger GPU, or the `device` cpu"
SMALLER = "use the `precision` float16, a larger GPU, or the `device` cpu"

log = logging.getLogger(__name__)


@contextmanager
def reported(name: str, advice: str = LARGER) -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise InputError(f"model '{name}' ran out of memory: {advice}") from error


def moved(model: Any, device: str, advice: str = LARGER) -> Any:
    try:
        return model.to(device)
    except torch.OutOfMemoryError as error:
        raise InputError(
            f"model '{model.name_or_path}' does not fit in memory: {advice}"
        ) from error


class Batching:
    """Cuts batches into parts, which are halved for good whenever one does not fit."""

    def __init__(self, name: str, advice: str = LARGER) -> None:
        self._name, self._advice = name, advice
        self._most: int | None = None

    def map(
        self, function: Callable[[Sequence[Item]], Sequence[Result]], batch: Sequence[Item]
    ) -> list[Result]:
        """`function` gives a result for each item."""
        return self.whole(lambda parts: [one for part in parts for one in function(part)], batch)

    def whole(
        self, function: Callable[[list[Sequence[Item]]], Result], batch: Sequence[Item]
    ) -> Result:
        """`function` takes all parts, and is started afresh with smaller ones."""
        while True:
            size = min(self._most or len(batch), len(batch))
            parts = [batch[start : start + size] for start in range(0, len(batch), size)]
            with reported(self._name, self._advice):
                try:
                    return function(parts)
                except torch.OutOfMemoryError:
                    if size == 1:
                        raise
            self._most = (size + 1) // 2
            log.warning("out of memory; going on with batches of %d", self._most)
