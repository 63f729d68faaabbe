"""The distribution of test documents' values, beside the uniform one."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import ndtr

from bridgescore.evaluation.calibration import BANDS
from bridgescore.report.figures.canvas import BLUE, GREEN, ORANGE, PURPLE, RED

_COLOURS = BLUE, RED, GREEN, ORANGE, PURPLE, "#56B4E9", "black"


def draw(standard_scores: pd.DataFrame) -> Figure:
    models = standard_scores.model.unique()
    figure = Figure(figsize=(10, 0.9 + 3.8 * len(models)), layout="constrained")
    for model, row in zip(models, figure.subplots(len(models), 3, squeeze=False), strict=True):
        rows = standard_scores[standard_scores.model == model]
        bands = {f"{name} sentences": rows[rows.fitted & (rows.band == name)] for name in BANDS}
        corpora = {
            name + ("" if part.fitted.all() else ", not fitted on"): part
            for name in rows.corpus.unique()
            for part in [rows[rows.corpus == name]]
        }
        _curves(row[0], bands, "coherence_score", "coherence")
        _curves(row[1], corpora, "coherence_score", "coherence")
        _curves(row[2], bands, "chi_square_score", "p-value of SPM under the chi-square law")
        row[0].set_ylabel(f"{model}: share of documents at or below")
    return figure


def _curves(axes: Axes, parts: dict[str, pd.DataFrame], column: str, label: str) -> None:
    axes.plot([0, 1], [0, 1], color="0.6", linewidth=0.8, linestyle=":")
    for number, (name, part) in enumerate(parts.items()):
        if len(part):
            values = np.concatenate([[0], np.sort(ndtr(part[column])), [1]])
            heights = np.minimum(np.arange(len(values)) / len(part), 1)
            colour, text = _COLOURS[number % len(_COLOURS)], f"{name} ({len(part)})"
            axes.step(values, heights, where="post", color=colour, linewidth=1.1, label=text)
    axes.set(xlabel=label, xlim=(-0.02, 1.02), ylim=(0, 1.02))
    if axes.get_legend_handles_labels()[0]:
        axes.legend(fontsize=6.5, ncols=2, loc="upper center", bbox_to_anchor=(0.5, -0.17))
