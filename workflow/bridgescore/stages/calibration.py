"""Where test documents stand -> the table and figure of calibration."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bridgescore import artifacts
from bridgescore.coherence.interface import FALSE_ALARM_RATE
from bridgescore.evaluation.bootstrap import estimate, weightings
from bridgescore.evaluation.calibration import BANDS, band, uniformity
from bridgescore.report import markup
from bridgescore.report.figures import calibration, canvas
from bridgescore.report.tables import with_paper

POOLED = "fitted corpora"
CAPTION = (
    "Unchanged test documents, by their number of sentences: coherence, and the p-value of SPM "
    "under the paper's chi-square law. In %, mean of the seeds, with a 95% interval from "
    "resampling documents. Were the values uniform, their mean would be 50, and 10 would lie below "
    "0.1; their distance from uniform (Kolmogorov and Smirnov's) would be under 136 over the root "
    "of n; and their spread as standard scores would be 100. Flagged: the share of transitions, "
    f"at a stated rate of {100 * FALSE_ALARM_RATE:g}. "
)


def run(*, standings: list[Path], settings: dict[str, Any], out: Path) -> None:
    """`standings` runs in step with `settings["results"]`: each a corpus, model and seed."""
    frame = pd.concat(
        artifacts.read_frame(path, "standings").assign(
            corpus=corpus, model=model, seed=seed, fitted=corpus in settings["fitted"][model]
        )
        for (corpus, model, seed), path in zip(settings["results"], standings, strict=True)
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
    caption = CAPTION + settings["note"]
    long = with_paper(rows)
    markup.write_all(out / "tables/calibration", "Calibration", caption, long, by_task=True)
    title = "Test documents: a calibrated value follows the diagonal"
    figure = calibration.draw(frame[frame.seed == frame.seed.iloc[0]])
    canvas.save(figure, out / "figures/calibration", title, settings["note"])


def _rows(frame: pd.DataFrame, resamples: int) -> Iterator[dict[str, Any]]:
    for model, own in frame.groupby("model", sort=False):
        seeds = [part for _, part in own.groupby("seed")]
        weights, steps = weightings(len(seeds[0]), resamples), seeds[0].sentences.to_numpy() - 1
        for law in ("coherence", "chi_square"):
            found = [
                uniformity(
                    s[f"{law}_score"].to_numpy(), s[f"{law}_flags"].to_numpy(), steps, weights
                )
                for s in seeds
            ]
            for metric in found[0]:
                values = np.mean([one[metric] for one in found], axis=0)
                method = f"{model}/{law.replace('_', '-')}"
                yield {"method": method, "metric": metric} | estimate(values, len(steps))
