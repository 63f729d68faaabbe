"""Each model's worst transitions in perturbed copies -> the table of how often they are right."""

from collections import defaultdict

import pandas as pd

from bridgescore.evaluation.bootstrap import estimate, weightings
from bridgescore.registry.tables import Table
from bridgescore.report.rows import Content, Row, Settings
from bridgescore.store import artifacts
from bridgescore.store.layout import Files, place_of


def build(table: Table, files: Files, settings: Settings) -> Content:
    by_model: dict[tuple[str, str], list[pd.DataFrame]] = defaultdict(list)
    for path in files["locations"]:
        by_model[place_of(path)[:2]].append(artifacts.read_frame(path, "locations"))
    rows: dict[tuple[object, ...], Row] = {}
    for (corpus, model), frames in by_model.items():
        shown = {
            "coherence": (f"{model}/coherence", "located"),
            "flagged": (f"{model}/coherence", "flagged"),
            "spm": (f"{model}/spm", "located"),
            "cosine": (f"{model.partition('/')[0]}/cosine", "located"),
            "chance": ("chance", "located"),
        }
        for task, copies in pd.concat(frames).groupby("shuffle", sort=False):
            means = 100 * copies.groupby("document")[list(shown)].mean().astype(float)
            weights = weightings(len(means), settings["resamples"])
            for column, (method, metric) in shown.items():
                values = estimate(weights @ means[column].to_numpy() / len(means), len(means))
                names = {"corpus": corpus, "task": task, "method": method, "metric": metric}
                rows.setdefault(tuple(names.values()), names | values)  # models share baselines
    return Content(rows.values())
