"""Tables that carry their format version and a record of what produced them."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from bridgescore.store.files import atomic
from bridgescore.store.records import FORMATS, KEY, Record, checked, damaged

_GROUP_BYTES = 2 << 20


def write_table(
    path: Path, table: pa.Table | pd.DataFrame, record: Record, *, group_rows: int | None = None
) -> None:
    if isinstance(table, pd.DataFrame):
        table = pa.Table.from_pandas(table, preserve_index=False)
    with _writer(path, table.schema, record) as writer:
        writer.write_table(table, group_rows or max(len(table), 1))


def write_tables(path: Path, tables: Iterable[pa.Table], record: Record) -> None:
    """One file from a stream of at least one table. No row group parts a table."""
    groups = _grouped(tables)
    first = next(groups)
    with _writer(path, first.schema, record) as writer:
        for group in filter(len, chain([first], groups)):
            writer.write_table(group, len(group))


def write_rows(
    path: Path, rows: Iterable[Mapping[str, object]], schema: pa.Schema, record: Record
) -> None:
    stream = iter(rows)
    tables = (
        pa.Table.from_pylist(batch, schema) for batch in iter(lambda: [*islice(stream, 64)], [])
    )
    write_tables(path, chain([schema.empty_table()], tables), record)


def _grouped(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    held, size = [], 0
    for table in tables:
        held.append(table)
        size += table.nbytes
        if size >= _GROUP_BYTES:
            yield pa.concat_tables(held)
            held, size = [], 0
    if held:
        yield pa.concat_tables(held)


@contextmanager
def _writer(path: Path, schema: pa.Schema, record: Record) -> Iterator[pq.ParquetWriter]:
    vectors = any(map(pa.types.is_fixed_size_list, schema.types))  # a dictionary only slows those
    recorded = schema.with_metadata({KEY: json.dumps(record)})
    with (
        atomic(path) as scratch,
        pq.ParquetWriter(
            scratch, recorded, use_dictionary=not vectors, write_page_checksum=True
        ) as writer,
    ):
        yield writer


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(path, pre_buffer=False, page_checksum_verification=True) as file:
            yield file
    except (OSError, pa.ArrowInvalid) as error:
        raise damaged(path, error) from error


def _record(path: Path, kind: str, file: pq.ParquetFile) -> Record:
    return checked(path, kind, (file.schema_arrow.metadata or {}).get(KEY.encode()))


def read_schema(path: Path) -> pa.Schema:
    with _opened(path) as file:
        return file.schema_arrow


def read_record(path: Path, kind: str) -> Record:
    """The record of a parquet artifact."""
    with _opened(path) as file:
        return _record(path, kind, file)


def read_table(path: Path, kind: str, columns: list[str] | None = None) -> pa.Table:
    with _opened(path) as file:
        _record(path, kind, file)
        return file.read(columns, use_threads=False)


def read_groups(
    path: Path, kind: str, columns: list[str] | None = None, only: int | None = None
) -> Iterator[pa.Table]:
    """A table for each row group, or `only` for one. These are what a stage holds at a time."""
    with _opened(path) as file:
        _record(path, kind, file)
        for number in range(file.num_row_groups) if only is None else [only]:
            yield file.read_row_group(number, columns, use_threads=False)


def read_rows(path: Path, kind: str, columns: list[str] | None = None) -> Iterator[dict[str, Any]]:
    for group in read_groups(path, kind, columns):
        for batch in group.to_batches(64):
            yield from batch.to_pylist()


def read_frame(path: Path, kind: str, columns: list[str] | None = None) -> pd.DataFrame:
    frame: pd.DataFrame = read_table(path, kind, columns).to_pandas(use_threads=False)
    return frame


def any_record(path: Path) -> Record:
    """The record of an artifact of any kind. Empty for a file that has none, such as a figure."""
    stored: str | bytes | None = None
    try:
        if path.suffix == ".parquet":
            stored = (pq.read_schema(path).metadata or {}).get(KEY.encode())
        elif path.suffix == ".safetensors":
            with safe_open(path, framework="numpy") as file:
                stored = (file.metadata() or {}).get(KEY)
        elif path.suffix == ".json":
            stored = path.read_bytes()
        record = json.loads(stored or "{}")
    except (OSError, ValueError, SafetensorError) as error:
        raise damaged(path, error) from error
    kind = record.get("format") if isinstance(record, dict) else None
    return checked(path, kind, stored) if isinstance(kind, str) and kind in FORMATS else {}


def vector_column(matrix: NDArray[np.floating]) -> pa.Array:
    """(n, d) -> a column of n lists."""
    return pa.FixedSizeListArray.from_arrays(pa.array(matrix.ravel()), matrix.shape[1])


def column_matrix(column: pa.ChunkedArray) -> NDArray[np.floating]:
    """A column of n lists -> (n, d)."""
    values: NDArray[np.floating] = column.combine_chunks().flatten().to_numpy()
    return values.reshape(len(column), column.type.list_size)
