"""Rows of a CSV or TSV file, as a stream."""

import csv
import io
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from bridgescore.corpus import fields
from bridgescore.corpus.decoding import Line, lines, pieces
from bridgescore.corpus.entries import Entry
from bridgescore.corpus.formats import header
from bridgescore.corpus.source import Broken, ReadOptions, Row, Text, too_long
from bridgescore.errors import InputError

_NO_SEPARATOR = "\x1f"  # in a file of one column, a comma is text
_LONGEST_NAME = 100  # a longer cell is prose
_SAMPLE = 20_000  # characters from which a dialect is told

log = logging.getLogger(__name__)


class _Layout(NamedTuple):
    separator: str
    quote: str
    names: Sequence[str] = ()
    header_line: int = 0  # 0 if there is none

    def parse(self, texts: Iterable[str], *, strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(
            texts,
            delimiter=self.separator,
            quotechar=self.quote,
            strict=strict,
            skipinitialspace=True,
        )


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    rest = lines(pieces(stream, entry.label, options.encoding), options)
    start, first = header.find(rest, options)
    if not any(line.text.strip(header.BLANK) for line in start):
        return iter([])
    layout = _under(first, options) if first else _headerless(start, entry.label, options)
    body = chain((line for line in start if line.number > layout.header_line), rest)
    return fields.texts(entry.name, _rows(body, layout, entry.label, options), options)


def _dialect(sample: str) -> _Layout:
    import clevercsv  # a header that names the text field has shown the separator already

    dialect = clevercsv.Detector().detect(sample[:_SAMPLE], delimiters=list(header.SEPARATORS))
    quote = "'" if dialect and dialect.quotechar == "'" else '"'
    return _Layout((dialect and dialect.delimiter) or _NO_SEPARATOR, quote)


def _under(line: Line, options: ReadOptions) -> _Layout:
    """Only a separator that sets the text field's name apart can be the right one."""
    splits = header.splits(line.text, options)
    separators = [separator for separator, names in splits.items() if len(names) > 1]
    separators.sort(key=lambda separator: -len(splits[separator]))
    if not separators:
        return _Layout(_NO_SEPARATOR, '"', splits[","], line.number)
    return _Layout(separators[0], '"', splits[separators[0]], line.number)


def _headerless(start: list[Line], label: str, options: ReadOptions) -> _Layout:
    """Columns are named 1, 2, ..., if the user gave a number or the first row has one of prose."""
    filled = [line for line in start if line.text.strip(header.BLANK)]
    layout = _dialect("".join(line.text for line in filled))
    rows = list(layout.parse(line.text for line in filled))
    regular = len({len(row) for row in rows[: max(len(rows) - 1, 2)]}) == 1  # the last may be cut
    names = [str(number) for number in range(1, len(rows[0]) + 1)]
    prose = [index for index, cell in enumerate(rows[0]) if len(cell) > _LONGEST_NAME]
    if (options.text_field or "").isdecimal():
        return layout._replace(names=names) if regular else _Layout(_NO_SEPARATOR, '"', ["1"])
    if regular and not options.text_field and len(prose) == 1 < len(names):
        names[prose[0]] = "text"
        log.warning("%s: no header; column %d is taken as the text", label, prose[0] + 1)
        return layout._replace(names=names)
    if filled[0].problem:
        raise InputError(f"{label}, line {filled[0].number}: {filled[0].problem}")
    line = next((line for line in filled if layout.separator in line.text), filled[0])
    cells = [cell.strip() for cell in next(layout.parse([line.text]))]
    cause = fields.no_text_field(f"{label}, line {line.number}", cells, options)
    raise InputError(f"{cause} If the file has no header, give the column's number, from 1.")


def _rows(body: Iterator[Line], layout: _Layout, label: str, options: ReadOptions) -> Iterator[Row]:
    names = list(map(fields.folded, layout.names))
    for name in set(names).intersection(fields.text_names(options)):
        if names.count(name) > 1:
            raise InputError(f"{label}, line {layout.header_line}: two columns are named '{name}'")
    layout = layout._replace(names=_distinct(layout.names))
    for taken, cells in _records(body, layout, label, options):
        place = f"{label}, line {taken[0].number}"
        numbers = range(taken[0].number, taken[-1].number + 1)
        # With one column, this is how an empty text differs from an empty line.
        is_empty = len(names) == 1 and taken[0].text.strip() == 2 * layout.quote
        if garbled := next((line for line in taken if line.problem), None):
            yield Row(f"{label}, line {garbled.number}", Broken(str(garbled.problem)), numbers)
        elif cells is None:
            cause = f"a quote mark ({layout.quote}) is not closed, or not doubled within a cell"
            lost = f"; lines {taken[0].number} to {taken[-1].number} are not read"
            yield Row(place, Broken(cause + lost * (len(taken) > 1)), numbers)
        # Joining files end to end repeats the header.
        elif (is_empty or "".join(cells).strip()) and [
            fields.folded(cell[:1000]) for cell in cells
        ] != names:
            yield Row(place, _fields(cells, layout), numbers)


def _distinct(names: Sequence[str]) -> list[str]:
    """A second `tag` is `tag.1`, as pandas names it."""
    uses: Counter[str] = Counter()
    distinct = []
    for name in names:
        distinct.append(f"{name}.{uses[name]}" if uses[name] and name else name)
        uses[name] += 1
    return distinct


def _records(
    body: Iterator[Line], layout: _Layout, label: str, options: ReadOptions
) -> Iterator[tuple[list[Line], list[str] | None]]:
    """The lines of each row, and its cells. They are None if its quotes are at fault."""
    taken: list[Line] = []

    def texts() -> Iterator[str]:
        size = 0
        for line in body:
            size = size + len(line.text) if taken else len(line.text)
            taken.append(line)
            if size > options.max_row:
                cause = (
                    f"a quote mark is not closed, or the row is {too_long(options.max_characters)}"
                )
                raise InputError(f"{label}, line {taken[0].number}: {cause}")
            yield line.text

    reader, tabs = layout.parse(texts(), strict=True), len(layout.names) - 1
    while True:
        try:
            cells = next(reader, None)
        except csv.Error:
            cells = None
        if not taken:
            return
        # Most programs write tab-separated text with no quoting at all.
        by_line = len(taken) > 1 and all(line.text.count("\t") == tabs for line in taken)
        if layout.separator == "\t" and (cells is None or by_line):
            yield from (([line], line.text.rstrip("\r\n").split("\t")) for line in taken)
        else:
            yield list(taken), cells
        taken.clear()


def _fields(cells: list[str], layout: _Layout) -> dict[str, str] | Broken:
    width = max(index for index, name in enumerate(layout.names) if name) + 1
    if len(cells) >= width and not any(cell.strip() for cell in cells[len(layout.names) :]):
        return dict(zip(layout.names, cells, strict=False))
    first = f"the header on line {layout.header_line}" if layout.header_line else "the first row"
    return Broken(
        f"{len(cells)} cells, where {first} has {len(layout.names)}. A text that holds "
        f"{layout.separator!r} or a line break must be in quotes."
    )
