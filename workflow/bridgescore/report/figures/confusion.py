"""Which domain the documents of each are taken for."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

ALL, TAKEN_FOR = "all domains", "as_"  # the corpus of the mean, and the start of a cell's task


def draw(long: pd.DataFrame) -> Figure:
    """Two methods a row: a model's likelihood, and its baseline."""
    methods = long.method.unique()
    figure = Figure(figsize=(10, 0.9 + 3.1 * (len(methods) // 2)), layout="constrained")
    for axes, method in zip(figure.subplots(len(methods) // 2, 2).flat, methods, strict=True):
        rows = long[long.method == method]
        cells = rows[rows.corpus != ALL]
        table = cells.pivot(index="corpus", columns="task", values="value")
        table = table.loc[cells.corpus.unique(), cells.task.unique()]
        axes.imshow(table, cmap="Blues", vmin=0, vmax=100, aspect="auto")
        for (row, column), share in np.ndenumerate(table.to_numpy()):
            colour = "white" if share > 55 else "black"
            axes.text(column, row, f"{share:.0f}", ha="center", va="center", color=colour)
        axes.set_xticks(range(table.shape[1]), table.columns.str.removeprefix(TAKEN_FOR))
        axes.set_yticks(range(len(table)), table.index)
        right = rows[rows.corpus == ALL].value.iloc[0]
        axes.set(title=f"{method}: {right:.1f}% right", xlabel="taken for", ylabel="true domain")
    return figure
