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

    The size is the rows times `width`, the tokens in a padded row. With no `width`, it is the rows.
    """

    def __init__(self, name: str, advice: str = LARGER) -> None:
        self._name, self._advice = name, advice
        self._most: int | None = None

    def each(
        self, function: Callable[[Sequence[Item]], Result], batch: Sequence[Item], width: int = 1
    ) -> Iterator[Result]:
        """The result of each part, in order. A part that is finished is not done again."""
        while batch:
            rows = self._rows(len(batch), width)
            try:
                result = function(batch[:rows])
            except torch.OutOfMemoryError as error:
                self._halve(rows, width, error)
            else:
                batch = batch[rows:]
                yield result

    def map(
        self,
        function: Callable[[Sequence[Item]], Sequence[Result]],
        batch: Sequence[Item],
        width: int = 1,
    ) -> list[Result]:
        """`function` gives a result for each item."""
        return [one for part in self.each(function, batch, width) for one in part]

    def whole(
        self, function: Callable[[list[Sequence[Item]]], Result], batch: Sequence[Item], width: int
    ) -> Result:
        """`function` takes all parts, and is started afresh with smaller ones."""
        while True:
            rows = self._rows(len(batch), width)
            try:
                return function([batch[at : at + rows] for at in range(0, len(batch), rows)])
            except torch.OutOfMemoryError as error:
                self._halve(rows, width, error)

    def _rows(self, waiting: int, width: int) -> int:
        return min(max(self._most // width, 1), waiting) if self._most else waiting

    def _halve(self, rows: int, width: int, error: Exception) -> None:
        if rows == 1:
            length = f" of {width:,} tokens" * (width > 1)
            raise InputError(
                f"model '{self._name}' ran out of memory on one text{length}: {self._advice}"
            ) from error
        self._most = (rows + 1) // 2 * width
        log.warning("out of memory with %d rows; going on with half as many", rows)
