"""Keep numerical libraries within the cores that this process has. Call before importing them."""

import os


def limit_threads() -> None:
    """A scheduler or `--cores` may promise more than there is, and spinning threads then crawl."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    threads = _at_most("OMP_NUM_THREADS", cores or 1)
    for library in ("OMP", "MKL", "OPENBLAS", "RAYON"):
        os.environ[f"{library}_NUM_THREADS"] = str(_at_most(f"{library}_NUM_THREADS", threads))


def _at_most(variable: str, limit: int) -> int:
    asked = os.environ.get(variable, "")
    return min(int(asked), limit) if asked.isdecimal() and int(asked) else limit
