"""One file of a user's corpus and its scores -> the texts that pass, with all of their fields."""

import bz2
import gzip
import json
import lzma
from collections.abc import Callable, Iterable
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from bridgescore import artifacts
from bridgescore.corpus.source import Text
from bridgescore.errors import InputError
from bridgescore.files import atomic, sha256
from bridgescore.stages import filter_loading

_WRITERS: dict[str, Callable[[Any], Any]] = {
    ".jsonl": lambda file: file,
    ".gz": lambda file: gzip.GzipFile("", "wb", 6, file, mtime=0),
    ".bz2": lambda file: bz2.open(file, "wb"),  # noqa: SIM115
    ".xz": lambda file: lzma.open(file, "wb"),  # noqa: SIM115
    ".zst": lambda file: pa.CompressedOutputStream(file, "zstd"),
}
_BATCH_ROWS = 1024


def run(*, shard: Path, scores: Path, settings: dict[str, Any], out: Path) -> None:
    record = artifacts.read_record(scores, "filter-scores")
    if record["inputs"].get(str(shard)) != sha256(shard):
        raise InputError(f"{shard}: it has changed since it was scored; delete {scores}")
    kept = filter_loading.kept(scores, settings)
    with atomic(out) as scratch:
        if out.suffix == ".parquet":
            _parquet(shard, kept, scratch)
        else:
            texts = compress(filter_loading.texts(shard, record["parameters"]), kept)
            _lines(texts, _WRITERS[out.suffix], scratch)


def _parquet(shard: Path, kept: NDArray[np.bool_], out: Path) -> None:
    source, start = pq.ParquetFile(shard, buffer_size=1 << 20, pre_buffer=False), 0
    with pq.ParquetWriter(out, source.schema_arrow) as writer:
        for batch in source.iter_batches(_BATCH_ROWS):
            writer.write_batch(batch.filter(pa.array(kept[start : start + len(batch)])))
            start += len(batch)


def _lines(texts: Iterable[Text], writer: Callable[[Any], Any], out: Path) -> None:
    with out.open("wb") as file, writer(file) as stream:
        for text in texts:
            given = text.form == "sentences"
            body = {"sentences": text.text.split("\n")} if given else {"text": text.text}
            line = json.dumps(text.kept or {"id": text.id} | body, ensure_ascii=False, default=str)
            stream.write(line.encode(errors="backslashreplace") + b"\n")  # for a lone surrogate
