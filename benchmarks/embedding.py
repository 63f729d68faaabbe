"""The first part of speed.py: every contender embeds the same sentences, in turns."""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from bridgescore.backbone import hub
from bridgescore.backbone.model import Backbone
from bridgescore.backbone.products import Float32
from bridgescore.backbone.spec import BackboneSpec
from bridgescore.bridge.likelihood import Array
from peers import Embed, Peers
from runs import row

ROUNDS = 5
_PEER, _OURS = "sentence-transformers/float32", "bridgescore"
_PRECISIONS = {"cpu": ("float32", "int8"), "cuda": ("float32", "float16", "bfloat16")}
_BATCH_SIZES = {"cpu": (8, 16, 32, 64), "cuda": (64, 128, 256, 512, 1024)}
_SIDE = {"cpu": 2048, "cuda": 8192}
_ALONE = 20  # sentences that are embedded again, one at a time


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def limit(device: str) -> float:
    """Float32 operations a second on large square matrices, by the fastest library at hand.

    It is sustained for a second, as a contender's rate is for several.
    """
    side = _SIDE[device]
    matrix = torch.randn(side, side, device=device)
    products: list[Callable[[], torch.Tensor]] = [lambda: matrix @ matrix]
    if device == "cpu":
        products.append(partial(Float32(matrix, torch.zeros(side)).laid_out(), matrix))
    rates = []
    for product in products:
        product()[0, 0].item()
        start, count = time.perf_counter(), 0
        while time.perf_counter() - start < 1:
            product()[0, 0].item()  # waits for a GPU
            count += 1
        rates.append(count * 2 * side**3 / (time.perf_counter() - start))
    return max(rates)


def rows(
    corpus: str, name: str, spec: BackboneSpec, pooling: str, sentences: Sequence[str], device: str
) -> Iterator[str]:
    """A value is the median of the rounds, and `low` and `high` are their extremes."""
    reference = Backbone(spec, device="cpu").embed(sentences)
    vectors, tokens = reference.pooled[pooling], int(reference.tokens.sum())
    with tempfile.TemporaryDirectory() as scratch, redirect_stdout(sys.stderr):
        peers = Peers(hub.locate(spec.model, spec.revision), pooling, device, Path(scratch))
        contenders = {_PEER: peers.sentence_transformers()}
        if device == "cpu":
            contenders["onnxruntime/int8"] = peers.onnxruntime_int8()
            contenders["openvino/int8"] = peers.openvino_int8()
    sizes = {method: _best_size(own, sentences, device) for method, own in contenders.items()}
    for precision in _PRECISIONS[device]:
        backbone = Backbone(replace(spec, precision=precision), device=device)
        contenders[f"{_OURS}/{precision}"] = partial(_ours, backbone, pooling)
        backbone.embed(sentences[:_ALONE])
    limits, found = [], {}
    rates: dict[str, list[float]] = {method: [] for method in contenders}
    for _ in range(ROUNDS):
        limits.append(limit(device))
        for method, embed in contenders.items():
            start = time.perf_counter()
            found[method] = embed(sentences, sizes.get(method, 0))
            rates[method].append(tokens / (time.perf_counter() - start))

    def line(method: str, metric: str, *values: float) -> str:
        span = (min(values), max(values)) if values[1:] else None
        names = corpus, f"embed/{name}", method, metric
        return row(*names, value=statistics.median(values), n=len(sentences), span=span)

    yield line("limit", "gflops", *np.divide(limits, 1e9))
    for method, own in rates.items():
        yield line(method, "tokens_per_second", *own)
        yield line(method, "sentences_per_second", *np.multiply(own, len(sentences) / tokens))
        yield line(method, "ratio_to_peer", *np.divide(own, rates[_PEER]))
        yield line(method, "percent_of_limit", *np.divide(own, limits) * 100 * peers.operations)
        yield line(method, "vector_error", _error(found[method], vectors, vectors))
        alone = np.concatenate([contenders[method]([one], 1) for one in sentences[:_ALONE]])
        yield line(method, "batch_error", _error(alone, found[method][:_ALONE], vectors))
        if method in sizes:
            yield line(method, "batch_size", sizes[method])


def _ours(backbone: Backbone, pooling: str, sentences: Sequence[str], size: int) -> Array:
    return backbone.embed(sentences).pooled[pooling]


def _best_size(embed: Embed, sentences: Sequence[str], device: str) -> int:
    embed(sentences[:_ALONE], 8)
    return min(_BATCH_SIZES[device], key=lambda size: seconds(partial(embed, sentences, size)))


def _error(found: Array, expected: Array, every: Array) -> float:
    """The root mean square difference, in units of each dimension's spread over the sentences."""
    spread = every.std(axis=0)
    spread += 0.01 * np.median(spread)  # MiniLM has constant dimensions
    return float(np.sqrt(np.square((found - expected) / spread).mean()))
