"""Rows of a JSON file or of JSON lines, as a stream. Either is accepted under either name."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from bridgescore.corpus.decoding import Line, lines
from bridgescore.corpus.source import Broken, ReadOptions, Row, too_long

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"[\s,]*")
_BLOCK = 1 << 16  # characters read ahead
_LONGEST_TOKEN = 16  # a parser that stops this near the end of a block may just need more


def rows(parts: Iterable[Line], label: str, options: ReadOptions) -> Iterator[Row]:
    rest = iter(parts)
    seen: list[Line] = []

    def next_filled() -> str:
        for piece in rest:
            seen.append(piece)
            if piece.text.strip():
                return piece.text
        return ""

    first = next_filled().strip()
    # A title or a code fence above the JSON says nothing of its layout.
    while first and not first.startswith(("[", "{", '"')) and seen[-1].ends_line:
        yield _row(seen[-1], label)
        seen.clear()
        first = next_filled().strip()
    # A second line is asked for only if the first leaves it open: a pipe may have none yet.
    whole_line = bool(first) and seen[-1].ends_line
    if first.startswith("{"):
        spread = whole_line and not first.endswith("}") and not next_filled().startswith("{")
    elif whole_line and re.fullmatch(r'\[\s*".*"\s*\]', first):
        spread = not next_filled()  # one line of texts, or a line of sentences for each
    else:
        spread = first.startswith("[")
    if spread:
        yield from _Values(chain(seen, rest), seen[0].number, label, options)
        return
    for line in lines(chain(seen, rest), options):
        if line.text.strip():
            yield _row(line, label)


def _row(line: Line, label: str) -> Row:
    place = f"{label}, line {line.number}"
    if line.problem:
        return place, Broken(line.problem)
    try:
        return place, _DECODER.decode(line.text.rstrip().removesuffix(","))
    except json.JSONDecodeError as error:
        return f"{place}, column {error.colno}", _invalid(error)
    except (RecursionError, ValueError) as error:
        return place, Broken(f"not usable JSON ({error})")


def _invalid(error: json.JSONDecodeError) -> Broken:
    return Broken(f"not valid JSON ({error.msg.removesuffix(' at').removesuffix(' starting')})")


class _Values:
    """The items of an array, or values one after another, however they lie across lines."""

    def __init__(self, parts: Iterator[Line], line: int, label: str, options: ReadOptions) -> None:
        self._parts, self._label, self._options = parts, label, options
        self._text, self._at, self._line = "", 0, line  # the line is that of `_at`
        self._problems: list[tuple[int, str]] = []  # where in `_text` a piece with one starts

    def __iter__(self) -> Iterator[Row]:
        in_array, number = False, 0
        while self._skip_separators():
            if self._text[self._at] == "[]"[in_array]:
                in_array = not in_array
                self._advance(self._at + 1)
                continue
            number += 1
            place = f"{self._label}, line {self._line}, record {number}"
            value = self._value()
            yield place, value
            if isinstance(value, Broken) and not self._skip_separators():
                return
        if in_array:
            yield f"{self._label}, line {self._line}", Broken("cut short: the array is not closed")

    def _value(self) -> object:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                near_end = error.pos > len(self._text) - _LONGEST_TOKEN
                broken = _invalid(error)
                if near_end or error.msg.startswith("Unterminated"):
                    if len(self._text) - self._at > self._options.max_row:
                        broken = Broken(too_long(self._options.max_characters))
                    elif self._more():
                        continue
            except (RecursionError, ValueError) as error:
                broken = Broken(f"not usable JSON ({error})")
            else:
                own = [cause for at, cause in self._problems if at < end]
                garbled = own and re.search("[\ufffd\x00]", self._text[self._at : end])
                self._advance(end)
                return Broken(own[-1]) if garbled else value
            if self._skip_record():
                return Broken(f"reading resumes on line {self._line}, as this is {broken.cause}")
            return Broken(f"nothing from here on can be read, as this is {broken.cause}")

    def _skip_record(self) -> bool:
        """Move to the next value that opens as this one does: an object with the same first key."""
        opening = re.compile(r'\{\s*("[^"\n]{1,100}")').match(self._text, self._at)
        key = re.escape(opening[1] if opening else "")
        is_string = self._text[self._at] == '"'
        following = re.compile(r'\n\s{0,80}"' if is_string else r"(?<=[,\n])\s{0,80}\{\s*" + key)
        self._advance(self._at + 1)
        while not (found := following.search(self._text, self._at)):
            self._advance(max(self._at, len(self._text) - 1000))
            if not self._more():
                self._advance(len(self._text))
                return False
        self._advance(found.start())
        return self._skip_separators()

    def _skip_separators(self) -> bool:
        while True:
            found = _BETWEEN.match(self._text, self._at)
            self._advance(found.end() if found else self._at)
            if self._at < len(self._text):
                return True
            if not self._more():
                return False

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _more(self) -> bool:
        """At least double what is unread, so that a long value is parsed in linear time."""
        held = [self._text[self._at :]]
        size, wanted = len(held[0]), 2 * len(held[0]) + _BLOCK
        self._problems = [
            (at - self._at, cause) for at, cause in self._problems if at > self._at - (1 << 20)
        ]
        for piece in self._parts:
            if piece.problem:
                self._problems.append((size, piece.problem))
            held.append(piece.text)
            size += len(piece.text)
            if size >= wanted:
                break
        self._text, self._at = "".join(held), 0
        return len(held) > 1
