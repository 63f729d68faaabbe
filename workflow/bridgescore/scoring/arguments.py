"""Check what a caller hands to the Python interface."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, Literal

from bridgescore.corpus import fields
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError

Input = str | Sequence[str] | Mapping[str, Any] | Text | None
Device = Literal["auto", "cpu", "cuda"]
Precision = Literal["float32", "int8", "float16", "bfloat16"]
PathLike = str | os.PathLike[str]


def texts(
    items: Iterable[Input],
    markdown: bool = False,
    prompts: bool = False,
    group_field: str | None = None,
) -> Iterator[Text]:
    # Iterating over any of these would score characters or column names.
    if isinstance(items, str | Text):
        items = [items]
    elif isinstance(items, Mapping | bytes | os.PathLike) or _is_table(items):
        raise TypeError(
            f"expected {'prompts' if prompts else 'documents'}, not a {type(items).__name__}: "
            "give a list or a table's column, or bridgescore.read(path) for a file"
        )
    options = ReadOptions(prompts=prompts, group_field=group_field)
    sources = (
        item if isinstance(item, Text) else fields.text(index, "", _labelled(item), options)
        for index, item in enumerate(items)
    )
    return (text.as_markdown() if markdown else text for text in sources)


def _is_table(items: Any) -> bool:
    """A data frame, an array of rows of cells, or one row with its labels."""
    one_row = hasattr(items, "to_dict") and "text" in getattr(items, "index", ())
    return one_row or hasattr(items, "columns") or getattr(items, "ndim", 1) > 1


def _labelled(item: Any) -> object:
    """A row from pandas or numpy is a mapping, since its cells are no sentences."""
    if hasattr(item, "_asdict"):
        return item._asdict()
    if names := getattr(getattr(item, "dtype", None), "names", None):
        return dict(zip(names, item.tolist(), strict=True))
    if hasattr(item, "to_dict") and any(
        isinstance(label, str) for label in getattr(item, "index", ())
    ):
        return item.to_dict()
    return item


def grouped(items: Iterable[Text], groups: Iterable[object] | None) -> Iterator[Text]:
    if groups is None:
        yield from items
        return
    for item, group in zip_longest(items, groups, fillvalue=...):
        if item is ... or group is ...:
            raise InputError(f"`groups` has too {'many' if item is ... else 'few'} values")
        yield replace(item, group=None if group is None else str(group))


def device(name: str) -> str:
    if name not in ("auto", "cpu", "cuda"):
        raise InputError(f"`device` is {name!r}, and must be 'auto', 'cpu' or 'cuda'")
    return name
