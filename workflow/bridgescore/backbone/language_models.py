"""The slow baselines' models. Their results are stored, and a model loads only for a new input."""

import functools
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from bridgescore.backbone.spec import BackboneSpec, Surprise
from bridgescore.store import artifacts, records
from bridgescore.store.files import fingerprint

if TYPE_CHECKING:
    from bridgescore.backbone.causal import CausalModel
    from bridgescore.backbone.mask_filling import MaskFiller

_SHARD_ROWS = 32  # also the most work that a killed job loses


def fetched(record: Path) -> BackboneSpec:
    fetched_record = records.read_json(record, "backbone")
    return BackboneSpec(fetched_record["model"], fetched_record["revision"])


@functools.cache
def causal_model(record: Path, device: str) -> "CausalModel":
    from bridgescore.backbone.causal import CausalModel

    return CausalModel(fetched(record), device)


@functools.cache
def mask_filler(record: Path, device: str) -> "MaskFiller":
    from bridgescore.backbone.mask_filling import MaskFiller

    return MaskFiller(fetched(record), device)


@contextmanager
def surprises(record: Path, cache: Path, device: str) -> Iterator[Callable[..., Surprise]]:
    """Takes a text, its context, and whether the moments are wanted."""

    def compute(text: str, context: str, moments: bool) -> Surprise:
        return causal_model(record, device).surprise(text, context, moments=moments)

    with cached(cache, compute, use="surprise", revision=fetched(record).revision) as stored:
        yield lambda *arguments: Surprise(*stored(*arguments))


@contextmanager
def variants(record: Path, cache: Path, device: str) -> Iterator[Callable[[str, int], list[str]]]:
    def compute(text: str, count: int) -> list[str]:
        return mask_filler(record, device).variants(text, count)

    with cached(cache, compute, use="variants", revision=fetched(record).revision) as stored:
        yield stored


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
        record = records.provenance("model-cache", (), **identity)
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
