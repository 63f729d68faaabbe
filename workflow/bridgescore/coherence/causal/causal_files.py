"""Write and read the files that the stages of the causal model hand on."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa

from bridgescore.coherence.causal import examples
from bridgescore.coherence.causal.calibrating import Probed
from bridgescore.coherence.causal.model import Mixing, Probes
from bridgescore.coherence.causal.reading import Pass, Reading
from bridgescore.coherence.stored import Stored
from bridgescore.corpus.segmentation import words as words_of
from bridgescore.evaluation.rewrites import START, Copy
from bridgescore.evaluation.shuffles import ORIGINAL
from bridgescore.store import artifacts, records

WHOLE = "*"  # in place of a fold or a rated set: what is fitted with nothing left out
KEYS = ["use", "set", "passage", "perturbation"]  # of a passage or copy

_PASSES = "context", "alone", "backward", "skipping"


@dataclass(frozen=True)
class HeldOutProbes(Stored):
    KIND: ClassVar[str] = "probes"

    without: Mapping[str, Probes]  # by fold


@dataclass(frozen=True)
class HeldOutMixings(Stored):
    KIND: ClassVar[str] = "mixing"

    without: Mapping[str, Mixing]  # by rated set


def named(path: Path, kind: str) -> tuple[str, str]:
    """The use and the name of a file's set."""
    parameters = artifacts.read_record(path, kind)["parameters"]
    return parameters["use"], parameters["name"]


def paired(passages: Iterable[Path], others: Iterable[Path]) -> list[tuple[Path, Path]]:
    """Each file of passages with the other file of its set. Both end in <use>/<set>.parquet."""
    by_set = {path.parts[-2:]: path for path in others}
    return [(path, by_set[path.parts[-2:]]) for path in passages]


def listed(passages: Path) -> pd.DataFrame:
    """With `KEYS`, and the number of `words`."""
    frame, (use, name) = artifacts.read_frame(passages, "passages"), named(passages, "passages")
    words = [
        sum(len(words_of(sentence)) for sentence in sentences) for sentences in frame.sentences
    ]
    return frame.assign(use=use, set=name, words=words)


def write_readings(
    path: Path, readings: Iterable[tuple[int, Reading]], record: records.Record
) -> None:
    """Each comes with its row in the file of passages, and gets a row for each sentence."""
    artifacts.write_tables(path, (_table(*pair) for pair in readings), record)


def _table(row: int, reading: Reading) -> pa.Table:
    columns = {
        "row": [row] * len(reading),
        "place": range(len(reading)),
        "tokens": pa.array(reading.tokens, pa.list_(pa.int32())),
        "truncated": reading.truncated,
    }
    for name in (name for name in _PASSES if getattr(reading, name)):
        log_probabilities, states = zip(*getattr(reading, name), strict=True)
        columns[f"{name}_log_probability"] = pa.array(log_probabilities, pa.list_(pa.float32()))
        flat = np.array(states, np.float16).reshape(len(reading), -1)
        columns[f"{name}_states"] = artifacts.vector_column(flat)
    return pa.table(columns)


def readings(path: Path) -> Iterator[tuple[int, Reading]]:
    for table in artifacts.read_groups(path, "readings"):
        rows, truncated = table["row"].to_pylist(), table["truncated"].to_pylist()
        tokens = tuple(map(tuple, table["tokens"].to_pylist()))
        passes = {n: _passes(table, n) for n in _PASSES if f"{n}_states" in table.column_names}
        starts = np.flatnonzero(table["place"].to_numpy() == 0).tolist()
        for start, end in pairwise([*starts, len(table)]):
            span = slice(start, end)
            own = {name: column[span] for name, column in passes.items()}
            yield rows[start], Reading(tokens[span], truncated=truncated[span], **own)


def _passes(table: pa.Table, name: str) -> list[Pass]:
    states = artifacts.column_matrix(table[f"{name}_states"]).astype(np.float32)
    log_probabilities = table[f"{name}_log_probability"].to_numpy()
    return list(map(Pass, log_probabilities, states.reshape(len(table), 3, -1)))


def read_copies(passages: Path) -> list[tuple[int, Copy]]:
    """Each with its passage's number."""
    return [
        (row["passage"], Copy(row["perturbation"], row["origins"], row["sentences"]))
        for row in artifacts.read_rows(passages, "passages")
    ]


def read_examples(passages: Path, read: Path) -> Iterator[examples.Example]:
    """Of the passages and copies that were long enough to be read."""
    return examples.read(named(passages, "passages")[1], read_copies(passages), readings(read))


def read_originals(passages: Path) -> list[list[str]]:
    return [copy.sentences for _, copy in read_copies(passages) if copy.perturbation == ORIGINAL]


def read_values(path: Path) -> list[Probed]:
    name = named(path, "sentence-values")[1]
    return [
        Probed(
            name,
            row.pop("passage"),
            row.pop("perturbation"),
            {k: np.array(v) for k, v in row.items()},
        )
        for row in artifacts.read_rows(path, "sentence-values")
    ]


def with_sentences(passages: Path, values: Path) -> Iterator[tuple[list[str], Probed]]:
    """The values of each passage, copy and start that has some, with its sentences."""
    texts = {(number, copy.perturbation): copy.sentences for number, copy in read_copies(passages)}
    for probed in read_values(values):
        perturbation = ORIGINAL if probed.perturbation == START else probed.perturbation
        yield texts[probed.passage, perturbation][: len(probed.values["tokens"])], probed
