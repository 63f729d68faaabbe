"""The slow baselines' models, as functions that load a model only for what the cache lacks."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from bridgescore.backbone.output_cache import remembered
from bridgescore.backbone.spec import BackboneSpec, Surprise
from bridgescore.store import artifacts

if TYPE_CHECKING:
    from bridgescore.backbone.causal import CausalModel
    from bridgescore.backbone.mask_filling import Refiller


def fetched(record: Path) -> BackboneSpec:
    found = artifacts.read_json(record, "backbone")
    return BackboneSpec(found["model"], found["revision"])


@functools.cache
def causal_model(record: Path, device: str) -> "CausalModel":
    from bridgescore.backbone.causal import CausalModel

    return CausalModel(fetched(record), device)


@functools.cache
def refiller(record: Path, device: str) -> "Refiller":
    from bridgescore.backbone.mask_filling import Refiller

    return Refiller(fetched(record), device)


@contextmanager
def surprises(record: Path, cache: Path, device: str) -> Iterator[Callable[..., Surprise]]:
    """Takes a text, its context, and whether the moments are wanted."""

    def compute(text: str, context: str, moments: bool) -> Surprise:
        return causal_model(record, device).surprise(text, context, moments=moments)

    with remembered(cache, compute, use="surprise", revision=fetched(record).revision) as stored:
        yield lambda *arguments: Surprise(*stored(*arguments))


@contextmanager
def variants(record: Path, cache: Path, device: str) -> Iterator[Callable[[str, int], list[str]]]:
    def compute(text: str, count: int) -> list[str]:
        return refiller(record, device).variants(text, count)

    with remembered(cache, compute, use="variants", revision=fetched(record).revision) as stored:
        yield stored
