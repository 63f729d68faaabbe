"""Plain text and Markdown, where a file is one document, and files with one on each line."""

import io
from collections.abc import Iterator

from bridgescore.corpus import fields
from bridgescore.corpus.decoding import filled_lines, pieces
from bridgescore.corpus.entries import Entry
from bridgescore.corpus.source import ReadOptions, Text, too_long


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    held, size, problem = [], 0, None
    for piece in pieces(stream, entry.label, options.encoding):
        held.append(piece.text)
        size += len(piece.text)
        if piece.problem:
            problem = f"{entry.label}, line {piece.number}: {piece.problem}"
        elif options.max_characters and size > options.max_characters:
            problem = f"{entry.label}: {too_long(options.max_characters)}"
        if problem:
            break
    yield Text(entry.name, entry.label, "" if problem else "".join(held), problem=problem)


def read_markdown(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    return map(Text.as_markdown, read(entry, stream, options))


def read_lines(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    rows = filled_lines(pieces(stream, entry.label, options.encoding), entry.label, options)
    return fields.texts(entry.name, rows, options)
