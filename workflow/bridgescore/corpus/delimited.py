"""Rows of a CSV or TSV file, as a stream that carries on after a broken row."""

import csv
from collections import deque
from collections.abc import Iterator

from bridgescore.corpus import table_layout
from bridgescore.corpus.decoding import Line
from bridgescore.corpus.fields import folded, text_names
from bridgescore.corpus.source import Broken, ReadOptions, Row, too_long
from bridgescore.corpus.table_layout import Layout
from bridgescore.errors import InputError


class _Rewindable:
    """Lines that can be read again, since an open quote swallows the rows that follow it."""

    def __init__(self, lines: Iterator[Line], limit: float) -> None:
        self._lines, self._limit = lines, limit
        self._again: deque[Line] = deque()
        self.taken: list[Line] = []

    def take(self) -> Iterator[Line]:
        """Starts a new `taken`."""
        self.taken, size = [], 0
        while size <= self._limit:
            line = self._again.popleft() if self._again else next(self._lines, None)
            if line is None:
                return
            self.taken.append(line)
            size += len(line.text)
            yield line

    @property
    def is_full(self) -> bool:
        return sum(len(line.text) for line in self.taken) > self._limit

    def rewind(self, *, keep: int) -> None:
        self._again.extendleft(reversed(self.taken[keep:]))
        del self.taken[keep:]


def rows(lines: Iterator[Line], label: str, options: ReadOptions) -> Iterator[Row]:
    source = _Rewindable(lines, options.max_row)
    layout = table_layout.find(source.take(), label, options)
    if layout is None:
        return
    source.rewind(keep=layout.header_line)
    names = [folded(name) for name in layout.names]
    for name in set(names).intersection(text_names(options)):
        if names.count(name) > 1:
            raise InputError(f"{label}, line {layout.header_line}: two columns are named '{name}'")
    while (cells := _record(source, layout, options)) is not None:
        place = f"{label}, line {source.taken[0].number}"
        if garbled := next((line for line in source.taken if line.problem), None):
            yield f"{label}, line {garbled.number}", Broken(str(garbled.problem))
        elif isinstance(cells, Broken):
            yield place, cells
        elif any(cell.strip() for cell in cells) and not _is_header(cells, names):
            yield place, _fields(cells, layout)


def _record(source: _Rewindable, layout: Layout, options: ReadOptions) -> list[str] | Broken | None:
    cells: list[str] | Broken | None
    try:
        cells = next(layout.parse(line.text for line in source.take()), None)
    except csv.Error:
        if source.is_full and not _look_like_rows(source.taken[1:100], layout):
            _skip_cell(source, layout.quote)
            return Broken(too_long(options.max_characters))
        cells = Broken(f"a quote mark ({layout.quote}) is not closed, or not doubled within a cell")
    # Most programs write tab-separated text with no quoting at all.
    tabs = len(layout.names) - 1
    unquoted = layout.separator == "\t" and (
        isinstance(cells, Broken)
        or (len(source.taken) > 1 and all(line.text.count("\t") == tabs for line in source.taken))
    )
    if unquoted or isinstance(cells, Broken):
        source.rewind(keep=1)
    return source.taken[0].text.rstrip("\r\n").split("\t") if unquoted else cells


def _look_like_rows(lines: list[Line], layout: Layout) -> bool:
    """Rows that an open quote swallowed do, and the lines of one long text do not."""
    fitting = sum(line.text.count(layout.separator) == len(layout.names) - 1 for line in lines)
    return fitting > 0.9 * len(lines)


def _skip_cell(source: _Rewindable, quote: str) -> None:
    """Pass the line that closes the open quote, holding none of those before it."""
    first = source.taken[0]
    while (line := next(source.take(), None)) and line.text.count(quote) % 2 == 0:
        pass
    source.taken = [first]


def _is_header(cells: list[str], names: list[str]) -> bool:
    """Joining files end to end repeats it."""
    return len(cells) == len(names) and all(
        len(cell) < 1000 and folded(cell) == name for cell, name in zip(cells, names, strict=True)
    )


def _fields(cells: list[str], layout: Layout) -> dict[str, str] | Broken:
    width = max(index for index, name in enumerate(layout.names) if name) + 1
    if len(cells) >= width and not any(cell.strip() for cell in cells[len(layout.names) :]):
        return dict(zip(layout.names, cells, strict=False))
    first = f"the header on line {layout.header_line}" if layout.header_line else "the first row"
    return Broken(
        f"{len(cells)} cells, where {first} has {len(layout.names)}. A text that holds "
        f"{layout.separator!r} or a line break must be in quotes."
    )
