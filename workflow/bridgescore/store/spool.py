"""Collections that lie in a temporary file, so that memory does not grow with a corpus."""

import pickle
import tempfile
import weakref
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import IO, Any, TypeVar

Item = TypeVar("Item")


class Spool(Sequence[Item]):
    """A list that is only added to. Its file has no name, so nothing outlives the process."""

    def __init__(self, in_memory: int = 1 << 20) -> None:
        """Up to `in_memory` bytes need no file."""
        self._file = tempfile.SpooledTemporaryFile(in_memory)  # noqa: SIM115
        self._ends = array("q", [0])
        weakref.finalize(self, _close, self._file)

    def append(self, item: Item) -> None:
        self._file.seek(self._ends[-1])
        try:
            size = self._file.write(pickle.dumps(item, 5))
            self._file.flush()
        except OSError as error:
            raise OSError(error.errno, error.strerror, tempfile.gettempdir()) from error
        self._ends.append(self._ends[-1] + size)

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: Any) -> Any:
        index = range(len(self))[index]
        self._file.seek(self._ends[index])
        return pickle.loads(self._file.read(self._ends[index + 1] - self._ends[index]))


def _close(file: IO[bytes]) -> None:
    with suppress(OSError):  # a full disk has been reported
        file.close()


class Named(Mapping[str, Item]):
    def __init__(self, pairs: Iterable[tuple[str, Item]]) -> None:
        self._items, self._places = Spool[Item](), dict[str, int]()
        for name, item in pairs:
            self._places[name] = len(self._items)
            self._items.append(item)

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __getitem__(self, name: str) -> Item:
        item: Item = self._items[self._places[name]]
        return item


class Joined(Sequence[Item]):
    """Several sequences end to end, without reading them."""

    def __init__(self, parts: Iterable[Sequence[Item]]) -> None:
        self._parts = list(parts)
        self._starts = [0, *accumulate(map(len, self._parts))]

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, index: Any) -> Any:
        index = range(len(self))[index]
        part = bisect_right(self._starts, index) - 1
        return self._parts[part][index - self._starts[part]]
