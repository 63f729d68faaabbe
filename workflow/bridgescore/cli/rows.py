"""Rows of results as a table, JSON lines or CSV, each written as it comes."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import chain, islice

from bridgescore.cli.console import log, printable, with_flags
from bridgescore.cli.outputs import json_line, rounded
from bridgescore.coherence.interface import DETAILS
from bridgescore.corpus.source import Text
from bridgescore.report.spreadsheet import inert
from bridgescore.scoring.results import OODScore, Score

Row = dict[str, object]
Figures = Mapping[str, str]  # the columns that a table sets right, and the format of each

YIELDED = "score_"

_NOTES = ("reason", "warnings")
_PATIENCE = 100  # broken rows that may come before the one that sets the columns
_WIDEST = 60  # characters to which a column is padded


def kept(source: Text, names: Sequence[str]) -> Mapping[str, object]:
    """The fields of `--keep`. A row that cannot be read has them too, empty."""
    return dict.fromkeys(name for name in names if name not in ("*", "id")) | dict(source.kept)


def row(score: Score | OODScore, kept: Mapping[str, object], *, signature: bool) -> Row:
    result: Row = {
        name: rounded(value) if isinstance(value, float) and name != "id" else value
        for name, value in asdict(score).items()
    }
    result["reason"] = score.reason and with_flags(score.reason)
    if not signature:
        del result["signature"]
    details = {name: result.pop(name) for name in DETAILS if name in result}
    for name, value in kept.items():
        if name == "id" and value == score.id:
            continue
        while name in result:
            name = f"input_{name}"
        result[name] = value
    # Programs read a kept `order` or `fluency` by that name, so here the score's column yields.
    for name, value in details.items():
        while name in result:
            name = f"{YIELDED}{name}"
        result[name] = value
    return result


def written(rows: Iterable[Row], form: str, figures: Figures) -> Iterator[str]:
    if form == "jsonl":
        return map(json_line, rows)
    return _csv(rows) if form == "csv" else _table(rows, figures)


def _table(rows: Iterable[Row], figures: Figures) -> Iterator[str]:
    """The rows to come are unknown, so a column is as wide as its widest cell so far."""
    widths: dict[str, int] = {}
    for values in _like_the_first(rows):
        cells = {
            name: _shown(values[name], figures.get(name)) for name in values if name not in _NOTES
        }
        first = not widths
        for name, cell in cells.items():
            room = len(cell) + 3 * first * (name == "id")
            widths[name] = min(max(widths.get(name, len(name)), room), _WIDEST)
        if first:
            yield _aligned({name: printable(name) for name in cells}, widths, figures, "notes")
        yield _aligned(
            cells, widths, figures, printable(values["reason"] or _cell(values["warnings"]))
        )


def _shown(value: object, figure: str | None) -> str:
    if figure and isinstance(value, float | None):
        return ("-" if value is None else format(value, figure)).rjust(len(format(0, figure)))
    return printable(_cell(value))


def _aligned(
    cells: Mapping[str, str], widths: Mapping[str, int], right: Figures, notes: str
) -> str:
    padded = (
        cell.rjust(widths[name]) if name in right else cell.ljust(widths[name])
        for name, cell in cells.items()
    )
    return "  ".join([*padded, notes]).rstrip() + "\n"


def _csv(rows: Iterable[Row]) -> Iterator[str]:
    for number, values in enumerate(_like_the_first(rows)):
        text = io.StringIO()
        # A spreadsheet set to another separator would start a new cell within bare text.
        writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
        if not number:
            plain = all(name.isidentifier() for name in values)
            header = csv.writer(text, lineterminator="\n") if plain else writer
            header.writerow(map(inert, values))
        writer.writerow(inert(_cell(value)) for value in values.values())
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
    for values in islice(rest, _PATIENCE):
        first.append(values)
        if not str(values.get("reason")).startswith(("unreadable", "too long")):
            break
    columns = dict.fromkeys(name for values in first for name in values)
    missed: set[str] = set()
    for values in chain(first, rest):
        for name in values.keys() - columns.keys() - missed:
            log.warning("'%s' is not in the first row, so only --format jsonl can keep it", name)
            missed.add(name)
        yield {name: values.get(name) for name in columns}
