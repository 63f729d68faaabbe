"""Where test documents stand -> the table and figure of calibration."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from bridgescore.coherence.interface import FALSE_ALARM_RATE
from bridgescore.evaluation.bootstrap import estimate, weightings
from bridgescore.evaluation.calibration import BANDS, band, uniformity
from bridgescore.registry.tables import Table
from bridgescore.report.figures import calibration
from bridgescore.report.rows import Content, Settings
from bridgescore.store import artifacts
from bridgescore.store.layout import Files, place_of

POOLED = "fitted corpora"


def build(table: Table, files: Files, settings: Settings) -> Content:
    frame = pd.concat(
        artifacts.read_frame(path, "standings").assign(
            corpus=corpus, model=model, seed=seed, fitted=corpus in settings["fitted"][model]
        )
        for path in files["standings"]
        for corpus, model, seed in [place_of(path)]
    )
    frame["band"] = frame.sentences.map(band)
    pooled = frame[frame.fitted]
    parts = {(POOLED, "all"): pooled} | {(POOLED, b): pooled[pooled.band == b] for b in BANDS}
    parts |= {(name, "all"): frame[frame.corpus == name] for name in frame.corpus.unique()}
    rows = [
        row | {"corpus": corpus, "task": task}
        for (corpus, task), part in parts.items()
        for row in _rows(part, settings["resamples"])
    ]
    title = "Test documents: a calibrated value follows the diagonal"
    figure = calibration.draw(frame[frame.seed == frame.seed.iloc[0]])
    remark = f"Flagged: the share of transitions, at a stated rate of {100 * FALSE_ALARM_RATE:g}."
    return Content(rows, remark, {"calibration": (figure, title)})


def _rows(frame: pd.DataFrame, resamples: int) -> Iterator[dict[str, Any]]:
    for model, scores in frame.groupby("model", sort=False):
        seeds = [part for _, part in scores.groupby("seed")]
        weights, steps = weightings(len(seeds[0]), resamples), seeds[0].sentences.to_numpy() - 1
        for law in ("coherence", "chi_square"):
            by_seed = [
                uniformity(
                    s[f"{law}_score"].to_numpy(), s[f"{law}_flags"].to_numpy(), steps, weights
                )
                for s in seeds
            ]
            for metric in by_seed[0]:
                values = np.mean([one[metric] for one in by_seed], axis=0)
                method = f"{model}/{law.replace('_', '-')}"
                yield {"method": method, "metric": metric} | estimate(values, len(steps))
