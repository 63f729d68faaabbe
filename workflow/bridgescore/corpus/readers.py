"""Read the texts of a file, folder or archive, as a stream, in any format of the registry."""

import io
import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bridgescore.corpus.decoding import start_of
from bridgescore.corpus.entries import Entry, entries
from bridgescore.corpus.formats.header import shows_a_table, starts_a_table
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError
from bridgescore.registry.code import imported
from bridgescore.registry.formats import BINARY, FORMATS, SUFFIXES, UNREADABLE

_RECORD = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]{1,60}"\s*:')

log = logging.getLogger(__name__)


def read(path: Path, options: ReadOptions) -> Iterator[Text]:
    """The texts behind a path, in order. At least one, or an error."""
    any_text = False
    for texts in files(path, options):
        for text in texts:
            any_text = True
            yield text
    if not any_text:
        raise no_texts(path)


def files(path: Path, options: ReadOptions) -> Iterator[Iterator[Text]]:
    """The texts of each file behind a path. One file's error leaves the next one readable."""
    for entry in entries(path, options.member):
        if entry.alone or options.format != "auto" or entry.suffix in SUFFIXES:
            yield texts_of(entry, options)
        else:
            log.warning("%s: passed over, as its name does not tell its format", entry.label)


def no_texts(source: object) -> InputError:
    return InputError(
        f"{source}: no texts found. Files must not be empty, and those of a folder must end in "
        f"one of {' '.join(SUFFIXES)} unless `format` is given."
    )


def texts_of(entry: Entry, options: ReadOptions) -> Iterator[Text]:
    with entry.open() as stream:
        name = format_of(entry, stream, options)
        reader = imported(next(known.code for known in FORMATS if known.name == name), "read")
        yield from reader(
            replace(entry, name=entry.path) if options.whole_names else entry, stream, options
        )


def format_of(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> str:
    """By its suffix or, for a pipe or a name that says little, by its start."""
    if options.format != "auto":
        return options.format
    start, text, named = stream.peek(4096), start_of(stream), SUFFIXES.get(entry.suffix)
    matching = [
        known.name
        for known in FORMATS
        if known.magic and (re.match(known.magic, start) or re.match(known.magic, text.encode()))
    ]
    if sure := BINARY.intersection(matching):
        return sure.pop()
    if named in BINARY or named == "html" or ("html" in matching and named in (None, "text")):
        return named if named in BINARY else "html"
    for magic, kind in UNREADABLE.items():
        if re.match(magic, start):
            raise InputError(
                f"{entry.label}: this is {kind}, which cannot be read. Save it as .docx or plain "
                "text, or as CSV if it is a table."
            )
    if named == "text":  # which people also give to tables
        return "json" if _RECORD.match(text) else "csv" if shows_a_table(text, options) else "text"
    return named or next(iter(matching), "csv" if starts_a_table(text, options) else "text")
