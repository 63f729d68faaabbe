"""A model's results stored by their input, so that a slow baseline resumes where it stopped."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa

from bridgescore.store import artifacts
from bridgescore.store.files import fingerprint

_SHARD_ROWS = 32  # also the most work that a killed job loses


@contextmanager
def cached(
    root: Path, function: Callable[..., Any], **identity: str
) -> Iterator[Callable[..., Any]]:
    """`function`, whose arguments and results must be JSON. `identity` says which one it is."""
    folder = root / fingerprint(identity)[:16]
    known: dict[str, str] = {}
    for shard in sorted(folder.glob("*.parquet")):
        rows = artifacts.read_table(shard, "model-cache").to_pydict()
        known |= zip(rows["key"], rows["result"], strict=True)
    new: list[str] = []

    def store() -> None:
        table = pa.table({"key": new, "result": [known[key] for key in new]})
        record = artifacts.provenance("model-cache", (), **identity)
        artifacts.write_table(folder / f"{fingerprint(new)[:32]}.parquet", table, record)
        new.clear()

    def call(*arguments: object) -> Any:
        key = fingerprint(arguments)[:32]
        if key not in known:
            known[key] = json.dumps(function(*arguments))
            new.append(key)
            if len(new) == _SHARD_ROWS:
                store()
        return json.loads(known[key])

    try:
        yield call
    finally:
        if new:
            store()
