"""Rows of a parquet file, as a stream."""

import io
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from bridgescore.corpus import fields
from bridgescore.corpus.entries import Entry, seekable
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError, first_line

_BATCH_ROWS = 64


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    return fields.texts(entry.name, rows(stream, entry.label), options)


def rows(stream: io.BufferedReader, label: str) -> Iterator[tuple[str, dict[str, Any]]]:
    try:
        with seekable(stream) as file:
            # Without these, a whole row group is held in memory.
            table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            batches = table.iter_batches(_BATCH_ROWS, use_threads=False)
            records = (row for batch in batches for row in batch.to_pylist())
            yield from ((f"{label}, row {n}", row) for n, row in enumerate(records, 1))
    except (OSError, ValueError, pa.ArrowException) as error:
        raise InputError(f"{label}: not a whole parquet file ({first_line(error)})") from error
