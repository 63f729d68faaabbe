"""JSON lines, or a JSON file of any layout, as a stream. Either is accepted under either name."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, tee
from typing import Any

import ijson

from bridgescore.corpus import chat, fields
from bridgescore.corpus.decoding import Line, lines, pieces
from bridgescore.corpus.entries import Entry
from bridgescore.corpus.formats import json_tables
from bridgescore.corpus.source import Broken, ReadOptions, Row, Text, too_long
from bridgescore.errors import InputError, first_line

# The compiled backends refuse an integer of over 64 bits, and alter a lone surrogate.
_PARSER = ijson.get_backend("python")
_DEEPEST = 200  # levels of nesting; the parser's time grows with their square
_LAST_COMMA = re.compile(r",(?=\s*+\]\s*+$)")
_NOT_A_NUMBER = re.compile(r'(?<=[^\\]":) ?(?:NaN|-?Infinity)(?=[,}\r\n])')  # as Python writes it


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    records = rows(pieces(stream, entry.label, options.encoding), entry.label, options)
    return fields.texts(entry.name, _unwrapped(records, entry, options), options)


def rows(parts: Iterable[Line], label: str, options: ReadOptions) -> Iterator[Row]:
    rest: Iterator[Line] = (piece for piece in parts if not re.fullmatch(r"```\w*\s*", piece.text))
    for first in filter(lambda piece: piece.text.strip(), rest):
        if first.text.lstrip().startswith(("[", "{", '"')) or not first.ends_line:
            break
        yield _row(first, label)  # a title says nothing of the layout
    else:
        return
    rest, ahead = tee(rest)
    spread = _is_spread(first, ahead)
    del ahead  # or every later line would be held for it
    if spread:
        yield from _values(chain([first], rest), first.text.lstrip()[0] == "[", label, options)
    else:
        whole = lines(chain([first], rest), options)
        yield from (_row(line, label) for line in whole if line.text.strip())


def _is_spread(first: Line, rest: Iterator[Line]) -> bool:
    """Whether a value may span lines. A pipe may have no second line yet, so few cases ask."""
    text, following = first.text.strip(), filter(None, (piece.text.rstrip() for piece in rest))
    if text.startswith("{"):
        return (
            first.ends_line and not text.endswith("}") and not next(following, "").startswith("{")
        )
    if first.ends_line and (re.fullmatch(r'\[\s*".*"\s*\]', text) or chat.turns(text)):
        # One line of texts, or a line of sentences or turns for each.
        return not next(following, "")
    return text.startswith("[")


def _row(line: Line, label: str) -> Row:
    place = f"{label}, line {line.number}"
    if line.problem:
        return Row(place, Broken(line.problem), line.numbers)
    try:
        return Row(
            place, json.loads(line.text.rstrip().removesuffix(","), strict=False), line.numbers
        )
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        return Row(
            f"{place}, column {error.colno}", Broken(f"not valid JSON ({cause})"), line.numbers
        )
    except (RecursionError, ValueError) as error:
        return Row(place, Broken(f"not usable JSON ({error})"), line.numbers)


def _values(
    parts: Iterator[Line], in_array: bool, label: str, options: ReadOptions
) -> Iterator[Row]:
    """The items of an array, or values one after another. A fault ends the file."""
    number, line, size, opened = 1, 0, 0, 0  # `size` and `opened` are those of the record at hand

    def blocks() -> Iterator[bytes]:
        nonlocal line, size
        comma = ""  # at the end of a line it waits, since people also type one after the last item
        for line, text, problem in parts:  # noqa: B007
            if problem or size > options.max_row:
                raise InputError(
                    problem
                    or (too_long(options.max_characters) if in_array else _one_value(options))
                )
            size += len(text)
            text = _LAST_COMMA.sub("", comma + _NOT_A_NUMBER.sub("null", text))
            comma = "," * (text.endswith(("\n", "\r")) and text.rstrip().endswith(","))
            yield (text.rstrip()[:-1] + " " if comma else text).encode()

    def events() -> Iterator[tuple[str, Any]]:
        nonlocal opened
        depth = 0
        for kind, value in _parsed(filter(None, blocks())):
            if in_array and not depth and kind != "start_array":
                raise InputError("a value stands outside the array")
            opened = line if depth == in_array else opened
            depth += kind.startswith("start") - kind.startswith("end")
            if depth > _DEEPEST:
                raise InputError(f"nested more than {_DEEPEST} deep")
            yield kind, value

    try:
        for value in _PARSER.items(_PARSER.parse(events()), "item" * in_array):
            yield Row(f"{label}, line {opened}, record {number}", value)
            number, size = number + 1, 0
    except (ijson.JSONError, ValueError, InputError) as error:
        cause = error if isinstance(error, InputError) else f"not valid JSON ({first_line(error)})"
        raise InputError(
            f"{label}, line {line}, record {number}: nothing from here on is read: {cause}"
        ) from error


def _parsed(blocks: Iterable[bytes]) -> Iterator[tuple[str, Any]]:
    """Left to the garbage collector within a string, the parser would print a traceback."""
    events = ijson.sendable_list()
    parser = _PARSER.basic_parse_coro(events, use_float=True, multiple_values=True)
    try:
        for step in chain((partial(parser.send, block) for block in blocks), [parser.close]):
            try:
                step()
            except (ijson.JSONError, ValueError):
                yield from events  # those before the fault
                raise
            yield from events
            events.clear()
    finally:
        with suppress(ijson.JSONError, ValueError):
            parser.close()


def _one_value(options: ReadOptions) -> str:
    return (
        f"one object holds more than {options.max_row:,} characters. If it is a wrapper around "
        "many rows, save them as JSON lines, with a row on each line"
    )


def _unwrapped(records: Iterator[Row], entry: Entry, options: ReadOptions) -> Iterator[Row]:
    """A file that is one object may be a whole table."""
    for first in records:
        overlong = options.max_characters and first.value == Broken(
            too_long(options.max_characters)
        )
        table = json_tables.table(first.value, options)
        second = next(records, None) if table or (overlong and entry.suffix == ".json") else None
        if overlong and entry.suffix == ".json" and not second:
            raise InputError(f"{first.place}: {_one_value(options)}")
        if table and not second:
            yield from (Row(f"{first.place}, item {n}", row) for n, row in enumerate(table.rows, 1))
        else:
            yield from chain([first], filter(None, [second]), records)
