"""Files that carry their format version and a record of what produced them."""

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
from safetensors.numpy import save

from bridgescore import __version__
from bridgescore.errors import InputError, first_line
from bridgescore.store.files import atomic, sha256, write_text

Record = dict[str, Any]

KEY = "bridgescore"
# Raising a version needs a migration from every released one.
FORMATS = {
    "backbone": 1,
    "texts": 1,
    "sentences": 1,
    "documents": 1,
    "overlap": 1,
    "embedding-cache": 1,
    "embedded": 1,
    "embeddings": 1,
    "encoder": 1,
    "curves": 1,
    "trajectories": 1,
    "covariance": 1,
    "coherence": 1,
    "causal-coherence": 1,
    "passages": 1,
    "readings": 1,
    "probes": 1,
    "sentence-values": 1,
    "mixing": 1,
    "passage-scores": 1,
    "findings": 1,
    "sentence-findings": 1,
    "model": 1,
    "permutations": 1,
    "standings": 1,
    "locations": 1,
    "scores": 1,
    "metrics": 1,
    "ranker": 1,
    "entities": 1,
    "model-cache": 1,
    "pairs": 1,
    "answer-scores": 1,
    "domain-scores": 1,
    "questions": 1,
    "losses": 1,
    "generations": 1,
    "entropies": 1,
    "gaussians": 1,
    "ood-scores": 1,
    "detector": 1,
    "filter-scores": 1,
    "receipt": 1,
}
_GROUP_BYTES = 2 << 20


def provenance(kind: str, inputs: Iterable[Path] = (), **parameters: object) -> Record:
    """The record that an artifact of this kind carries."""
    return {
        "format": kind,
        "format_version": FORMATS[kind],
        "package_version": __version__,
        "inputs": {str(path): sha256(path) for path in inputs},
        "parameters": parameters,
    }


def checked(path: Path, kind: str, stored: str | bytes | None) -> Record:
    """Parse a stored record, and refuse another kind of file or a later format."""
    record: Record = json.loads(stored) if stored else {}
    if not isinstance(record, dict) or record.get("format") != kind:
        raise InputError(f"{path}: this is not a bridgescore '{kind}' file")
    if record["format_version"] > FORMATS[kind]:
        raise InputError(
            f"{path}: written in version {record['format_version']} of the '{kind}' format, "
            f"and this bridgescore reads up to {FORMATS[kind]}; upgrade bridgescore"
        )
    return record


class DamagedError(InputError):
    cause: Exception


def damaged(path: Path, error: Exception) -> DamagedError:
    result = DamagedError(f"{path}: cannot be read ({first_line(error)}); delete it and run again")
    result.cause = error
    return result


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


def write_json(path: Path, record: Mapping[str, object]) -> None:
    write_text(path, json.dumps(record, indent=2) + "\n")


def read_json(path: Path, kind: str) -> Record:
    try:
        return checked(path, kind, path.read_bytes())
    except (OSError, ValueError) as error:
        raise damaged(path, error) from error


def write_tensors(path: Path, tensors: Mapping[str, NDArray[np.floating]], record: Record) -> None:
    contiguous = {name: np.ascontiguousarray(values) for name, values in tensors.items()}
    with atomic(path) as scratch:
        scratch.write_bytes(save(contiguous, {KEY: json.dumps(record)}))


def read_tensors(path: Path, kind: str) -> tuple[dict[str, NDArray[np.floating]], Record]:
    try:
        with safe_open(path, framework="numpy") as stored:
            record = checked(path, kind, (stored.metadata() or {}).get(KEY))
            return {name: stored.get_tensor(name) for name in list(stored.keys())}, record
    except (OSError, SafetensorError) as error:
        raise damaged(path, error) from error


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
