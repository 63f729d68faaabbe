"""Keep numerical libraries within the cores that this process has."""

import functools
import os
import sys
from contextlib import AbstractContextManager
from typing import Any


def available_threads() -> int:
    """This process's cores, or fewer if OMP_NUM_THREADS says so, as it does in a pipeline's job.

    Without it, a worker of a process pool takes one, since its fellows want the others.
    """
    pools = filter(None, map(sys.modules.get, ("multiprocessing", "multiprocess")))
    if "OMP_NUM_THREADS" not in os.environ and any(pool.parent_process() for pool in pools):
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _at_most("OMP_NUM_THREADS", cores or 1)


def limit_threads() -> None:
    """Call before importing them: `--cores` may promise more than there is, and they then crawl."""
    threads = available_threads()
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
