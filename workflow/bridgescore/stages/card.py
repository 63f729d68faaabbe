"""Scores and locations of saved models -> the table for a model card."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import pandas as pd

from bridgescore import artifacts
from bridgescore.evaluation import card
from bridgescore.report import markup
from bridgescore.report.tables import COLUMNS

CAPTION = (
    "In %, with a 95% interval from resampling test documents. Block and local: how often a "
    "document outranks its shuffled copies. Insertion: how often the worst transition touches a "
    "sentence put in from another document. Original: the mean coherence of unchanged documents, "
    "the share of them below 0.1, and Spearman's correlation of their coherence and length. "
)


def run(*, scores: list[Path], locations: list[Path], settings: dict[str, Any], out: Path) -> None:
    """The lists run in step with `settings["results"]`: each a corpus, model and seed."""
    scored: dict[tuple[str, str], dict[int, pd.DataFrame]] = defaultdict(dict)
    located: dict[tuple[str, str], list[pd.DataFrame]] = defaultdict(list)
    for (corpus, model, seed), *paths in zip(settings["results"], scores, locations, strict=True):
        scored[corpus, model][seed] = artifacts.read_frame(paths[0], "scores")
        located[corpus, model].append(artifacts.read_frame(paths[1], "locations"))
    rows, resamples = [], settings["resamples"]
    for (corpus, model), frames in scored.items():
        baselines = {"cosine": f"{model.partition('/')[0]}/cosine", "chance": "chance"}
        for row in (
            *card.shuffle_rows(frames, resamples),
            *card.insertion_rows(located[corpus, model], resamples),
            *card.calibration_rows(frames, resamples),
        ):
            method = baselines.get(row["method"], f"{model}/{row['method']}")
            rows.append(row | {"corpus": corpus, "method": method})
    # Models of one backbone share its baselines.
    long = pd.DataFrame(rows, columns=COLUMNS).drop_duplicates(COLUMNS[:4])
    markup.write_all(out / "card", "Saved models by corpus", CAPTION + settings["note"], long)
