"""The file of a set's readings, which has a row for each sentence of each window."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

from bridgescore import artifacts
from bridgescore.coherence.causal import examples
from bridgescore.coherence.causal.reading import Pass, Reading
from bridgescore.evaluation.rewrites import Copy

_PASSES = "context", "alone"


def write_readings(
    path: Path, readings: Iterable[tuple[int, Reading]], record: artifacts.Record
) -> None:
    """Each comes with its row in the file of passages."""
    artifacts.write_tables(path, (_table(*pair) for pair in readings), record)


def _table(row: int, reading: Reading) -> pa.Table:
    columns = {
        "row": [row] * len(reading),
        "place": range(len(reading)),
        "tokens": pa.array(reading.tokens, pa.list_(pa.int32())),
        "truncated": reading.truncated,
    }
    for name in _PASSES:
        log_probabilities, states = zip(*getattr(reading, name), strict=True)
        columns[f"{name}_log_probability"] = pa.array(log_probabilities, pa.list_(pa.float32()))
        flat = np.array(states, np.float16).reshape(len(reading), -1)
        columns[f"{name}_states"] = artifacts.vector_column(flat)
    return pa.table(columns)


def readings(path: Path) -> Iterator[tuple[int, Reading]]:
    for table in artifacts.read_groups(path, "readings"):
        rows, truncated = table["row"].to_pylist(), table["truncated"].to_pylist()
        tokens = tuple(map(tuple, table["tokens"].to_pylist()))
        context, alone = (_passes(table, name) for name in _PASSES)
        starts = np.flatnonzero(table["place"].to_numpy() == 0).tolist()
        for start, end in pairwise([*starts, len(table)]):
            span = slice(start, end)
            yield rows[start], Reading(tokens[span], context[span], alone[span], truncated[span])


def _passes(table: pa.Table, name: str) -> list[Pass]:
    states = artifacts.column_matrix(table[f"{name}_states"]).astype(np.float32)
    log_probabilities = table[f"{name}_log_probability"].to_numpy()
    return list(map(Pass, log_probabilities, states.reshape(len(table), 3, -1)))


def read_examples(passages: Path, read: Path) -> Iterator[examples.Example]:
    """Of the passages and copies that were long enough to be read."""
    name = artifacts.read_record(passages, "passages")["parameters"]["name"]
    listed = [
        (row["passage"], Copy(row["perturbation"], row["origins"], row["sentences"]))
        for row in artifacts.read_rows(passages, "passages")
    ]
    return examples.read(name, listed, readings(read))
