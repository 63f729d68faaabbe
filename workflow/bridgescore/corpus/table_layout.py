"""Find a CSV file's separator, quote mark and header by looking at its first lines."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from bridgescore.corpus.decoding import Line
from bridgescore.corpus.fields import folded, no_text_field, text_names
from bridgescore.corpus.source import ReadOptions
from bridgescore.errors import InputError

_SEPARATORS = "\t;,|"  # of two that fit alike, the one that prose has less often
_NO_SEPARATOR = "\x1f"  # in a file of one column, a comma is text
_TITLE_ROWS = 20  # how far down a header is looked for
_LONGEST_NAME = 100  # a longer cell is prose
_NAME = re.compile(r"(?:.{0,59}[^.!])?")

csv.field_size_limit(2**31 - 1)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Layout:
    separator: str
    names: Sequence[str] = ()
    header_line: int = 0  # 0 if there is none
    quote: str = '"'

    def parse(self, lines: Iterable[str], *, strict: bool = True) -> Any:
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            strict=strict,
            skipinitialspace=True,
        )


def find(lines: Iterator[Line], label: str, options: ReadOptions) -> Layout | None:
    """Takes only as many lines as it needs. None for a file of blank lines."""
    seen: list[Line] = []
    lone: Layout | None = None  # a text column's name with no other beside it may be a title
    for line in lines:
        if not line.text.strip(_SEPARATORS + " \r\n"):
            continue
        seen.append(line)
        in_cell = sum(earlier.text.count('"') for earlier in seen[:-1]) % 2
        for layout in _as_header(line):
            if not set(map(folded, layout.names)).intersection(text_names(options)):
                continue
            # Below the first line, "story" may as well be a value, or a line of some text.
            if len(seen) > 1 and not all(map(_NAME.fullmatch, layout.names)):
                continue
            if sum(map(bool, layout.names)) > 1:
                return layout
            if not lone and not in_cell:
                separator = layout.separator if len(layout.names) > 1 else _NO_SEPARATOR
                lone = Layout(separator, layout.names, line.number)
        if len(seen) == _TITLE_ROWS:
            break
    if lone or not seen:
        return lone
    if layout_without_header := _headerless(seen, label, options):
        return layout_without_header
    if seen[0].problem:
        raise InputError(f"{label}, line {seen[0].number}: {seen[0].problem}")
    likely = min(
        (layout for line in seen for layout in _as_header(line)),
        key=lambda layout: (sum(map(bool, layout.names)) < 2, layout.header_line),
    )
    place = f"{label}, line {likely.header_line}"
    advice = "If the file has no header, give the column's number, from 1."
    raise InputError(f"{no_text_field(place, likely.names, options)} {advice}")


def _as_header(line: Line) -> list[Layout]:
    """The line under each separator, with the most columns first."""
    layouts = []
    for separator in _SEPARATORS:
        cells = next(Layout(separator).parse([line.text], strict=False))
        layouts.append(Layout(separator, [cell.strip() for cell in cells], line.number))
    return sorted(layouts, key=lambda layout: -len(layout.names))


def _headerless(seen: list[Line], label: str, options: ReadOptions) -> Layout | None:
    """Columns are named 1, 2, ..., if the user gave a number or the first row has one of prose."""
    numbered = (options.text_field or "").isdecimal()
    if options.text_field and not numbered:
        return None
    layout, first = max(
        (
            _sample(Layout(separator, quote=quote), seen)
            for quote in "\"'"
            for separator in _SEPARATORS
        ),
        key=lambda sample: sample[0],
    )[1:]
    names = [str(number) for number in range(1, len(first) + 1)]
    if not numbered:
        prose = [index for index, cell in enumerate(first) if len(cell) > _LONGEST_NAME]
        if len(first) < 2 or len(prose) != 1:
            return None
        names[prose[0]] = "text"
        log.warning("%s: no header; column %d is taken as the text", label, prose[0] + 1)
    return Layout(layout.separator, names, 0, layout.quote)


def _sample(layout: Layout, seen: list[Line]) -> tuple[tuple[bool, int], Layout, list[str]]:
    """How well a layout fits, and its first row. It fits if every row has as many cells."""
    rows = list(layout.parse((line.text for line in seen), strict=False))
    whole = rows[:-1] if len(seen) == _TITLE_ROWS else rows  # the sample may end within a cell
    if len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in whole):
        single = Layout(_NO_SEPARATOR)
        return (False, 0), single, [seen[0].text]
    edge, mark = re.escape(layout.separator), layout.quote
    quoted = re.compile(f"(?:^|{edge}){mark}(?:[^{mark}]|{mark}{mark})*+{mark}(?:{edge}|\\s*$)")
    return (True, sum(bool(quoted.search(line.text)) for line in seen)), layout, rows[0]
