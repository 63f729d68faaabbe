"""Keep numerical libraries within the cores that this process has. Call before importing them."""

import os


def limit_threads() -> None:
    """A scheduler or `--cores` may promise more than there is, and spinning threads then crawl."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    asked = os.environ.get("OMP_NUM_THREADS", "")
    threads = min(int(asked), cores or 1) if asked.isdigit() else cores or 1
    for library in ("OMP", "MKL", "OPENBLAS", "RAYON"):
        os.environ[f"{library}_NUM_THREADS"] = str(threads)
