"""Draw agreement with people against the cost of a document, from the published tables."""

import sys
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from runs import ROOT

PUBLISHED = ROOT / "results/published"
# Each one's name in its table of ratings, and in the table of speed.
_MEASURED = {
    "length": ("length", "length"),
    "fast": ("fast", "fast/int8"),
    "e5": ("e5", "e5/float32"),
    "perplexity": ("perplexity", "perplexity/float32"),
    "default": ("causal", "default/float32"),
    "Flan-T5-base": ("judge", "judge/bfloat16"),
}
_OURS = "fast", "e5", "default"
# Parameters, and Spearman on Newsroom's coherence: JUDGE-BENCH (Bavaresco et al. 2025).
_ESTIMATED = {
    "Mistral-7B": (7.2e9, 0.278),
    "Llama-3.1-8B": (8.0e9, 0.434),
    "Command R (35B)": (35e9, 0.165),
    "Llama-3.1-70B": (70.6e9, 0.615),
}
_PLACES = {"perplexity": ((0, 3), "center"), "Flan-T5-base": ((-6, -3), "right")}  # of labels
_PLACES |= dict.fromkeys(["Command R (35B)", "Llama-3.1-70B"], ((0, -16), "center"))
_PANELS = {"mean": "Mean of eight rated sets", "newsroom": "Newsroom, which has published judges"}


def main() -> None:
    speed = pd.read_csv(PUBLISHED / "scoring.csv").query("task == 'score'")
    rates: Any = speed.set_index(["method", "metric"]).value
    files = "default/causal-ratings.csv", "fast/fast-ratings.csv", "judge.csv"
    every = pd.concat(pd.read_csv(PUBLISHED / file) for file in files).query("task == 'all'")
    ratings: Any = every.drop_duplicates(["corpus", "method"]).set_index(["corpus", "method"])
    cores, tokens = rates["machine", "threads"], rates["texts", "tokens"]
    figure = Figure(figsize=(11, 4.6), layout="constrained")
    panels = dict(
        zip(_PANELS, figure.subplots(1, 2, sharey=True, width_ratios=(2, 3)), strict=True)
    )
    for corpus, axes in panels.items():
        for label, (rated, timed) in _MEASURED.items():
            value, low, high = ratings.loc[(corpus, rated), ["value", "low", "high"]]
            cost = cores / rates[timed, "documents_per_second"]
            colour = "tab:blue" if label in _OURS else "dimgrey"
            axes.errorbar(cost, value, [[value - low], [high - value]], fmt="o", color=colour)
            _label(axes, label, cost, high if label == "perplexity" else value, colour)
        axes.set(title=_PANELS[corpus], xscale="log", xmargin=0.2)
        axes.set_xlabel(f"core-seconds for a document of {rates['texts', 'words']:.0f} words")
        axes.grid(alpha=0.25)
    limit = rates["default/bfloat16", "limit_gflops"] * 1e9 / cores
    costs = [2 * parameters * tokens / limit for parameters, _ in _ESTIMATED.values()]
    values = [value for _, value in _ESTIMATED.values()]
    about = "estimated cost, published agreement"
    panels["newsroom"].plot(costs, values, "D", color="tab:red", fillstyle="none", label=about)
    for label, cost, value in zip(_ESTIMATED, costs, values, strict=True):
        _label(panels["newsroom"], label, cost, value, "tab:red")
    panels["newsroom"].legend(loc="lower left")
    panels["mean"].set_ylabel("Spearman's correlation with people")
    figure.savefig(sys.stdout.buffer, format="png", dpi=130)


def _label(axes: Any, label: str, cost: float, value: float, colour: str) -> None:
    offset, side = _PLACES.get(label, ((6, 3), "left"))
    axes.annotate(
        label, (cost, value), offset, textcoords="offset points", ha=side, color=colour, size=9
    )


if __name__ == "__main__":
    main()
