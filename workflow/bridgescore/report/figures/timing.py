"""Time against length (the paper's Figure 6)."""

import pandas as pd
from matplotlib.figure import Figure

from bridgescore.report.figures.canvas import BLUE, RED

_LINES = {"dense": ("the paper's dense formula", RED), "spm": ("sum over steps, as here", BLUE)}


def draw(long: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    times, ratios = figure.subplots(1, 2)
    long = long.assign(length=long.task.str.removeprefix("sentences_").astype(int))
    for method, (label, colour) in _LINES.items():
        rows = long[long.method == method]
        times.plot(rows.length, rows.value / 1000, "o-", color=colour, label=label, markersize=4)
        times.fill_between(rows.length, rows.low / 1000, rows.high / 1000, color=colour, alpha=0.2)
    medians = long.pivot(index="length", columns="method", values="value")
    ratios.plot(medians["dense"] / medians["spm"], "o-", color="0.2", markersize=4)
    for axes, label in ((times, "milliseconds"), (ratios, "dense time over ours")):
        axes.set(xscale="log", yscale="log", xlabel="sentences", ylabel=label)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter("")
    times.legend()
    return figure
