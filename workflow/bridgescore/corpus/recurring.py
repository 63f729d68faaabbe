"""Count the hashes that two documents share, by a sort on disk."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bridgescore.store.spool import Spool

Integers = NDArray[np.int64]

_HELD = 200_000  # hashes in memory at a time
_OVERHEAD = 10  # an array itself takes the room of so many
_PARTS = 16


class Recurring:
    """Takes each document's hashes in turn."""

    def __init__(self) -> None:
        self.sizes: list[int] = []
        self._hashes = _Partition(0)

    def add(self, hashes: Integers) -> None:
        distinct = np.unique(hashes)
        if len(distinct):
            self._hashes.add(np.stack([distinct, np.full(len(distinct), len(self.sizes))]))
        self.sizes.append(len(distinct))

    def pairs(self, ranks: Integers, boilerplate: float) -> pd.DataFrame:
        """`checked`, an `other` of lower rank, and the `share` of the shorter one's hashes in both.

        A hash that more than `boilerplate` documents hold does not count. This can be asked once.
        """
        parts: list[pd.DataFrame] = []
        for hashes, owners in self._hashes.parts():
            _, unit, holders = np.unique(hashes, return_inverse=True, return_counts=True)
            kept = (holders[unit] > 1) & (holders[unit] <= boilerplate)
            if kept.any() or not parts:
                frame = pd.DataFrame({"unit": unit[kept], "checked": owners[kept]})
                pairs = frame.merge(frame.rename(columns={"checked": "other"}), on="unit")
                parts.append(pairs[ranks[pairs.checked] > ranks[pairs.other]][["checked", "other"]])
        counts = pd.concat(parts).groupby(["checked", "other"], as_index=False).size()
        sizes = np.array(self.sizes, np.int64)
        shorter = np.minimum(sizes[counts.checked], sizes[counts.other])
        return counts.drop(columns="size").assign(share=counts["size"] / shorter)


class _Partition:
    """Columns of (hash, document), parted by one digit of the hash once they outgrow memory."""

    def __init__(self, digit: int) -> None:
        self._digit, self._count = digit, 0
        self._held = [np.empty((2, 0), np.int64)]
        self._spools: list[Spool[Integers]] = []

    def add(self, columns: Integers) -> None:
        self._held.append(columns)
        self._count += columns.shape[1] + _OVERHEAD
        # Only a hash that is everywhere outlasts so many digits, and no digit parts that.
        if self._count >= _HELD and self._digit < 8:
            self._spill()

    def parts(self) -> Iterator[Integers]:
        """Equal hashes are in the same one."""
        if not self._spools:
            yield np.hstack(self._held)
            return
        self._spill()
        while self._spools:
            finer = _Partition(self._digit + 1)
            for columns in self._spools.pop():
                finer.add(columns)
            yield from finer.parts()

    def _spill(self) -> None:
        columns = np.hstack(self._held)
        self._held, self._count = [columns[:, :0].copy()], 0
        self._spools = self._spools or [Spool(in_memory=1) for _ in range(_PARTS)]
        digits = columns[0] // _PARTS**self._digit % _PARTS
        for digit, spool in enumerate(self._spools):
            spool.append(columns[:, digits == digit])
