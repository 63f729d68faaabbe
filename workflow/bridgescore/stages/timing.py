"""Simulated trajectories of rising length -> SPM's time beside that of the dense formula."""

import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from bridgescore.bridge.dense import dense_spm, time_precision
from bridgescore.bridge.likelihood import spm
from bridgescore.report import markup
from bridgescore.report.figures.canvas import save
from bridgescore.report.figures.timing import draw
from bridgescore.report.rows import COLUMNS
from bridgescore.store.files import write_text
from bridgescore.store.seeding import generator

_LENGTHS = (10, 20, 50, 100, 200, 500, 1000, 2000)
_DIMENSION, _REPEATS = 32, 7


def timing(*, out: Path) -> None:
    random, covariance, rows = generator("timing"), np.eye(_DIMENSION), []
    for length in _LENGTHS:
        path = random.normal(size=(length, _DIMENSION)).cumsum(axis=0)
        dense = partial(dense_spm, precision=time_precision(length))
        for method, score in (("spm", spm), ("dense", dense)):
            _, *seconds = timeit.repeat(
                partial(score, path, covariance), number=1, repeat=1 + _REPEATS
            )
            low, value, high = 1e6 * np.percentile(seconds, [0, 50, 100])
            task = f"sentences_{length}"
            rows.append(
                ("simulated", task, method, "microseconds", value, low, high, _REPEATS, None)
            )
    long = pd.DataFrame(rows, columns=COLUMNS)
    write_text(out / "tables/timing.csv", markup.csv(long))
    note = (
        f"Simulated trajectories in {_DIMENSION} dimensions. Neither embedding nor the dense "
        "formula's inverse is timed. "
        f"The median and range of {_REPEATS} runs, side by side on one thread."
    )
    save(draw(long), out / "figures/timing", "Time to score one document", note)
