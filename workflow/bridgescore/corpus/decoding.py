"""Bytes to lines of text, as a stream."""

import io
import json
import logging
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bridgescore.corpus.source import ReadOptions, too_long
from bridgescore.errors import InputError

_ADVICE = "Save it as UTF-8, or give its `encoding`."
_PIECE = 1 << 20  # characters; a JSON file may be one line of any length
_INVALID = re.compile("[\udc00-\udcff]")  # a byte that could not be decoded

log = logging.getLogger(__name__)


class Line(NamedTuple):
    number: int  # from 1
    text: str  # with its ending
    problem: str | None = None

    @property
    def numbers(self) -> range:
        return range(self.number, self.number + 1)

    @property
    def ends_line(self) -> bool:
        return self.text.endswith(("\n", "\r"))


def start_of(stream: io.BufferedReader) -> str:
    """The text that has arrived so far, which stays in the stream."""
    start = stream.peek(4096)
    return start.decode(json.detect_encoding(start), "ignore")


def pieces(stream: io.BufferedReader, label: str, encoding: str | None) -> Iterator[Line]:
    """Lines, a very long one in several pieces, without byte order marks or an end mark."""
    number = 1
    try:
        for text in _decoded(stream, label, encoding):
            text, problem = text.lstrip("\ufeff").rstrip("\x1a"), None
            text = text[:-1] if text.count("\x00") == 1 and text[-1] == "\x00" else text
            if invalid := _INVALID.search(text):
                byte = ord(invalid[0]) & 0xFF
                problem = f"byte 0x{byte:02x} is not valid {encoding or 'utf-8'}. {_ADVICE}"
            elif text.rstrip("\r\n").endswith("\x00\x00"):
                problem = "it ends in NUL bytes, which a program leaves if it stops while writing"
            elif "\x00" in text:
                problem = f"a NUL byte, so this is not text. {_ADVICE}"
            yield (piece := Line(number, _INVALID.sub("\ufffd", text), problem))
            number += piece.ends_line
    except UnicodeError as error:
        raise InputError(f"{label}, from line {number}: {error}. {_ADVICE}") from error
    except LookupError as error:
        raise InputError(f"{label}: `encoding` names no known codec: {encoding}") from error


def _decoded(stream: io.BufferedReader, label: str, encoding: str | None) -> Iterator[str]:
    """Windows-1252 has no mark, so it is the first line beyond ASCII that shows it."""
    start = stream.peek(512)[:512]
    codec = encoding or json.detect_encoding(start)
    reader = io.TextIOWrapper(stream, codec, "surrogateescape", newline="")
    windows = None if encoding is None and codec == "utf-8" else False
    while text := reader.readline(_PIECE):
        if windows is None and not text.isascii():
            windows = bool(_INVALID.search(text)) and _is_windows(_bytes(text) + start, label)
        yield _bytes(text).decode("cp1252", "surrogateescape") if windows else text


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _is_windows(sample: bytes, label: str) -> bool:
    """UTF-8 is no candidate: given the choice, the library takes some valid UTF-8 for cp1252."""
    from charset_normalizer import from_bytes

    if matches := from_bytes(sample, cp_isolation=["cp1252"]):
        log.warning("%s: not UTF-8; read as Windows-1252", label)
    return bool(matches)


def lines(parts: Iterable[Line], options: ReadOptions) -> Iterator[Line]:
    """Whole lines. U+2028 and the like do not end one. An overlong one keeps only its start."""
    held: list[Line] = []
    size = 0
    for piece in parts:
        size += len(piece.text)
        if size <= options.max_row or not held:
            held.append(piece)
        if piece.ends_line:
            yield _joined(held, size, options)
            held, size = [], 0
    if held:
        yield _joined(held, size, options)


def whole_lines(
    stream: io.BufferedReader, label: str, options: ReadOptions
) -> Iterator[tuple[str, str]]:
    """The place and text of every line, for a format in which a lost line spoils its text."""
    for number, text, problem in lines(pieces(stream, label, options.encoding), options):
        if problem:
            raise InputError(f"{label}, line {number}: {problem}")
        yield f"{label}, line {number}", text.rstrip("\r\n")


def _joined(held: list[Line], size: int, options: ReadOptions) -> Line:
    if size > options.max_row:
        return Line(held[0].number, held[0].text[:200] + "\n", too_long(options.max_characters))
    problem = next((piece.problem for piece in held if piece.problem), None)
    return Line(held[0].number, "".join(piece.text for piece in held), problem)
