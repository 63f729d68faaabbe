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
    """Cuts batches into parts, whose size is halved for good whenever one does not fit.

    The size is the rows times `width`, the tokens in a padded row, where the caller gives it.
    """

    def __init__(self, name: str, advice: str = LARGER) -> None:
        self._name, self._advice = name, advice
        self._most: int | None = None

    def map(
        self,
        function: Callable[[Sequence[Item]], Sequence[Result]],
        batch: Sequence[Item],
        width: int = 1,
    ) -> list[Result]:
        """`function` gives a result for each item."""
        return self.whole(
            lambda parts: [one for part in parts for one in function(part)], batch, width
        )

    def whole(
        self,
        function: Callable[[list[Sequence[Item]]], Result],
        batch: Sequence[Item],
        width: int = 1,
    ) -> Result:
        """`function` takes all parts, and is started afresh with smaller ones."""
        while True:
            rows = min(max(self._most // width, 1), len(batch)) if self._most else len(batch)
            parts = [batch[start : start + rows] for start in range(0, len(batch), rows)]
            with reported(self._name, self._advice):
                try:
                    return function(parts)
                except torch.OutOfMemoryError:
                    if rows == 1:
                        raise
            self._most = (rows + 1) // 2 * width
            log.warning("out of memory with %d rows; going on with half as many", rows)
