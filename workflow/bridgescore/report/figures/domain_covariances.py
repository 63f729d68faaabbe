"""How the domains' covariances differ under one encoder."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from bridgescore.arrays import Array
from bridgescore.report.figures.canvas import heat_maps


def draw(models: Mapping[str, Mapping[str, Array]]) -> Figure:
    """From each model's covariance of each domain."""
    figure = Figure(figsize=(10, 0.9 + 2.5 * len(models)), layout="constrained")
    grid = figure.subplots(len(models), max(map(len, models.values())), squeeze=False)
    for row, (model, matrices) in zip(grid, models.items(), strict=True):
        mean = np.mean(list(matrices.values()), axis=0)
        scale = np.sqrt(np.outer(np.diag(mean), np.diag(mean)))
        differences = {domain: (matrix - mean) / scale for domain, matrix in matrices.items()}
        heat_maps(figure, list(row[: len(matrices)]), differences, "in units of the mean")
        row[0].set_ylabel(model)
        for unused in row[len(matrices) :]:
            unused.set_axis_off()
    return figure
