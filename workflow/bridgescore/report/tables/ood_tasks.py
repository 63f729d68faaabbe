"""The tables of the harder out-of-distribution tasks."""

from collections import Counter, defaultdict
from itertools import chain
from typing import Any

import numpy as np

from bridgescore.evaluation.bootstrap import estimate
from bridgescore.registry.tables import Table
from bridgescore.report.rows import Content, Row, Settings
from bridgescore.report.tables.ood_experiment import Experiment, experiments
from bridgescore.store.layout import Files, task_of


def tasks(table: Table, files: Files, settings: Settings) -> Content:
    rows, remarks = list[Row](), dict[str, None]()
    for task, experiment in _tasks(files, settings):
        own = chain(experiment.averages("auroc", "fpr95"), experiment.false_alarms())
        rows += [row | {"corpus": task} for row in own]
        remarks[experiment.threshold_warning()] = None
    return Content(rows, " ".join(remarks))


def task_sets(table: Table, files: Files, settings: Settings) -> Content:
    return Content(
        row | {"corpus": task, "task": row["corpus"]}
        for task, experiment in _tasks(files, settings)
        for row in experiment.by_set("auroc")
    )


def choice(table: Table, files: Files, settings: Settings) -> Content:
    """On validation questions, and then the mean over tasks, with the best method first."""
    by_task = _tasks(files, settings)
    draws, counts = defaultdict[str, Any](list), Counter[str]()
    for _, experiment in by_task:
        for method, values, count in experiment.validation_aurocs():
            draws[method].append(values)
            counts[method] += count
    means: list[Row] = [
        {"corpus": "mean", "task": "all", "method": method, "metric": "auroc"}
        | estimate(np.mean(draws[method], axis=0), counts[method])
        for method in draws
    ]
    return Content(
        sorted(means, key=lambda row: -row["value"])
        + [
            row | {"corpus": task}
            for task, experiment in by_task
            for row in experiment.averages("auroc", split="validation")
        ]
    )


def _tasks(files: Files, settings: Settings) -> list[tuple[str, Experiment]]:
    return [
        (task_of(path), experiment)
        for path in files["ood-scores"]
        for experiment in experiments([path], settings)
    ]
