"""A corpus's sources -> one table of texts."""

import logging
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields, replace
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from bridgescore import artifacts
from bridgescore.corpus import readers
from bridgescore.corpus.download import verify
from bridgescore.corpus.entries import require
from bridgescore.corpus.segmentation import encodable
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError

log = logging.getLogger(__name__)

_COLUMNS = ("id", "group", "split", "place", "title", "role", "flaw", "text", "form")
SCHEMA = pa.schema([*((name, pa.string()) for name in _COLUMNS), ("rating", pa.float64())])


def run(*, settings: dict[str, Any], out: Path) -> None:
    paths = list(map(path_of, settings["sources"]))
    for path in paths:
        require(path)
    record = artifacts.provenance("texts", paths, **settings)
    artifacts.write_rows(out, _rows(settings["sources"]), SCHEMA, record)


def _rows(sources: list[dict[str, Any]]) -> Iterator[dict[str, object]]:
    uses: Counter[str] = Counter()
    for source in sources:
        for text in texts(source):
            identifier = name = encodable(str(text.id))
            while uses[identifier]:
                uses[name] += 1
                identifier = f"{name}~{uses[name]}"
            if identifier != name:
                log.info("%s: the id %s is taken, so this is %s", text.place, name, identifier)
            uses[identifier] += 1
            yield (
                {
                    "id": identifier,
                    "group": encodable(text.group or identifier),
                    "split": source.get("split", text.split),
                    "place": encodable(text.place),
                    "title": text.title and encodable(text.title),
                    "role": text.role,
                    "flaw": text.flaw,
                    "text": encodable(text.text),
                    "form": text.form,
                    "rating": rating(text, source.get("rating_field")),
                }
            )
    log.info("%d texts", len(uses))


def path_of(source: dict[str, Any]) -> Path:
    start = readers.package_folder(source["package"]) if "package" in source else Path()
    return start / str(source["path"])


def texts(source: dict[str, Any]) -> Iterator[Text]:
    """A pipeline passes over nothing: a row that cannot be read is an error."""
    path = path_of(source)
    if "sha256" in source:
        verify(path, source["sha256"], str(path))
    options = {
        field.name: source[field.name] for field in fields(ReadOptions) if field.name in source
    }
    skip: dict[str, str] = source.get("skip", {})
    named = [*source.get("keep", []), *skip, source.get("rating_field")]
    options["keep"] = list(filter(None, named))
    found = readers.read(path, ReadOptions(**options))
    for number, text in enumerate(islice(found, source.get("limit"))):
        if text.problem:
            raise InputError(text.problem)
        if any(str(text.kept.get(name)).strip() == value for name, value in skip.items()):
            continue
        cycle = source.get("group_cycle")
        yield replace(text, group=str(number % cycle)) if cycle else text


def rating(text: Text, field: str | None) -> float | None:
    if field is None:
        return None
    value = text.kept.get(field)
    with suppress(ValueError):
        if math.isfinite(number := float(str(value))):
            return number
    found = "nothing" if value in (None, "") else repr(str(value)[:40])
    raise InputError(f"{text.place}: the rating '{field}' must be a number, and is {found}")
