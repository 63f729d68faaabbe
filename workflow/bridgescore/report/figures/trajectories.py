"""Trajectories within the envelope of the fitted bridge (the paper's Figure 5)."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bridgescore.arrays import Array
from bridgescore.bridge.likelihood import deviations
from bridgescore.report.figures.canvas import BLUE, GREEN, RED, Result, main_direction, panels

_TIMES = np.linspace(0, 1, 41)
_Z = 1.96


def draw(results: Sequence[Result]) -> Figure:
    figure, rows = panels(results, 3)
    for result, (spread, example, dimensions) in zip(results, rows, strict=True):
        # Row 0 of a document's orders is the original, and row 1 a copy in the finest blocks.
        names = sorted(result.orders, key=lambda name: len(result.paths[name]))
        pairs = [
            result.paths[name][result.orders[name][[0, 1 % len(result.orders[name])]]]
            for name in names
        ]
        _spread(spread, pairs, result.covariance)
        median = pairs[len(pairs) // 2]
        _example(example, median, result.covariance)
        dimensions.plot(np.arange(1, median.shape[1] + 1), median[0], linewidth=0.8)
        spread.set(title=f"{result.name}: all documents", xlabel="share of the document")
        example.set(title="The document of median length", xlabel="sentence")
        dimensions.set(title=f"Its {median.shape[2]} dimensions", xlabel="sentence")
    figure.legend(*rows[0][1].get_legend_handles_labels(), loc="outside upper right", ncols=3)
    return figure


def _spread(axes: Axes, pairs: Sequence[Array], covariance: Array) -> None:
    """The central 95% of all coordinates, in units that give every bridge one envelope."""
    envelope = _Z * np.sqrt(_TIMES * (1 - _TIMES))
    axes.fill_between(_TIMES, -envelope, envelope, color=GREEN, alpha=0.2, linewidth=0)
    sampled = []
    for pair in pairs:
        count = pair.shape[1] - 1
        unit = deviations(pair) / np.sqrt(count * np.diag(covariance))
        sampled.append(unit[:, np.rint(_TIMES * count).astype(int)])
    bands = np.percentile(np.concatenate(sampled, axis=-1), [2.5, 97.5], axis=-1)
    for side, colour in enumerate((BLUE, RED)):
        axes.plot(_TIMES, bands[:, side].T, color=colour)
    axes.set_ylabel("scaled distance from the line")


def _example(axes: Axes, pair: Array, covariance: Array) -> None:
    """Along the direction in which the document varies most."""
    direction = main_direction(pair[0])
    original, shuffled = pair @ direction
    count = len(original) - 1
    time = np.arange(count + 1)
    line = np.linspace(original[0], original[-1], count + 1)
    half = _Z * np.sqrt(direction @ covariance @ direction * time * (count - time) / count)
    axes.plot(time + 1, original, color=BLUE, label="original", zorder=3)
    axes.plot(time + 1, shuffled, color=RED, linewidth=0.8, label="shuffled")
    axes.fill_between(
        time + 1,
        line - half,
        line + half,
        color=GREEN,
        alpha=0.2,
        linewidth=0,
        label="95% of the bridge",
    )
    axes.set_ylabel("main direction")
