"""Read the texts of a source, as a stream. A new format is a function and a line in `READERS`."""

import io
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from bridgescore.corpus import (
    delimited,
    fields,
    formats,
    hc3,
    json_rows,
    parquet_rows,
    wikiextractor,
    wikisection,
    wikitext,
    wsj,
)
from bridgescore.corpus.decoding import filled_lines, lines, pieces
from bridgescore.corpus.entries import Entry, entries
from bridgescore.corpus.source import Form, ReadOptions, Row, Text, too_long
from bridgescore.errors import InputError
from bridgescore.files import SUFFIXES

Stream = io.BufferedReader

log = logging.getLogger(__name__)


def _read_whole(form: Form, entry: Entry, stream: Stream, options: ReadOptions) -> Iterator[Text]:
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
    text = "" if problem else "".join(held)
    yield Text(entry.name, entry.label, text, form=form, problem=problem)


def _read_lines(entry: Entry, stream: Stream, options: ReadOptions) -> Iterator[Text]:
    rows = filled_lines(pieces(stream, entry.label, options.encoding), entry.label, options)
    return fields.texts(entry.name, rows, options)


def _read_json(entry: Entry, stream: Stream, options: ReadOptions) -> Iterator[Text]:
    rows = json_rows.rows(pieces(stream, entry.label, options.encoding), entry.label, options)
    if entry.suffix == ".json":
        rows = _unwrapped(rows, options)
    return fields.texts(entry.name, rows, options)


def _unwrapped(rows: Iterator[Row], options: ReadOptions) -> Iterator[Row]:
    """A file that is one object, such as {"data": [...]}, has its rows in its only list of them."""
    first, second = next(rows, None), next(rows, None)
    place, whole = first or ("", None)
    if not second and isinstance(whole, Mapping):
        inner = [v for v in whole.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        if len(inner) == 1 and not fields.has_text(whole, options):
            yield from ((f"{place}, item {n}", row) for n, row in enumerate(inner[0], 1))
            return
    yield from filter(None, (first, second))
    yield from rows


def _read_csv(entry: Entry, stream: Stream, options: ReadOptions) -> Iterator[Text]:
    whole_lines = lines(pieces(stream, entry.label, options.encoding), options)
    return fields.texts(entry.name, delimited.rows(whole_lines, entry.label, options), options)


def _read_parquet(entry: Entry, stream: Stream, options: ReadOptions) -> Iterator[Text]:
    return fields.texts(entry.name, parquet_rows.rows(stream, entry.label), options)


READERS: dict[str, Callable[[Entry, Stream, ReadOptions], Iterable[Text]]] = {
    "text": partial(_read_whole, "plain"),
    "markdown": partial(_read_whole, "markdown"),
    "lines": _read_lines,
    "json": _read_json,
    "csv": _read_csv,
    "parquet": _read_parquet,
    "wikisection": wikisection.read,
    "wikitext": wikitext.read,
    "wikiextractor": wikiextractor.read,
    "wsj": wsj.read,
    "hc3": hc3.read,
}


def files(path: Path, options: ReadOptions) -> Iterator[Iterator[Text]]:
    """The texts of each file behind a path. One file's error leaves the next one readable."""
    for entry in entries(path, options.member):
        if entry.alone or options.format != "auto" or entry.suffix in SUFFIXES:
            yield _texts(entry, options)
        else:
            log.warning("%s: passed over, as its name does not tell its format", entry.label)


def _texts(entry: Entry, options: ReadOptions) -> Iterator[Text]:
    with entry.open() as stream:
        name = options.format
        if name == "auto":
            name = formats.detect(entry.suffix, stream.peek(4096), entry.label, options)
        named = replace(entry, name=entry.path) if options.whole_names else entry
        yield from READERS[name](named, stream, options)


def no_texts(source: object) -> InputError:
    return InputError(
        f"{source}: no texts found. Files must not be empty, and those of a folder must end in "
        f"one of {' '.join(SUFFIXES)} unless `format` is given."
    )


def read(path: Path, options: ReadOptions) -> Iterator[Text]:
    """The texts of a file, folder or archive, in order. At least one, or an error."""
    found = False
    for texts in files(path, options):
        for text in texts:
            found = True
            yield text
    if not found:
        raise no_texts(path)


def package_folder(package: str) -> Path:
    """Where an installed Python package keeps its files."""
    spec = find_spec(package)
    if spec is None or not spec.submodule_search_locations:
        raise InputError(f"the corpus is in the Python package '{package}', which is not installed")
    return Path(spec.submodule_search_locations[0])
