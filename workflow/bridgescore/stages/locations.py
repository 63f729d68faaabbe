"""Each model's worst transitions in damaged copies -> the table of how often they are right."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import pandas as pd

from bridgescore import artifacts
from bridgescore.evaluation.bootstrap import estimate, weightings
from bridgescore.report import markup
from bridgescore.report.tables import COLUMNS, with_paper

CAPTION = (
    "In %, mean of the seeds, with a 95% interval from resampling test documents. Located: how "
    "often the worst transition of a damaged copy is one that the damage made. Flagged: how often "
    "one of those is flagged. "
)


def run(*, locations: list[Path], settings: dict[str, Any], out: Path) -> None:
    """`locations` runs in step with `settings["results"]`: each a corpus, model and seed."""
    found: dict[tuple[str, str], list[pd.DataFrame]] = defaultdict(list)
    for (corpus, model, _), path in zip(settings["results"], locations, strict=True):
        found[corpus, model].append(artifacts.read_frame(path, "locations"))
    rows = []
    for (corpus, model), frames in found.items():
        shown = {
            "coherence": (f"{model}/coherence", "located"),
            "flagged": (f"{model}/coherence", "flagged"),
            "spm": (f"{model}/spm", "located"),
            "cosine": (f"{model.partition('/')[0]}/cosine", "located"),
            "chance": ("chance", "located"),
        }
        for task, own in pd.concat(frames).groupby("shuffle", sort=False):
            means = 100 * own.groupby("document")[list(shown)].mean().astype(float)
            weights = weightings(len(means), settings["resamples"])
            for column, (method, metric) in shown.items():
                values = estimate(weights @ means[column].to_numpy() / len(means), len(means))
                rows.append(dict(corpus=corpus, task=task, method=method, metric=metric, **values))
    long = with_paper(rows).drop_duplicates(COLUMNS[:4])  # models of one backbone share baselines
    markup.write_all(out / "locations", "Finding the break", CAPTION + settings["note"], long)
