"""The progress bar of a slow job, and the counter of a command."""

import sys
from typing import Any

from tqdm import tqdm


def progress(total: int, what: str, unit: str) -> "tqdm[Any]":
    # In a file, such as a cluster's log, each redraw is another line.
    pause = 0.2 if sys.stderr.isatty() else 30
    return tqdm(
        total=total, desc=what, unit=unit, mininterval=pause, maxinterval=pause, disable=not total
    )


def counter(unit: str, *, shown: bool) -> "tqdm[Any]":
    # With no size given, tqdm shows nothing on a terminal that does not know its own.
    return tqdm(unit=f" {unit}", disable=not shown, leave=False, ncols=79, nrows=24)
