"""Each model's scores under each seed -> the out-of-distribution tables."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

import pandas as pd

from bridgescore.evaluation import thresholds
from bridgescore.evaluation.shift_rows import Experiment
from bridgescore.registry.tables import Table
from bridgescore.report.rows import Content, Row, Settings
from bridgescore.store import artifacts
from bridgescore.store.layout import Files, tuned_of

log = logging.getLogger(__name__)


def _table(
    rows_of: Callable[[Experiment], Iterable[Row]],
) -> Callable[[Table, Files, Settings], Content]:
    """A table's `build`, from the rows of one model."""

    def build(table: Table, files: Files, settings: Settings) -> Content:
        rate, frames, methods = settings["false_alarm_rate"], defaultdict[str, Any](dict), {}
        for path in files["ood-scores"]:
            model, seed = tuned_of(path)
            frames[model][seed] = artifacts.read_frame(path, "ood-scores")
            methods[model] = artifacts.read_record(path, "ood-scores")["methods"]
        rows = [
            row
            for model, seeds in frames.items()
            for row in rows_of(
                Experiment(model, seeds, methods[model], settings["resamples"], rate)
            )
        ]
        return Content(
            rows, _too_few(frames[model][seed], rate) if "{rate" in table.caption else ""
        )

    return build


@_table
def averages(experiment: Experiment) -> Iterable[Row]:
    return experiment.averages("auroc", "fpr95")


@_table
def sets(experiment: Experiment) -> Iterable[Row]:
    return experiment.by_set("auroc", "fpr95")


@_table
def seeds(experiment: Experiment) -> Iterable[Row]:
    return experiment.by_seed("auroc", "fpr95")


@_table
def threshold(experiment: Experiment) -> Iterable[Row]:
    metrics = "balanced_accuracy", "robustness"
    return chain(experiment.averages(*metrics), experiment.by_set(*metrics))


@_table
def alarms(experiment: Experiment) -> Iterable[Row]:
    return chain(experiment.false_alarms(), experiment.averages("flagged"))


answers = _table(Experiment.answers)


@_table
def wordings(experiment: Experiment) -> Iterable[Row]:
    rows = chain(experiment.averages("auroc", "fpr95"), experiment.false_alarms())
    return (row | {"corpus": f"{experiment.inside}/wordings"} for row in rows)


def _too_few(frame: pd.DataFrame, rate: float) -> str:
    held, needed = (frame.split == "validation").sum(), thresholds.fewest(rate)
    if held >= needed:
        return ""
    warning = f"Nothing is flagged: this rate needs {needed} validation questions, not {held}."
    log.warning("%s", warning)
    return warning
