"""The rate of plain matrix products at each precision, in the fastest shape and library at hand."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch

from bridgescore.backbone import graph
from bridgescore.backbone.runtime import Compiled, openvino, ops
from bridgescore.threads import available_threads

_WIDTHS, _ROWS, _CHAIN = (512, 1024), 512, 24  # products in a row, so that no copying counts
_GPU_SIDE = 8192


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Limit:
    def __init__(self, precision: str, device: str) -> None:
        candidates = list(_candidates(precision, device))
        self._operations, self._products = max(
            candidates, key=lambda pair: pair[0] / min(seconds(pair[1]) for _ in range(4))
        )

    def __call__(self, duration: float = 1) -> float:
        """Operations a second, kept up for so many seconds. A shared machine's speed drifts."""
        times = [seconds(self._products)]
        while sum(times) < duration:
            times.append(seconds(self._products))
        return self._operations * len(times) / sum(times)


def _candidates(precision: str, device: str) -> Iterator[tuple[int, Callable[[], object]]]:
    if precision != "int8":
        side = _GPU_SIDE if device == "cuda" else 1024
        matrix = torch.randn(side, side, device=device, dtype=getattr(torch, precision))
        yield 2 * side**3, lambda: (matrix @ matrix)[0, 0].item()  # a GPU is done once it is read
    for width in _WIDTHS if device == "cpu" else ():
        random = np.random.default_rng(0)
        rows = states = ops.parameter([-1, -1, width], np.float32)
        for _ in range(_CHAIN):
            weight = random.normal(size=(width, width)) / width**0.5
            if precision == "int8":
                states = graph.unit_int8(states, weight, graph.largest_weight())
            else:
                states = graph.product(states, weight)
        compiled = Compiled(openvino.Model([states], [rows]), precision)
        batches = (
            [random.normal(size=(1, _ROWS, width)).astype(np.float32)] * 2 * available_threads()
        )
        yield 2 * len(batches) * _CHAIN * _ROWS * width**2, partial(_run, compiled, batches)


def _run(compiled: Compiled, batches: list[np.ndarray]) -> None:
    list(compiled.map(compiled, batches))
