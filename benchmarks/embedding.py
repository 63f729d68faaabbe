"""The first part of speed.py: every method embeds the same sentences, in turns."""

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

from bridgescore.arrays import Array
from bridgescore.backbone import hub
from bridgescore.backbone.matmul import Float32
from bridgescore.backbone.model import Backbone
from bridgescore.backbone.spec import BackboneSpec
from peers import Embed, Peers
from runs import row

ROUNDS = 3
_PEER, _OURS = "sentence-transformers/float32", "bridgescore"
_PRECISIONS = {"cpu": ("float32", "int8"), "cuda": ("float32", "float16", "bfloat16")}
_BATCH_SIZES = {"cpu": (4, 8, 16, 32), "cuda": (64, 128, 256, 512, 1024)}
_SHAPES = {"cpu": ((1024, 768, 3072), (2000, 2000, 2000)), "cuda": ((8192, 8192, 8192),)}
_ALONE = 20  # sentences that are embedded again, one at a time


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Limit:
    """Float32 products of large matrices, in the fastest shape and library that is at hand."""

    def __init__(self, device: str) -> None:
        candidates: list[tuple[int, Callable[[], torch.Tensor]]] = []
        for count, inner, outer in _SHAPES[device]:
            left, right = (torch.randn(side, inner, device=device) for side in (count, outer))
            products = [partial(torch.matmul, left, right.T)]
            if device == "cpu":
                products.append(partial(Float32(right, torch.zeros(outer)).laid_out(), left))
            candidates += [(2 * count * inner * outer, product) for product in products]
        peaks = [
            operations / min(seconds(partial(_waited, product)) for _ in range(20))
            for operations, product in candidates
        ]
        self.peak = max(peaks)  # of a single product
        self._operations, self._product = candidates[peaks.index(self.peak)]

    def beside(self, backbone: Backbone, sentences: Sequence[str]) -> tuple[float, float]:
        """The backbone's seconds, and the operations a second between its batches.

        The products get half as long as each batch, as a shared machine's speed drifts.
        """
        elapsed, rates, start = 0.0, [], time.perf_counter()

        def between(count: int) -> None:
            nonlocal elapsed, start
            _waited(lambda: torch.zeros(1, 1, device=backbone.device))
            spent, left = time.perf_counter() - start, list[float]()
            while sum(left) < spent / 2:
                left.append(seconds(partial(_waited, self._product)))
            rates.append((self._operations * len(left) / sum(left), spent))
            self.peak = max(self.peak, self._operations / min(left))
            elapsed, start = elapsed + spent, time.perf_counter()

        backbone.embed(sentences, between)
        values, weights = np.transpose(rates)
        return elapsed + time.perf_counter() - start, float(np.average(values, weights=weights))


def _waited(product: Callable[[], torch.Tensor]) -> None:
    product()[0, 0].item()  # a GPU is done only once its result is read


def rows(
    corpus: str, name: str, spec: BackboneSpec, pooling: str, sentences: Sequence[str], device: str
) -> Iterator[str]:
    """A value is the median of the rounds, and `low` and `high` are their extremes."""
    reference = Backbone(spec, device="cpu").embed(sentences)
    vectors, tokens = reference.pooled[pooling], int(reference.tokens.sum())
    with tempfile.TemporaryDirectory() as scratch, redirect_stdout(sys.stderr):
        peers = Peers(hub.locate(spec.model, spec.revision), pooling, device, Path(scratch))
        embedders = {_PEER: peers.sentence_transformers()}
        if device == "cpu":
            embedders["onnxruntime/int8"] = peers.onnxruntime_int8()
            embedders["openvino/int8"] = peers.openvino_int8()
    sizes = {method: _best_size(embed, sentences, device) for method, embed in embedders.items()}
    backbones = {
        p: Backbone(replace(spec, precision=p), device=device) for p in _PRECISIONS[device]
    }
    for precision, backbone in backbones.items():
        embedders[f"{_OURS}/{precision}"] = partial(_ours, backbone, pooling)
        backbone.embed(sentences[:_ALONE])
    limit, limits, shares, outputs = Limit(device), [], [], {}
    rates: dict[str, list[float]] = {method: [] for method in embedders}
    for _ in range(ROUNDS):
        own_time, rate = limit.beside(backbones["float32"], sentences)
        limits.append(rate / 1e9)
        shares.append(100 * tokens * peers.operations / own_time / rate)
        for method, embed in embedders.items():
            start = time.perf_counter()
            outputs[method] = embed(sentences, sizes.get(method, 0))
            rates[method].append(tokens / (time.perf_counter() - start))

    def line(method: str, metric: str, *values: float) -> str:
        span = (min(values), max(values)) if values[1:] else None
        names = corpus, f"embed/{name}", method, metric
        return row(*names, value=statistics.median(values), n=len(sentences), span=span)

    yield line("limit", "gflops", *limits)
    yield line("limit", "peak_gflops", limit.peak / 1e9)
    yield line(f"{_OURS}/float32", "percent_of_limit", *shares)
    for method, measured in rates.items():
        yield line(method, "tokens_per_second", *measured)
        yield line(method, "sentences_per_second", *np.multiply(measured, len(sentences) / tokens))
        yield line(method, "ratio_to_peer", *np.divide(measured, rates[_PEER]))
        yield line(
            method, "percent_of_peak", *np.divide(measured, limit.peak) * 100 * peers.operations
        )
        yield line(method, "vector_error", _error(outputs[method], vectors, vectors))
        alone = np.concatenate([embedders[method]([one], 1) for one in sentences[:_ALONE]])
        yield line(method, "batch_error", _error(alone, outputs[method][:_ALONE], vectors))
        if method in sizes:
            yield line(method, "batch_size", sizes[method])


def _ours(backbone: Backbone, pooling: str, sentences: Sequence[str], size: int) -> Array:
    return backbone.embed(sentences).pooled[pooling]


def _best_size(embed: Embed, sentences: Sequence[str], device: str) -> int:
    embed(sentences[:_ALONE], 8)
    return min(_BATCH_SIZES[device], key=lambda size: seconds(partial(embed, sentences, size)))


def _error(actual: Array, expected: Array, every: Array) -> float:
    """The root mean square difference, in units of each dimension's spread over the sentences."""
    spread = every.std(axis=0)
    spread += 0.01 * np.median(spread)  # MiniLM has constant dimensions
    return float(np.sqrt(np.square((actual - expected) / spread).mean()))
