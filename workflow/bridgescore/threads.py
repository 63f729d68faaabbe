"""Keep numerical libraries within the cores that this process has."""

import functools
import os
from contextlib import AbstractContextManager
from typing import Any


def limit_threads() -> None:
    """Call before importing them: `--cores` may promise more than there is, and they then crawl."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    threads = _at_most("OMP_NUM_THREADS", cores or 1)
    for library in ("OMP", "MKL", "OPENBLAS", "RAYON"):
        os.environ[f"{library}_NUM_THREADS"] = str(_at_most(f"{library}_NUM_THREADS", threads))


def one_blas_thread() -> AbstractContextManager[Any]:
    """For small products beside a model, whose threads would spin against numpy's and scipy's."""
    limited: AbstractContextManager[Any] = _blas().limit(limits=1)
    return limited


@functools.cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(internal_api="openblas")


def _at_most(variable: str, limit: int) -> int:
    asked = os.environ.get(variable, "")
    return min(int(asked), limit) if asked.isdecimal() and int(asked) else limit
