"""From sentences to a score, on a test document (the paper's Figure 1)."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bridgescore.bridge.likelihood import step_shares
from bridgescore.report.figures.canvas import BLUE, GREEN, Result, panels

_SENTENCES = 13


def draw(results: Sequence[Result]) -> Figure:
    result = results[0]
    figure, ((flow, trajectory, steps),) = panels([result], 3)
    figure.set_figheight(3.8)
    path, heights = result.example(_SENTENCES)
    backbone, _, encoder = result.name.partition("/")
    stages = [
        f"{len(path)} sentences",
        f"frozen backbone: {backbone}\none vector a sentence",
        f"trained encoder: {encoder}",
        f"{len(path)} points in {path.shape[1]} dimensions",
    ]
    box = {"boxstyle": "round,pad=0.5", "facecolor": "0.95", "edgecolor": "0.4"}
    levels = np.linspace(0.92, 0.08, len(stages))
    boxes = [
        flow.text(0.5, level, text, ha="center", va="center", bbox=box)
        for text, level in zip(stages, levels, strict=True)
    ]
    arrow = {"arrowstyle": "->", "shrinkA": 7, "shrinkB": 7}
    for upper, lower in pairwise(boxes):
        flow.annotate("", (0.5, 1), (0.5, 0), lower, upper, arrow)
    flow.set_axis_off()
    flow.set_title("1. Encode")
    time = np.arange(1, len(path) + 1)
    trajectory.plot(time, heights, "o-", color=BLUE, markersize=4, label="trajectory")
    trajectory.plot(time[[0, -1]], heights[[0, -1]], "--", color=GREEN, label="the bridge's mean")
    trajectory.set(title="2. Set it against a bridge", xlabel="sentence", ylabel="main direction")
    trajectory.legend()
    shares = step_shares(path, result.covariance)
    steps.bar(time[1:], shares, color=BLUE)
    title = f"3. Add up the steps: SPM {shares.sum():.2f}"
    steps.set(title=title, xlabel="step to sentence", ylabel="share of SPM")
    for axes in (trajectory, steps):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure
