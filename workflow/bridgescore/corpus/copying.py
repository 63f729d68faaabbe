"""A copy of a file with only some of its rows, each byte for byte as it was."""

import codecs
import io
import json
import re
import shutil
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import IO, NamedTuple

from bridgescore.corpus import readers
from bridgescore.corpus.entries import Entry
from bridgescore.corpus.formats import json_tables, parquet_rows
from bridgescore.corpus.source import ReadOptions
from bridgescore.errors import InputError

_JSON = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"[\s,:\ufeff]*(?:```\w*\s*)?")
_FIRST_VALUE = re.compile(r"(?m)(?:^|(?<=\r))(?:\ufeff|\xef\xbb\xbf)?[ \t]*(?=[\[{])")


class _Member(NamedTuple):
    key: str | None
    start: int  # of the key, if it has one
    value_start: int
    end: int


def copy(entry: Entry, options: ReadOptions, kept: Sequence[bool], out: IO[bytes]) -> None:
    """`kept` has a flag for each text. A single document is copied whole or not at all."""
    with entry.open() as stream:
        name = readers.format_of(entry, stream, options)
        if name == "parquet":
            return parquet_rows.copy(stream, kept, out)
        spans = (
            [text.lines for text in readers.texts_of(entry, options)]
            if name in ("json", "csv", "lines")
            else []
        )
        if spans and all(spans):
            return out.writelines(
                _lines_except(
                    stream,
                    options,
                    (span for span, keep in zip(spans, kept, strict=True) if not keep),
                )
            )
        if spans:
            flags = [keep for span, keep in zip(spans, kept, strict=True) if not span]
            return out.writelines(_json(stream, options, flags, entry.label))
        if len(set(kept)) > 1:
            raise InputError(f"{entry.label}: the format {name} cannot be written")
        if all(kept):
            shutil.copyfileobj(stream, out)


def _codec(stream: io.BufferedReader, options: ReadOptions) -> str:
    """One that finds the same line ends as the reader's, and writes back what it read."""
    start = stream.peek(512)[:512]
    name = codecs.lookup(options.encoding or json.detect_encoding(start)).name
    if name in ("utf-16", "utf-32"):
        return name + (
            "-be" if start.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le"
        )
    return name if name.startswith(("utf-16", "utf-32")) else "latin-1"


def _lines_except(
    stream: io.BufferedReader, options: ReadOptions, dropped: Iterator[range]
) -> Iterator[bytes]:
    """So a title, a header and a byte order mark stay too."""
    codec, number, span = _codec(stream, options), 1, next(dropped, None)
    reader = io.TextIOWrapper(stream, codec, "surrogatepass", newline="")
    first = True
    while piece := reader.readline(1 << 20):
        if span and number >= span.stop:
            span = next(dropped, None)
        if not span or number not in span:
            yield piece.encode(codec, "surrogatepass")
        elif first and (mark := re.match("\ufeff|\xef\xbb\xbf", piece)):
            yield mark[0].encode(codec)
        number, first = number + piece.endswith(("\n", "\r")), False


def _json(
    stream: io.BufferedReader, options: ReadOptions, kept: Sequence[bool], label: str
) -> Iterator[bytes]:
    """An array, a table in one object, or a series of objects. The file is held in memory."""
    codec = _codec(stream, options)
    text = stream.read().decode(codec, "surrogatepass")
    opening = _FIRST_VALUE.search(text)
    values = _members(text, opening.end() if opening else 0)
    if text[values[0].start] == "[":
        groups = [_members(text, array.start + 1) for array in values]
        flags = iter(kept)
        chosen = [[next(flags) for _ in group] for group in groups]
    else:
        groups, whole = [values], _JSON.raw_decode(text, values[0].start)[0]
        if len(values) == 1 and (table := json_tables.table(whole, options)):
            members = _members(text, values[0].start + 1)
            groups = [
                _members(text, m.value_start + 1) for m in members if m.key in table.keys
            ] or [members]
        chosen = [list(kept)] * len(groups)
    at = 0
    for group, flags_of_group in zip(groups, chosen, strict=True):
        if len(group) != len(flags_of_group):
            raise InputError(
                f"{label}: its rows cannot be copied as they are; save it as JSON lines"
            )
        if group:
            separator = text[group[0].end : group[1].start] if len(group) > 1 else ""
            rows = (text[member.start : member.end] for member in compress(group, flags_of_group))
            yield (text[at : group[0].start] + separator.join(rows)).encode(codec, "surrogatepass")
            at = group[-1].end
    yield text[at:].encode(codec, "surrogatepass")


def _members(text: str, at: int) -> list[_Member]:
    """The values from `at` to the end of their array, their object or the file."""

    def skip(offset: int) -> int:
        between = _BETWEEN.match(text, offset)
        return between.end() if between else offset

    members = []
    while (start := skip(at)) < len(text) and text[start] not in "]}\x1a\x00":
        value, at = _JSON.raw_decode(text, start)
        if ":" in text[at : (value_start := skip(at))]:
            at = _JSON.raw_decode(text, value_start)[1]
            members.append(_Member(value, start, value_start, at))
        else:
            members.append(_Member(None, start, start, at))
    return members
