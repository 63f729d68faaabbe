"""WikiSection (Arnold et al. 2019): its own JSON, or one article a line."""

import io
import logging
import re
from collections.abc import Iterator
from typing import Any

from bridgescore.corpus import fields
from bridgescore.corpus.decoding import lines, pieces, start_of
from bridgescore.corpus.entries import Entry
from bridgescore.corpus.formats import json_rows
from bridgescore.corpus.source import Broken, ReadOptions, Row, Text
from bridgescore.errors import InputError

# A marker would tell the encoder where in the article a sentence stands.
_MARKER = re.compile(r"\[\s+[A-Z]{3,}(?:\s+[A-Z]+)*\s+\]\s?")

log = logging.getLogger(__name__)


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    is_json = re.match(r"\s*\[?\s*\{", start_of(stream))
    parts = pieces(stream, entry.label, options.encoding)
    if entry.suffix in (".json", ".jsonl") or is_json:
        rows = json_rows.rows(parts, entry.label, options)
        return _records(rows, entry.label, options.sections)
    if options.sections:
        raise InputError(f"{entry.label}: `sections` needs the JSON form, which has the headings")
    articles = (
        Row(
            f"{entry.label}, line {number}",
            Broken(problem) if problem else _MARKER.sub("", line.rstrip("\r\n")),
        )
        for number, line, problem in lines(parts, options)
        if line.strip()
    )
    return fields.texts(entry.name, articles, options)


def _records(rows: Iterator[Row], label: str, sections: list[str] | None) -> Iterator[Text]:
    lacking = 0
    for place, record, _ in rows:
        if isinstance(record, Broken):
            raise InputError(f"{place}: {record.cause}")
        try:
            article = _article(record, place, sections)
        except (KeyError, TypeError, AttributeError) as error:
            cause = f"no field {error}" if isinstance(error, KeyError) else error
            raise InputError(f"{place}: not a WikiSection record ({cause})") from error
        if article:
            yield article
        else:
            lacking += 1
    if lacking:
        log.info("%s: %d articles lack one of the sections %s", label, lacking, sections)


def _article(record: Any, place: str, sections: list[str] | None) -> Text | None:
    """The abstract and the whole body, or the abstract and these sections in this order."""
    abstract, body = (record["abstract"] or "").strip(), record["text"] or ""
    if sections is None:
        parts = [body.lstrip().removeprefix(abstract)]
    else:
        spans = {a["sectionHeading"]: (a["begin"], a["length"]) for a in record["annotations"]}
        if not spans.keys() >= set(sections):
            return None
        parts = [body[begin : begin + length] for begin, length in map(spans.__getitem__, sections)]
    paragraphs = filter(str.strip, re.split(r"[\r\n]", "\n".join([abstract, *parts])))
    title = record.get("title") and str(record["title"])
    return Text(str(record["id"]), place, "\n\n".join(paragraphs), title=title)
