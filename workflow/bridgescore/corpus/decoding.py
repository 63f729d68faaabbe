"""Bytes to lines of text, as a stream, for files as editors and spreadsheets save them."""

import codecs
import io
import logging
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bridgescore.corpus.source import Broken, ReadOptions, Row, too_long
from bridgescore.errors import InputError

_MARKS = {  # UTF-32 first: its mark begins with that of UTF-16
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_ADVICE = "Save it as UTF-8, or give its `encoding`."
_PIECE = 1 << 20  # characters; a JSON file may be one line of any length
_ESCAPED = re.compile("[\udc00-\udcff]")
# Windows-1252 text has a few such bytes among ASCII. A run of them is another alphabet.
_ANOTHER_ALPHABET = re.compile(rb"[\xc0-\xff]{4}|[\x80-\xff]{6}")

log = logging.getLogger(__name__)


class Line(NamedTuple):
    number: int  # from 1
    text: str  # with its ending
    problem: str | None = None

    @property
    def ends_line(self) -> bool:
        return self.text.endswith(("\n", "\r"))


def _escape(error: UnicodeError) -> tuple[str, int]:
    """As `surrogateescape`, but for any byte, so that it also serves UTF-16."""
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(0xDC00 + byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error("bridgescore-escape", _escape)


def encoding_of(start: bytes) -> str:
    """What a file's first bytes say. Windows-1252 shows only later, as broken UTF-8."""
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    even, odd = start[:4096:2], start[1:4096:2]
    for zeros, letters, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros.count(0) > len(zeros) / 2 and letters.count(0) < len(letters) / 10:
            return encoding
    return "utf-8"


def pieces(stream: io.BufferedReader, label: str, encoding: str | None) -> Iterator[Line]:
    """Lines, a very long one in several pieces, without byte order marks or a DOS end mark."""
    codec = encoding or encoding_of(stream.peek(4096))
    try:
        reader = io.TextIOWrapper(stream, codec, "bridgescore-escape", newline="")
    except LookupError as error:
        raise InputError(f"{label}: `encoding` names no known codec: {encoding}") from error
    may_be_windows, is_windows = encoding is None and codec == "utf-8", False
    number = 1
    try:
        while text := reader.readline(_PIECE):
            problem = None
            if escaped := _ESCAPED.search(text):
                if may_be_windows and (windows := _as_windows(text)):
                    if not is_windows:
                        log.warning("%s: not UTF-8; read as Windows-1252", label)
                    text, is_windows = windows, True
                else:
                    problem = f"byte 0x{ord(escaped[0]) & 0xFF:02x} is not valid {codec}. {_ADVICE}"
                    text = _ESCAPED.sub("\ufffd", text)
            elif not is_windows and not text.isascii():
                may_be_windows = False
            text = text.lstrip("\ufeff").rstrip("\x1a\x00")
            if "\x00" in text:
                problem = f"a NUL byte, so this is not text. {_ADVICE}"
            piece = Line(number, text, problem)
            yield piece
            number += piece.ends_line
    except UnicodeError as error:  # UTF-16 that was named, and has no byte order mark
        raise InputError(f"{label}: not {codec} ({error}). {_ADVICE}") from error
    finally:
        if not stream.closed:
            reader.detach()  # the stream is the caller's to close


def _as_windows(text: str) -> str | None:
    data = text.encode("utf-8", "surrogateescape")
    foreign = len(_ESCAPED.findall(text))
    valid = len(data) - len(text.encode("ascii", "ignore")) - foreign
    if valid > 2 * foreign or _ANOTHER_ALPHABET.search(data):
        return None
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return None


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


def filled_lines(parts: Iterable[Line], label: str, options: ReadOptions) -> Iterator[Row]:
    """A row for each line that is not blank."""
    for number, text, problem in lines(parts, options):
        if text.strip():
            yield f"{label}, line {number}", Broken(problem) if problem else text.rstrip("\r\n")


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
