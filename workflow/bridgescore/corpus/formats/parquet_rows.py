"""Rows of a parquet file, as a stream, and a copy of the file with some of them."""

import io
import json
from collections.abc import Iterator, Sequence
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from bridgescore.corpus import fields
from bridgescore.corpus.entries import Entry, seekable
from bridgescore.corpus.source import ReadOptions, Row, Text
from bridgescore.errors import InputError, first_line

_READ_ROWS, _COPIED_ROWS = 64, 1024


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    return fields.texts(entry.name, rows(stream, entry.label), options)


def rows(stream: io.BufferedReader, label: str) -> Iterator[Row]:
    try:
        with seekable(stream) as file:
            records = (
                dict(zip(batch.schema.names, row, strict=True))
                for batch in _batches(_opened(file), _READ_ROWS)
                for row in zip(*map(_values, batch.columns), strict=True)
            )
            yield from (Row(f"{label}, row {n}", row) for n, row in enumerate(records, 1))
    except (OSError, ValueError, pa.ArrowException) as error:
        raise InputError(f"{label}: not a whole parquet file ({first_line(error)})") from error


def copy(stream: io.BufferedReader, kept: Sequence[bool], out: IO[bytes]) -> None:
    """With the same types, index and compression."""
    with seekable(stream) as file:
        table, start = _opened(file), 0
        group = table.metadata.row_group(0) if table.num_row_groups else None
        columns = map(group.column, range(group.num_columns)) if group else []
        codecs = {c.path_in_schema: c.compression.replace("UNCOMPRESSED", "NONE") for c in columns}
        distinct = set(codecs.values()) or {"NONE"}
        compression = distinct.pop() if len(distinct) == 1 else codecs
        with pq.ParquetWriter(out, _schema(table)[0], compression=compression) as writer:
            for batch in _batches(table, _COPIED_ROWS):
                writer.write_batch(
                    batch.filter(pa.array(kept[start : start + len(batch)], pa.bool_()))
                )
                start += len(batch)


def _opened(file: IO[bytes]) -> Any:
    return pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)  # or a row group is held


def _schema(table: Any) -> tuple[Any, range | None]:
    """pandas saves an index that counts as a note, which would be untrue of some of the rows."""
    schema = table.schema_arrow
    notes = schema.pandas_metadata or {}
    index = next(iter(notes.get("index_columns", [])), None)
    if not isinstance(index, dict):
        return schema, None
    numbers, name = range(index["start"], index["stop"], index["step"]), index["name"]
    if len(numbers) != table.metadata.num_rows or (name is None and numbers == range(len(numbers))):
        return schema, None
    field = "__index_level_0__" if name is None or name in schema.names else str(name)
    notes["index_columns"] = [field]
    notes["columns"].append(
        {
            "name": name,
            "field_name": field,
            "pandas_type": "int64",
            "numpy_type": "int64",
            "metadata": None,
        }
    )
    metadata = schema.metadata | {b"pandas": json.dumps(notes)}
    return schema.append(pa.field(field, pa.int64())).with_metadata(metadata), numbers


def _batches(table: Any, size: int) -> Iterator[Any]:
    schema, numbers = _schema(table)
    for batch in table.iter_batches(size, use_threads=False):
        if numbers is not None:
            index, numbers = pa.array(numbers[: len(batch)], pa.int64()), numbers[len(batch) :]
            batch = pa.record_batch([*batch.columns, index], schema=schema)
        yield batch


def _values(column: Any) -> list[Any]:
    """Python lacks some of Arrow's values, such as a date after the year 9999."""
    try:
        return list(column.to_pylist())
    except (OverflowError, ValueError):
        if pa.types.is_struct(column.type):
            names = [field.name for field in column.type]
            members = zip(*map(_values, column.flatten()), strict=True)
            return [dict(zip(names, row, strict=True)) for row in members]
        return (
            [None] * len(column)
            if pa.types.is_nested(column.type)
            else list(column.cast(pa.string()).to_pylist())
        )
