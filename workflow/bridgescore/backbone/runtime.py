"""OpenVINO, which runs the common architectures on a CPU."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from queue import SimpleQueue
from typing import Any, TypeVar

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
_KERNELS = 2000  # that a stream keeps. Each shape of batch has its own, so memory would creep

log = logging.getLogger(__name__)


class Compiled:
    """A graph that runs a batch on each core, which is faster than all cores on each batch."""

    def __init__(self, graph: Any, precision: str) -> None:
        core, threads = openvino.Core(), available_threads()
        halved = precision == "bfloat16"
        if halved and "BF16" not in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES"):
            log.warning("this processor lacks bfloat16 products, so float32 is used")
            halved = False
        self._streams = min(threads, _STREAMS)
        settings = {
            "INFERENCE_PRECISION_HINT": "bf16" if halved else "f32",
            "INFERENCE_NUM_THREADS": threads,
            "NUM_STREAMS": self._streams,
            "ENABLE_CPU_PINNING": False,  # or the workers of a job would all take the same core
            "ENABLE_HYPER_THREADING": True,
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": 0,
            "CPU_RUNTIME_CACHE_CAPACITY": _KERNELS,
        }
        compiled = core.compile_model(graph, "CPU", settings)
        self._idle: SimpleQueue[Any] = SimpleQueue()
        for _ in range(self._streams):
            self._idle.put(compiled.create_infer_request())

    def __call__(self, *inputs: NDArray[Any]) -> tuple[NDArray[np.float32], ...]:
        request = self._idle.get()
        try:
            return tuple(request.infer(list(inputs)).to_tuple())
        finally:
            self._idle.put(request)

    def map(self, work: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
        """In order. `work` calls this graph."""
        with ThreadPoolExecutor(self._streams) as workers:
            yield from workers.map(work, batches)


def padded_length(length: int) -> int:
    """It follows from a sequence's own length, so that its batch cannot change its last digits.

    A lower precision would enlarge such a change to the size of its own error.
    """
    step = max(1 << max(length.bit_length() - 4, 0), 2)
    return -(-length // step) * step


def buckets(lengths: Sequence[int], token_budget: int) -> Iterator[list[int]]:
    """Indices in batches of one `padded_length`, the longest first."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    for length, group in groupby(order, lambda index: padded_length(lengths[index])):
        rows = list(group)
        count = -(-len(rows) // max(token_budget // length, 1))
        yield from (rows[start::count] for start in range(count))


def padded(batch: Sequence[Sequence[int]]) -> NDArray[np.int32]:
    """With zeros on the right."""
    ids = np.zeros((len(batch), padded_length(max(map(len, batch)))), np.int32)
    for row, tokens in zip(ids, batch, strict=True):
        row[: len(tokens)] = tokens
    return ids
