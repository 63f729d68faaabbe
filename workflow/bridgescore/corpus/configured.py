"""The texts and ratings of a source that the configuration names."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields, replace
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

from bridgescore.corpus import readers
from bridgescore.corpus.download import verify
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError


def path_of(source: dict[str, Any]) -> Path:
    start = package_folder(source["package"]) if "package" in source else Path()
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
    stream = readers.read(path, ReadOptions(**options))
    for number, text in enumerate(islice(stream, source.get("limit"))):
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
    shown = "nothing" if value in (None, "") else repr(str(value)[:40])
    raise InputError(f"{text.place}: the rating '{field}' must be a number, and is {shown}")


def package_folder(package: str) -> Path:
    """Where an installed Python package keeps its files."""
    spec = find_spec(package)
    if spec is None or not spec.submodule_search_locations:
        raise InputError(f"the corpus is in the Python package '{package}', which is not installed")
    return Path(spec.submodule_search_locations[0])
