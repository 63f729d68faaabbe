"""The text of a binary document: a line for each paragraph, and "# " before each heading."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from bridgescore.corpus.entries import Entry
from bridgescore.corpus.prose import Block
from bridgescore.corpus.segmentation import one_line
from bridgescore.corpus.source import ReadOptions, Text, too_long
from bridgescore.errors import InputError

MAX_BYTES = 200_000_000

REFERENCES = re.compile(r"(?i)[\d. ]*(?:references|bibliography|works cited|literature cited)\W*")
CAPTION = re.compile(
    r"(?i:figure|fig\.|table|listing|algorithm) ?[A-Z]?[\dIVX]+(?:[.-]\d+)*"
    r"(?::|\.? [-–—|]|\.? [A-Z](?![A-Z]))"
)


class Piece(NamedTuple):
    text: str
    place: str  # by which a reader can find it again
    kind: Literal["paragraph", "heading", "continuation", "warning"] = "paragraph"


def document(
    entry: Entry,
    stream: io.BufferedReader,
    options: ReadOptions,
    extract: Callable[[bytes], Iterable[Piece]],
) -> Iterator[Text]:
    """`extract` raises `InputError` with the cause, which becomes the text's `problem`."""
    text = Text(entry.name, entry.label, "", form="extracted")
    content = stream.read(MAX_BYTES + 1)
    try:
        if len(content) > MAX_BYTES:
            raise InputError(too_long(MAX_BYTES, "bytes"))
        if not content:
            raise InputError("the file is empty")
        text = _joined(text, extract(content), options.max_characters)
    except InputError as error:
        text = replace(text, problem=f"{entry.label}: {error}")
    yield text


def _joined(text: Text, pieces: Iterable[Piece], limit: int | None) -> Text:
    parts, places, warnings, size = [], [], [], 0
    for piece in pieces:
        if piece.kind == "warning":
            warnings.append(piece.text)
        elif line := one_line(piece.text.replace("\xad", "").replace("\u200b", "")):
            if piece.kind == "continuation":
                opening = " " * piece.text[0].isspace()
            else:
                opening = "\n\n" * bool(size) + (
                    "# " if piece.kind == "heading" else " " * (line[0] == "#")
                )
            places.append((size + len(opening), piece.place))
            parts.append(opening + line)
            size += len(parts[-1])
        if limit and size > limit:
            raise InputError(too_long(limit))
    return replace(text, text="".join(parts), places=places, warnings=warnings)


def blocks(source: str) -> Iterator[Block]:
    for line in re.finditer(r"(# )?([^\n]+)", source):
        yield Block(line[2], [0], [line.span(2)], bool(line[1]))
