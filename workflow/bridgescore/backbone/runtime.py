"""OpenVINO, which runs the common architectures on a CPU."""

import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from queue import SimpleQueue
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray

from bridgescore.threads import available_threads

# Importing its converter, which is not needed here, would send a usage report to Intel.
_CONVERTER = "openvino.tools.ovc"
sys.modules.setdefault(_CONVERTER, None)  # type: ignore[arg-type]
import openvino as openvino  # noqa: E402
from openvino import opset15 as ops  # noqa: E402

if sys.modules[_CONVERTER] is None:
    del sys.modules[_CONVERTER]

__all__ = ["PRECISIONS", "Compiled", "buckets", "openvino", "ops", "padded"]

PRECISIONS = ("float32", "bfloat16", "int8")
Batch = TypeVar("Batch")
Result = TypeVar("Result")

_STREAMS = 8  # at most, since each holds the activations of a batch
_KERNELS = 1000  # that a stream keeps. Each shape of batch has its own, so memory would creep

log = logging.getLogger(__name__)


class Compiled:
    """A graph that runs a batch on each core, which is faster than all cores on each batch."""

    _owner: ClassVar[int] = 0  # the process that has OpenVINO's threads; a fork of it has none

    def __init__(self, graph: Any, precision: str) -> None:
        self._graph, self._halved = graph, precision == "bfloat16"
        if self._halved and not _has_bfloat16():
            log.warning("this processor lacks bfloat16 products, so float32 is used")
            self._halved = False
        self._by_process: dict[int, tuple[int, SimpleQueue[Any]]] = {}
        self._streams()

    def __call__(self, *inputs: NDArray[Any]) -> tuple[NDArray[np.float32], ...]:
        idle = self._streams()[1]
        request = idle.get()
        try:
            return tuple(request.infer(list(inputs)).to_tuple())
        finally:
            idle.put(request)

    def map(self, work: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
        """In order. `work` calls this graph."""
        with ThreadPoolExecutor(self._streams()[0]) as workers:
            yield from workers.map(work, batches)

    def _streams(self) -> tuple[int, SimpleQueue[Any]]:
        """How many this process has, and a request for each idle one."""
        if (process := os.getpid()) not in self._by_process:
            Compiled._owner = Compiled._owner or process
            threads = available_threads() if process == Compiled._owner else 1
            streams = min(threads, _STREAMS)
            settings = {
                "INFERENCE_PRECISION_HINT": "bf16" if self._halved else "f32",
                "INFERENCE_NUM_THREADS": threads,
                "NUM_STREAMS": streams,
                "ENABLE_CPU_PINNING": False,  # or the workers of a job would all take one core
                "ENABLE_HYPER_THREADING": True,
                "DYNAMIC_QUANTIZATION_GROUP_SIZE": 0,
                "CPU_RUNTIME_CACHE_CAPACITY": _KERNELS,
            }
            compiled = openvino.Core().compile_model(self._graph, "CPU", settings)
            idle: SimpleQueue[Any] = SimpleQueue()
            for _ in range(streams):
                idle.put(compiled.create_infer_request())
            self._by_process[process] = streams, idle
        return self._by_process[process]


def _has_bfloat16() -> bool:
    return "BF16" in openvino.Core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")


def padded_length(length: int) -> int:
    """It follows from a sequence's own length, so that its batch cannot change its last digits.

    A lower precision would enlarge such a change to the size of its own error.
    """
    step = max(1 << max(length.bit_length() - 4, 0), 2)
    return -(-length // step) * step


def buckets(lengths: Sequence[int], token_budget: int, slack: int = 0) -> list[list[int]]:
    """Indices in batches of one `padded_length`, the longest first.

    A batch joins the one before if that adds no more than `slack` tokens of padding.
    """
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    result: list[list[int]] = []
    for length, group in groupby(order, lambda index: padded_length(lengths[index])):
        rows = list(group)
        if result:
            width = padded_length(lengths[result[-1][0]])
            fits = (len(result[-1]) + len(rows)) * width <= token_budget
            if fits and len(rows) * (width - length) <= slack:
                result[-1] += rows
                continue
        count = -(-len(rows) // max(token_budget // length, 1))
        result += (rows[start::count] for start in range(count))
    return result


def padded(batch: Sequence[Sequence[int]]) -> NDArray[np.int32]:
    """With zeros on the right."""
    ids = np.zeros((len(batch), padded_length(max(map(len, batch)))), np.int32)
    for row, tokens in zip(ids, batch, strict=True):
        row[: len(tokens)] = tokens
    return ids
