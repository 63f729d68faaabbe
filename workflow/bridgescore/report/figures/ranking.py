"""Each system's mean coherence, with its interval and its length-controlled mean."""

import textwrap
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from bridgescore.corpus.segmentation import encodable
from bridgescore.report.figures.canvas import BLUE, RED
from bridgescore.scoring.results import SystemScore
from bridgescore.store.files import atomic

_LONGEST = 36  # characters of a label


def draw(ranked: Sequence[SystemScore], path: Path) -> None:
    figure = Figure(figsize=(5.5, 1.4 + 0.26 * len(ranked)), layout="constrained")
    axes, places = figure.subplots(), range(len(ranked))
    means = [row.coherence for row in ranked]
    errors = [[abs(getattr(row, end) - row.coherence) for row in ranked] for end in ("low", "high")]
    bars: Any = axes.errorbar(means, places, xerr=errors, fmt="o", color=BLUE, ms=4, capsize=2)
    (rings,) = axes.plot([row.length_controlled for row in ranked], places, "D", color=RED)
    rings.set(fillstyle="none", markersize=5)
    axes.set_yticks(places, [_label(row.system) for row in ranked])
    axes.set(xlabel="Coherence", ylim=(len(ranked) - 0.5, -0.5))
    axes.grid(axis="y", color="0.92")
    labels = ["mean, with its 95% interval", "controlled for length"]
    figure.legend([bars, rings], labels, loc="outside upper center", ncols=2)
    signature = textwrap.fill(ranked[0].signature.replace("|", "| "), 110).replace("| ", "|")
    figure.supxlabel(signature, fontsize=5.5, color="0.3")
    with atomic(path) as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a letter that the font lacks is drawn as a box
        figure.savefig(scratch, format=path.suffix[1:].lower(), dpi=200)


def _label(name: str) -> str:
    shown = "".join(c if c.isprintable() else " " for c in encodable(name))
    half = _LONGEST // 2
    return shown if len(shown) <= _LONGEST else f"{shown[:half]}…{shown[-half:]}"
