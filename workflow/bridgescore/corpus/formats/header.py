"""Find a table's header: the first row that has the name of a text field among other names."""

import csv
import re
from collections.abc import Iterator
from itertools import pairwise

from bridgescore.corpus.decoding import Line
from bridgescore.corpus.fields import folded, text_names
from bridgescore.corpus.source import ReadOptions

SEPARATORS = "\t;,|"
BLANK = SEPARATORS + " \r\n"  # all that an empty row has
_TITLE_ROWS = 20  # how far down a header is looked for
_NAME = re.compile(r"(?:.{0,59}[^.!])?")

csv.field_size_limit(2**31 - 1)


def find(lines: Iterator[Line], options: ReadOptions) -> tuple[list[Line], Line | None]:
    """The lines that it took, which are no more than it needed, and the header among them."""
    taken: list[Line] = []
    lone, filled, quotes = None, 0, 0  # a name with no other beside it may be a title
    spaced = None  # so may "Story, draft two", if a header with no blanks comes before any data
    for line in lines:
        taken.append(line)
        for separator, names in splits(line.text, options).items():
            # Below the first line, "story" may as well be a value, or a line of some text.
            if filled and not all(map(_NAME.fullmatch, names)):
                continue
            if sum(map(bool, names)) > 1 and not spaced and f"{separator} " in line.text:
                spaced = line
            elif sum(map(bool, names)) > 1 and not (spaced and any(map(str.isdecimal, names))):
                return taken, spaced if spaced and f"{separator} " in line.text else line
            lone = lone or (None if quotes % 2 else line)
        filled, quotes = filled + bool(line.text.strip(BLANK)), quotes + line.text.count('"')
        if filled == _TITLE_ROWS or (spaced and line is not spaced and len(line.text) > 80):
            break
    return taken, spaced or lone


def splits(line: str, options: ReadOptions) -> dict[str, list[str]]:
    """The line's cells under each separator with which one of them names a text field."""
    cells = {
        separator: [
            cell.strip()
            for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        ]
        for separator in SEPARATORS
    }
    wanted = set(text_names(options))
    return {mark: names for mark, names in cells.items() if wanted & set(map(folded, names))}


def starts_a_table(text: str, options: ReadOptions) -> bool:
    """A lone "Story" is more likely a title, and "Well, then" the start of prose."""
    lines = text.strip().splitlines()[:_TITLE_ROWS]
    if options.text_field or (
        lines and re.fullmatch(r'"?text"?|"?\w*"?(?:[,;\t|]"?\w+"?)+', lines[0], re.ASCII)
    ):
        return True
    return any(_separators(line, options) for line in lines)


def shows_a_table(text: str, options: ReadOptions) -> bool:
    """Even in a file named as prose: a header with no blanks around its names, and a row."""
    lines = [line for line in text.splitlines() if line.strip(BLANK)][:4]
    return any(
        f"{separator} " not in line and row.count(separator) >= line.count(separator)
        for line, row in pairwise(lines)
        for separator in _separators(line, options)
    )


def _separators(line: str, options: ReadOptions) -> list[str]:
    return [
        separator
        for separator, names in splits(line, options).items()
        if len(names) > 1
        and not line.startswith("|")
        and all(re.fullmatch(r"[^\s.!?]*(?: [^\s.!?]+){0,2}", name) for name in names)
    ]
