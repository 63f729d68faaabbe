"""The tables of the second paper's experiment."""

from collections.abc import Callable, Iterable
from itertools import chain

from bridgescore.registry.tables import Table
from bridgescore.report.rows import Content, Row, Settings
from bridgescore.report.tables.ood_experiment import Experiment, experiments
from bridgescore.store.layout import Files


def _table(
    rows_of: Callable[[Experiment], Iterable[Row]],
) -> Callable[[Table, Files, Settings], Content]:
    """A table's `build`, from the rows of one model."""

    def build(table: Table, files: Files, settings: Settings) -> Content:
        models = list(experiments(files["ood-scores"], settings))
        rows = [row for experiment in models for row in rows_of(experiment)]
        return Content(rows, models[-1].threshold_warning() if "{rate" in table.caption else "")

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
def at_threshold(experiment: Experiment) -> Iterable[Row]:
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
