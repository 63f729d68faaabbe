"""A table that is saved as one JSON object: in a wrapper, by column, or by index."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from bridgescore.corpus import chat, fields
from bridgescore.corpus.source import ReadOptions

_SEVERAL_SENTENCES = re.compile(r"[a-z]{3}[.!?]\s+[A-Z]")


class Table(NamedTuple):
    rows: Sequence[object]
    keys: list[str]  # of the members that have an item for each row; none, if the rows are members


def table(whole: Any, options: ReadOptions) -> Table | None:
    """None if the value is one record, or nothing that can be read."""
    if not isinstance(whole, dict) or not whole:
        return None
    name = fields.text_field(whole, options)
    if name is not None:
        return _by_column(whole, name)
    columns, data = whole.get("columns"), whole.get("data")
    if (
        isinstance(columns, list)
        and isinstance(data, list)
        and all(isinstance(row, list) for row in data)
    ):
        rows = [dict(zip(map(str, columns), row, strict=False)) for row in data]
        return Table(rows, [key for key in ("index", "data") if isinstance(whole.get(key), list)])
    lists = [
        key for key, v in whole.items() if isinstance(v, list) and v and isinstance(v[0], dict)
    ]
    if len(lists) == 1:
        return Table(whole[lists[0]], lists)
    indexed = all(isinstance(row, dict) and fields.has_text(row, options) for row in whole.values())
    return Table(list(whole.values()), []) if indexed else None


def _by_column(whole: dict[str, Any], name: str) -> Table | None:
    texts = next((whole[key] for key in whole if fields.folded(key) == fields.folded(name)), None)
    if isinstance(texts, dict) and all(
        isinstance(column, dict) and column.keys() == texts.keys() for column in whole.values()
    ):
        return Table(
            [{key: column[index] for key, column in whole.items()} for index in texts], list(whole)
        )
    if not isinstance(texts, list) or chat.turns(texts):
        return None
    if not all(isinstance(column, list) and len(column) == len(texts) for column in whole.values()):
        return None
    # One document may be a list of sentences, perhaps with a label for each.
    long = sum(
        isinstance(text, list) or bool(_SEVERAL_SENTENCES.search(str(text))) for text in texts
    )
    if long > len(texts) / 2 or (fields.folded(name) != "sentences" and len(whole) > 1):
        return Table(
            [dict(zip(whole, row, strict=True)) for row in zip(*whole.values(), strict=True)],
            list(whole),
        )
    return None
