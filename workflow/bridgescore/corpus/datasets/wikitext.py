"""WikiText (Merity et al. 2016), an article a text: its token files, or parquet with `page`."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from bridgescore.corpus.datasets.detokenise import detokenise
from bridgescore.corpus.decoding import whole_lines
from bridgescore.corpus.entries import Entry
from bridgescore.corpus.formats import parquet_rows
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError

_TITLE = re.compile(r"= ([^=].*) =")
# A heading would tell the encoder where in the article a sentence stands.
_SECTION = re.compile(r"= = .* = =")


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    is_parquet = stream.peek(4).startswith(b"PAR1")
    return _articles(
        _pages(entry, stream) if is_parquet else whole_lines(stream, entry.label, options)
    )


def _pages(entry: Entry, stream: io.BufferedReader) -> Iterator[tuple[str, str]]:
    """Their lines. Not every page is an article: a formula that looks like a title starts one."""
    for place, row, _ in parquet_rows.rows(stream, entry.label):
        if not isinstance(row, dict) or not isinstance(row.get("page"), str):
            raise InputError(f"{place}: no text in a column 'page', as document-level WikiText has")
        yield from ((place, line) for line in row["page"].removesuffix("\n").split("\n"))


def _articles(rows: Iterable[tuple[str, str]]) -> Iterator[Text]:
    lines = ((place, line.strip()) for place, line in rows)
    start = next((row for row in lines if row[1]), None)
    if start is None:
        return
    opened, title = start[0], _title(*start)
    body: list[str] = []
    place, line = next(lines, ("", ""))
    for following in chain(lines, [("", "")]):
        match = _TITLE.fullmatch(line)
        if match and not _within_a_formula(body[-1] if body else "", following[1]):
            yield _article(opened, title, body)
            opened, title, body = place, match[1], []
        else:
            body.append(line)
        place, line = following
    yield _article(opened, title, body)


def _within_a_formula(before: str, after: str) -> bool:
    """Text between two equals signs has a line of its own, and then looks like a title."""
    unfinished = before and not before.endswith((".", "!", "?", '"', "="))
    return bool(unfinished and after and not (after[0].isupper() or after[0] in '"<'))


def _title(place: str, line: str) -> str:
    match = _TITLE.fullmatch(line)
    if not match:
        raise InputError(
            f"{place}: a WikiText article starts with ' = Title = ', not {line[:40]!r}"
        )
    return match[1]


def _article(place: str, title: str, lines: list[str]) -> Text:
    kept = [line for line in lines if line and not _SECTION.fullmatch(line)]
    text = "\n\n".join(detokenise(line) for line in kept if line != "<formula>")
    return Text(detokenise(title), place, text, title=detokenise(title))
