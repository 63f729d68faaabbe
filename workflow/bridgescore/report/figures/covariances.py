"""Each encoder's covariance, and how that of test documents differs (the paper's Figure 2)."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bridgescore.bridge.covariance import scatter
from bridgescore.report.figures.canvas import BLUE, Result, heat_maps, panels


def draw(results: Sequence[Result]) -> Figure:
    figure, rows = panels(results, 4)
    for result, (fitted, *differences, spectrum) in zip(results, rows, strict=True):
        unit = np.diag(result.covariance).mean()
        heat_maps(figure, [fitted], {f"{result.name}: covariance": result.covariance / unit}, "")
        # Row 0 of a document's orders is the original, and row 1 a copy in the finest blocks.
        for row, label in enumerate(("test originals less it", "shuffled copies less it")):
            paths = (
                result.paths[name][orders[row % len(orders)]]
                for name, orders in result.orders.items()
            )
            total, degrees = scatter(paths)
            difference = (total / degrees - result.covariance) / unit
            heat_maps(figure, [differences[row]], {label: difference}, "")
        shares = np.linalg.eigvalsh(result.covariance)[::-1] / np.trace(result.covariance)
        spectrum.bar(np.arange(1, len(shares) + 1), 100 * shares, color=BLUE)
        spectrum.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        effective = f"effective rank {1 / np.square(shares).sum():.1f}"
        spectrum.set(title=effective, xlabel="eigenvalue", ylabel="% of the variance")
    return figure
