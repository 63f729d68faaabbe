"""Rows of `score` as a table, JSON lines or CSV, each written as it comes."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict
from itertools import chain, islice

from bridgescore.cli.console import log, printable, with_flags
from bridgescore.cli.outputs import json_line, rounded
from bridgescore.report.spreadsheet import inert
from bridgescore.scoring.results import Score

Row = dict[str, object]

_NOTES = ("reason", "warnings")
_PATIENCE = 100  # broken rows that may come before the one that sets the columns
_WIDEST = 60  # characters to which a column is padded


def row(score: Score, kept: Mapping[str, object], *, signature: bool) -> Row:
    result: Row = asdict(score) | {
        "spm": rounded(score.spm),
        "coherence": rounded(score.coherence),
        "reason": score.reason and with_flags(score.reason),
    }
    if not signature:
        del result["signature"]
    for name, value in kept.items():
        if name == "id" and value == score.id:
            continue
        while name in result:
            name = f"input_{name}"
        result[name] = value
    return result


def _table(rows: Iterable[Row]) -> Iterator[str]:
    """The rows to come are unknown, so a column is as wide as its widest cell so far."""
    widths: dict[str, int] = {}
    for own in _like_the_first(rows):
        cells = {name: _shown(name, value) for name, value in own.items() if name not in _NOTES}
        first = not widths
        for name, cell in cells.items():
            room = len(cell) + 3 * first * (name == "id")
            widths[name] = min(max(widths.get(name, len(name)), room), _WIDEST)
        if first:
            yield _aligned({name: printable(name) for name in cells}, widths, "notes")
        yield _aligned(cells, widths, printable(own["reason"] or _cell(own["warnings"])))


def _shown(name: str, value: object) -> str:
    if name in ("spm", "coherence"):
        return ("-" if value is None else f"{value:.3f}").rjust(5)
    return printable(_cell(value))


def _aligned(cells: Mapping[str, str], widths: Mapping[str, int], notes: str) -> str:
    numbers = ("sentences", "spm", "coherence")
    padded = (
        cell.rjust(widths[name]) if name in numbers else cell.ljust(widths[name])
        for name, cell in cells.items()
    )
    return "  ".join([*padded, notes]).rstrip() + "\n"


def _csv(rows: Iterable[Row]) -> Iterator[str]:
    for number, own in enumerate(_like_the_first(rows)):
        text = io.StringIO()
        # A spreadsheet set to another separator would start a new cell within bare text.
        writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
        if not number:
            plain = all(name.isidentifier() for name in own)
            header = csv.writer(text, lineterminator="\n") if plain else writer
            header.writerow(map(inert, own))
        writer.writerow(inert(_cell(value)) for value in own.values())
        yield text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return " | ".join(value)
    if isinstance(value, list | dict):
        return json.dumps(value, default=str)
    return value if isinstance(value, int | float) else "" if value is None else str(value)


def _like_the_first(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows with the same columns: those of the first that could be read."""
    rest = iter(rows)
    first = []
    for own in islice(rest, _PATIENCE):
        first.append(own)
        if not str(own["reason"]).startswith(("unreadable", "too long")):
            break
    columns = dict.fromkeys(name for own in first for name in own)
    missed: set[str] = set()
    for own in chain(first, rest):
        for name in own.keys() - columns.keys() - missed:
            log.warning("'%s' is not in the first row, so only --format jsonl can keep it", name)
            missed.add(name)
        yield {name: own.get(name) for name in columns}


WRITERS: dict[str, Callable[[Iterable[Row]], Iterator[str]]] = {
    "table": _table,
    "jsonl": lambda rows: map(json_line, rows),
    "csv": _csv,
}
