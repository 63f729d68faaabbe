"""Find the text, id and other fields in a row, wherever the row came from."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice

from bridgescore.corpus import chat
from bridgescore.corpus.segmentation import one_line
from bridgescore.corpus.source import Broken, ReadOptions, Row, Text
from bridgescore.errors import InputError

Fields = Mapping[str, object]

_PREFERRED = ("text", "sentences")
_LIKELY = ("content", "body", "document", "article", "story", "full_text")
_PROMPTS = ("prompt", "question", "instruction", "query", "input")
_ABSENT = object()
_PATIENCE = 100  # rows that may all lack a field before the file, not the row, is at fault


def folded(name: str) -> str:
    """A field's name without the case, blanks and separators that people vary."""
    return "_".join(str(name).replace("-", " ").replace("_", " ").casefold().split())


def text_names(options: ReadOptions) -> tuple[str, ...]:
    """Folded names that the text field may have."""
    usual = _PREFERRED + _PROMPTS * options.prompts + _LIKELY + chat.FIELDS
    return (folded(options.text_field),) if options.text_field else usual


def no_text_field(place: str, names: Iterable[str], options: ReadOptions) -> str:
    wanted = f"no field '{options.text_field}'" if options.text_field else "no clear text field"
    if isinstance(names, Mapping):
        names = [
            f"{name}.{inner}" if inner else name
            for name, value in names.items()
            for inner in (islice(value, 8) if isinstance(value, Mapping) and value else [""])
        ]
    return _at(place, f"{wanted} among {_listed(names)}. Name one with `text_field`.")


def has_text(row: Fields, options: ReadOptions) -> bool:
    return text_field(row, options) is not None


def texts(name: str, rows: Iterable[Row], options: ReadOptions) -> Iterator[Text]:
    """A text for each row of the file `name`. A broken row gives one with a `problem`."""
    for number, (place, row, lines) in enumerate(_checked(iter(rows), options), 1):
        yield replace(text(f"{name}:{number}", place, row, options), lines=lines)


def text(position: object, place: str, row: object, options: ReadOptions) -> Text:
    """`row` is a text, a list of sentences or of turns, or fields that hold one."""
    document = Text(position, place, "", numbered=True)
    if isinstance(row, Broken):
        return replace(document, problem=_at(place, row.cause))
    if not isinstance(row, Mapping):
        return _filled(
            document, row, options, "expected a text, a list of sentences or an object with one"
        )
    identifier = _value(row, options.id_field or "id")
    if identifier is not None:
        document = replace(document, id=identifier, numbered=False)
    group = _value(row, options.group_field) if options.group_field else None
    field = text_field(row, options)
    document = replace(
        document, group=None if group is None else str(group), kept=_kept(row, options)
    )
    if field is None:
        return replace(document, problem=no_text_field(place, row, options))
    return _filled(
        document,
        _lookup(row, field),
        options,
        f"field '{field}' must be text or a list of sentences",
    )


def _filled(document: Text, value: object, options: ReadOptions, expectation: str) -> Text:
    if hasattr(value, "tolist"):  # a cell of a pandas column of lists
        value = value.tolist()
    if is_missing(value):
        return document
    if turns := chat.turns(value):
        value = chat.text(turns, prompts=options.prompts)
    if isinstance(value, str):
        return replace(document, text=value)
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return replace(
            document, text="\n".join(filter(None, map(one_line, value))), form="sentences"
        )
    return replace(document, problem=_at(document.place, f"{expectation}, not {str(value)[:40]}"))


def _checked(rows: Iterator[Row], options: ReadOptions) -> Iterator[Row]:
    """The rows, once the first few have shown the text field and each that the user named."""
    named = [options.id_field, options.group_field, *options.keep]
    unseen = [name for name in named if name and name != "*"]
    held: list[Row] = []
    text_seen = False
    for whole in rows:
        held.append(whole)
        row = whole.value
        text_seen |= isinstance(row, str) or (isinstance(row, Mapping) and has_text(row, options))
        if isinstance(row, Mapping):
            unseen = [name for name in unseen if _lookup(row, name, _ABSENT) is _ABSENT]
        if (text_seen and not unseen) or len(held) == _PATIENCE:
            break
    for place, row, _ in held:
        if isinstance(row, Mapping) and not text_seen:
            raise InputError(no_text_field(place, row, options))
        if isinstance(row, Mapping) and unseen:
            raise InputError(f"{place}: no field '{unseen[0]}' among {_listed(row)}")
    return chain(held, rows)


def text_field(row: Fields, options: ReadOptions) -> str | None:
    if name := options.text_field:
        is_clear = len(_matching(row, [name])) < 2 and _lookup(row, name, _ABSENT) is not _ABSENT
        return name if is_clear else None
    plain, given = (_matching(row, [name]) for name in _PREFERRED)
    given = [name for name in given if not _is_count(row[name])]
    # A table that mixes the two kinds of row has both columns.
    if plain and given and is_missing(row[plain[0]]):
        plain = given if isinstance(row[given[0]], list) else plain
    asked = _matching(row, _PROMPTS * options.prompts)
    names = plain or given or asked or _matching(row, _LIKELY) or chat.fields(row)
    return names[0] if len(names) == 1 else None


def _is_count(value: object) -> bool:
    number = isinstance(value, int | float | str) and not is_missing(value)
    return number and bool(re.fullmatch(r"\s*[\d.,]+\s*", str(value)))


def _kept(row: Fields, options: ReadOptions) -> Fields:
    if "*" in options.keep:
        return row
    return {name: _lookup(row, name) for name in options.keep}


def _value(row: Fields, name: str) -> object:
    value = _lookup(row, name)
    value = value.strip() or None if isinstance(value, str) else value
    return None if is_missing(value) else value


def is_missing(value: object) -> bool:
    """None, or what pandas puts in its place."""
    not_a_number = isinstance(value, float) and math.isnan(value)
    return value is None or not_a_number or type(value).__name__ == "NAType"


def _lookup(row: object, name: str, absent: object = None) -> object:
    """A name with full stops leads into nested fields and lists, unless a field has it whole."""
    if isinstance(row, list) and row:
        row = {str(index): item for index, item in enumerate(row)} | {"-1": row[-1]}
    if not isinstance(row, Mapping):
        return absent
    if keys := _matching(row, [name]):
        return row[keys[0]]
    for dot in re.finditer(r"\.", name):
        for key in _matching(row, [name[: dot.start()]]):
            return None if is_missing(row[key]) else _lookup(row[key], name[dot.end() :], absent)
    return absent


def _matching(row: Fields, names: Iterable[str]) -> list[str]:
    wanted = list(names)
    if len(wanted) == 1 and wanted[0] in row:
        return wanted
    return [key for key in row if folded(key) in map(folded, wanted)]


def _listed(names: Iterable[str]) -> str:
    return ", ".join(repr(str(name)[:40]) for name in names) or "none"


def _at(place: str, cause: str) -> str:
    return f"{place}: {cause}" if place else cause
