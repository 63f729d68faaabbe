"""SPM over a whole trajectory and in a moving window (the paper's Figure 3)."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from bridgescore.arrays import Array
from bridgescore.bridge.likelihood import spm, window_spm
from bridgescore.report.figures.canvas import BLUE, GREEN, ORANGE, PURPLE, RED, Result, panels

_WINDOW, _SENTENCES = 2, 13


def draw(results: Sequence[Result]) -> Figure:
    result = results[0]
    figure, ((whole, moving),) = panels([result], 2)
    figure.set_figheight(3.8)
    path, heights = result.example(_SENTENCES)
    count = len(path)
    _bridge(whole, heights, np.arange(count), GREEN, "distances from the line between the ends")
    reach = min(_WINDOW, (count - 1) // 2)
    starts = np.unique(np.linspace(0, count - 1 - 2 * reach, 3).astype(int))
    for start, colour in zip(starts, (RED, ORANGE, PURPLE), strict=False):
        times = start + reach * np.arange(3)
        _bridge(moving, heights, times, colour, "sentences {}, {} and {}".format(*times + 1))
    whole.set_title(f"{result.name}, whole: SPM {spm(path, result.covariance):.2f}")
    mean = window_spm(path, result.covariance, reach)
    moving.set_title(
        f"Window {reach}: three of the {count - 2 * reach} places, mean SPM {mean:.2f}"
    )
    for axes in (whole, moving):
        axes.plot(np.arange(1, count + 1), heights, "o-", color=BLUE, linewidth=0.8, markersize=4)
        axes.set(xlabel="sentence", ylabel="main direction")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.18), ncols=3, columnspacing=1)
    return figure


def _bridge(axes: Axes, heights: Array, times: NDArray[np.intp], colour: str, label: str) -> None:
    seen = heights[times]
    line = np.linspace(seen[0], seen[-1], len(times))
    axes.plot(times + 1, line, "--", color=colour, linewidth=1)
    axes.vlines(times + 1, line, seen, color=colour, linewidth=2.5, label=label)
