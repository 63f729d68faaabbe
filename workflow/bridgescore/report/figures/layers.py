"""In-distribution against shifted questions: their trajectories, and their scores."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from bridgescore.arrays import Array
from bridgescore.report.figures.canvas import BLUE, ORANGE, RED

_SHIFTS = {"in": ("in distribution", BLUE), "near": ("near", ORANGE), "far": ("far", RED)}
_SHOWN = [
    *("tv", "dismo", "input-embedding", "perplexity"),
    *("tv-full", "bridge-input", "input-embedding-full", "word-overlap"),
]
_LINEAR = ("perplexity", "word-overlap")  # the others span several powers of ten


def changes(scores: pd.DataFrame) -> Figure:
    curves: dict[str, tuple[str, Callable[[Array], Array]]] = {
        "changes": ("Length of the step in the answer's state", lambda lengths: lengths),
        "distances": ("Change in its distance: the terms of tv", _volatility),
        "distances_full": ("The same with full covariances: tv-full", _volatility),
    }
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    row = figure.subplots(1, len(curves))
    for axes, (column, (title, terms)) in zip(row, curves.items(), strict=True):
        for label, colour, rows in _shifts(scores):
            low, middle, high = np.percentile(
                terms(np.stack(rows[column].tolist())), [25, 50, 75], 0
            )
            layers = np.arange(1, len(middle) + 1)
            axes.plot(layers, middle, ".-", color=colour, label=label)
            axes.fill_between(layers, low, high, color=colour, alpha=0.15, linewidth=0)
        axes.set(title=title, xlabel="layer, from the one before it", yscale="log")
        _plain_ticks(axes.yaxis)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    row[0].set_ylabel("median and quartiles")
    row[0].legend()
    return figure


def distributions(scores: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(10, 5.4), layout="constrained")
    grid = figure.subplots(2, len(_SHOWN) // 2)
    for axes, method in zip(grid.flat, _SHOWN, strict=True):
        if method not in scores:
            axes.set_axis_off()
            continue
        low, high = np.percentile(scores[method], [0, 99])
        logarithmic = method not in _LINEAR and low > 0
        bins = (np.geomspace if logarithmic else np.linspace)(low, max(high, 1.01 * low + 1e-9), 31)
        for label, colour, rows in _shifts(scores):
            share = np.histogram(rows[method].clip(upper=high), bins)[0] / len(rows)
            filled = colour == BLUE
            style = {"color": colour, "fill": filled, "alpha": 0.4 if filled else 1}
            axes.stairs(100 * share, bins, label=label, **style)
        axes.set(title=method, xscale="log" if logarithmic else "linear")
        if logarithmic:
            _plain_ticks(axes.xaxis)
    for axes in grid[:, 0]:
        axes.set_ylabel("% of questions")
    for axes in grid[-1]:
        axes.set_xlabel("score")
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside right upper")
    return figure


def _plain_ticks(axis: Axis) -> None:
    """A logarithmic axis writes its numbers as formulas, which `canvas` has switched off."""
    low, high = axis.get_view_interval()
    steps = (1,) if high > 100 * low else (1, 3) if high > 15 * low else (1, 2, 5)
    axis.set_major_locator(LogLocator(subs=steps, numticks=5 if len(steps) == 1 else None))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(NullFormatter())


def _volatility(distances: Array) -> Array:
    return np.abs(np.diff(distances, axis=1))


def _shifts(scores: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    for shift, look in _SHIFTS.items():
        if len(rows := scores[scores["shift"] == shift]):
            yield *look, rows
