"""What the figures are drawn from, and their shared look."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bridgescore.arrays import Array, Orders
from bridgescore.evaluation.shuffles import ORIGINAL, kind_and_size
from bridgescore.store.files import atomic

# From the Okabe-Ito palette, which colour-blind readers can tell apart.
BLUE, RED, GREEN, ORANGE, PURPLE = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7"

SCORES = {"spm": "SPM", "bbscore": "BBScore"}  # those that get a column, with their labels

mpl.rcParams.update(
    {
        "font.size": 9,
        "axes.titlesize": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.fontsize": 8,
        "legend.frameon": False,
        "text.parse_math": False,  # a dollar sign in a user's note is a dollar sign
        "pdf.fonttype": 42,
    }
)


@dataclass(frozen=True)
class Result:
    """One model on the test documents of one corpus."""

    name: str
    scores: pd.DataFrame
    paths: Mapping[str, Array]
    orders: Mapping[str, Orders]  # each document's rows are those that it has in `scores`
    covariance: Array
    curves: pd.DataFrame  # with a column `chosen`

    def shuffles(self) -> list[str]:
        """Those that have copies, from the finest blocks on."""
        names = set(self.scores["shuffle"]) - {ORIGINAL}
        return sorted(names, key=kind_and_size)

    def rows(self, shuffle: str) -> pd.DataFrame:
        return self.scores[self.scores["shuffle"] == shuffle]

    def example(self, sentences: int) -> tuple[Array, Array]:
        """The start of the test document of median length, and that along its main direction."""
        names = sorted(self.orders, key=lambda name: len(self.paths[name]))
        path = self.paths[names[len(names) // 2]][:sentences]
        return path, path @ main_direction(path)


def main_direction(path: Array) -> Array:
    """That in which a trajectory varies most."""
    direction: Array = np.linalg.svd(path - path.mean(axis=0), full_matrices=False).Vh[0]
    return direction


def heat_maps(
    figure: Figure, row: Sequence[Axes], matrices: Mapping[str, Array], unit: str
) -> None:
    """By their titles, on one scale of colours."""
    reach = max(np.abs(matrix).max() for matrix in matrices.values()) or 1.0
    for axes, (title, matrix) in zip(row, matrices.items(), strict=True):
        edges = 0.5, len(matrix) + 0.5
        image = axes.imshow(
            matrix, "RdBu_r", vmin=-reach, vmax=reach, extent=(*edges, *edges[::-1])
        )
        axes.set_title(title)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(4, integer=True))
    figure.colorbar(image, ax=list(row), label=unit, shrink=0.7)


def panels(results: Sequence[Result], columns: int) -> tuple[Figure, list[Sequence[Axes]]]:
    figure = Figure(figsize=(10, 0.7 + 2.4 * len(results)), layout="constrained")
    return figure, list(figure.subplots(len(results), columns, squeeze=False))


def save(figure: Figure, stem: Path, title: str, note: str) -> None:
    figure.suptitle(title, fontsize=11)
    if note:
        figure.supxlabel(textwrap.fill(note, 170), fontsize=7.5, color="0.3")
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # the layout is the slow part, and serves both files
    for kind, metadata in (("png", None), ("pdf", {"CreationDate": None})):
        with atomic(stem.with_name(f"{stem.name}.{kind}")) as scratch:
            figure.savefig(scratch, format=kind, dpi=130, metadata=metadata)
