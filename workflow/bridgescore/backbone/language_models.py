"""The slow baselines' models, as functions that load a model only for what the cache lacks."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from bridgescore.backbone.output_cache import cached
from bridgescore.backbone.spec import BackboneSpec, Surprise
from bridgescore.store import artifacts

if TYPE_CHECKING:
    from bridgescore.backbone.causal import CausalModel
    from bridgescore.backbone.mask_filling import MaskFiller


def fetched(record: Path) -> BackboneSpec:
    fetched_record = artifacts.read_json(record, "backbone")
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
