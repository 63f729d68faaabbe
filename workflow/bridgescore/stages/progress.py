"""The progress bar of a slow job."""

import sys
from typing import Any

from tqdm import tqdm


def progress(total: int, what: str, unit: str) -> "tqdm[Any]":
    # In a file, such as a cluster's log, each redraw is another line.
    pause = 0.2 if sys.stderr.isatty() else 30
    return tqdm(
        total=total, desc=what, unit=unit, mininterval=pause, maxinterval=pause, disable=not total
    )
