"""Each model's scores under each seed -> the out-of-distribution tables."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from bridgescore.arrays import Array
from bridgescore.evaluation import shift, thresholds
from bridgescore.evaluation.bootstrap import estimate, weightings
from bridgescore.evaluation.shift import Sample
from bridgescore.evaluation.thresholds import threshold
from bridgescore.registry.tables import Table
from bridgescore.report.rows import Content, Row, Settings
from bridgescore.store import artifacts
from bridgescore.store.layout import Files, task_of, tuned_of

log = logging.getLogger(__name__)

# Each takes the thresholds, the in-distribution test questions and a shifted set.
_METRICS: dict[str, Callable[[Array, Sample, Sample], Array]] = {
    "auroc": lambda _, inside, outside: shift.auroc(inside, outside),
    "fpr95": lambda _, inside, outside: shift.fpr95(inside, outside),
    "balanced_accuracy": shift.balanced_accuracy,
    "robustness": lambda thresholds, *samples: shift.robustness(thresholds[1:], *samples),
    "flagged": lambda thresholds, _, outside: outside.above(thresholds),
}


class Experiment:
    """A figure is the mean over seeds. Its interval comes from resampling each set's groups."""

    def __init__(
        self,
        model: str,
        seeds: Mapping[int, pd.DataFrame],
        methods: Sequence[str],
        resamples: int,
        rate: float,
    ) -> None:
        self._model, self._seeds, self._methods, self._rate = model, seeds, methods, rate
        first = next(iter(seeds.values()))  # every seed has the same questions
        self._shifts = dict(zip(first["set"], first["shift"], strict=True))
        self.inside = next(name for name, kind in self._shifts.items() if kind == "in")
        self._parts = {}
        for (name, split), rows in first.groupby(["set", "split"]):
            groups, distinct = pd.factorize(rows.group)
            weights = weightings(len(distinct), resamples, str(name), str(split))
            self._parts[name, split] = rows.index, weights[:, groups]

    def averages(
        self, *metrics: str, seed: int | None = None, split: str = "test"
    ) -> Iterator[Row]:
        """Over the far sets and over the near ones, each set counting alike."""
        seeds, suffix = (list(self._seeds), "") if seed is None else ([seed], f"_seed_{seed}")
        for method in self._methods:
            for kind in ("far", "near"):
                sets = [name for name, label in self._shifts.items() if label == kind]
                for metric in metrics if sets else ():
                    row = self._row(self.inside, sets, method, metric, seeds, split)
                    yield row | {"metric": metric + suffix}

    def validation_aurocs(self) -> dict[str, tuple[Array, int]]:
        """Each method's mean over the shifted sets in each resample, and their questions."""
        result = {}
        for method in self._methods:
            (samples,) = (
                {name: self._sample(seed, method, name, "validation") for name in self._shifts}
                for seed in self._seeds
            )
            inside = samples.pop(self.inside)
            aurocs = [shift.auroc(inside, sample) for sample in samples.values()]
            count = sum(len(sample.scores) for sample in samples.values())
            result[f"{self._model}/{method}"] = np.mean(aurocs, axis=0), count
        return result

    def by_seed(self, *metrics: str) -> Iterator[Row]:
        return (row for seed in self._seeds for row in self.averages(*metrics, seed=seed))

    def by_set(self, *metrics: str) -> Iterator[Row]:
        for name in self._shifts:
            for method in self._methods if name != self.inside else ():
                yield from (self._row(name, [name], method, m, list(self._seeds)) for m in metrics)

    def false_alarms(self) -> Iterator[Row]:
        for method in self._methods:
            yield self._row(self.inside, [self.inside], method, "flagged", list(self._seeds))

    def answers(self) -> Iterator[Row]:
        for name in self._shifts:
            samples = [self._sample(seed, "correct", name) for seed in self._seeds]
            values = np.mean([sample.share(sample.scores) for sample in samples], axis=0)
            where = {"corpus": self.inside, "task": name, "method": self._model}
            yield where | {"metric": "accuracy"} | estimate(values, len(samples[0].scores))

    def _row(
        self,
        corpus: str,
        sets: list[str],
        method: str,
        metric: str,
        seeds: list[int],
        split: str = "test",
    ) -> Row:
        values = []
        for seed in seeds:
            held = self._sample(seed, method, self.inside, "validation")
            thresholds = threshold(held.scores, self._rate, held.weights)
            inside = self._sample(seed, method, self.inside, split)
            outside = [self._sample(seed, method, name, split) for name in sets]
            values += [_METRICS[metric](thresholds, inside, sample) for sample in outside]
        figure = estimate(np.mean(values, axis=0), sum(len(sample.scores) for sample in outside))
        where = {"corpus": corpus, "task": self._shifts[sets[0]], "metric": metric}
        return where | {"method": f"{self._model}/{method}"} | figure

    def _sample(self, seed: int, column: str, name: str, split: str = "test") -> Sample:
        rows, weights = self._parts[name, split]
        return Sample(self._seeds[seed][column][rows].to_numpy(dtype=np.float64), weights)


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


def tasks(table: Table, files: Files, settings: Settings) -> Content:
    rows, remarks = list[Row](), dict[str, None]()
    for task, experiment, frame in _tasks(files, settings):
        own = chain(experiment.averages("auroc", "fpr95"), experiment.false_alarms())
        rows += [row | {"corpus": task} for row in own]
        remarks[_too_few(frame, settings["false_alarm_rate"])] = None
    return Content(rows, " ".join(remarks))


def task_sets(table: Table, files: Files, settings: Settings) -> Content:
    return Content(
        row | {"corpus": task, "task": row["corpus"]}
        for task, experiment, _ in _tasks(files, settings)
        for row in experiment.by_set("auroc")
    )


def choice(table: Table, files: Files, settings: Settings) -> Content:
    """On validation questions, and then the mean over tasks, with the best method first."""
    experiments = [(task, experiment) for task, experiment, _ in _tasks(files, settings)]
    draws, counts = defaultdict[str, Any](list), Counter[str]()
    for _, experiment in experiments:
        for method, (values, count) in experiment.validation_aurocs().items():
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
            for task, experiment in experiments
            for row in experiment.averages("auroc", split="validation")
        ]
    )


def _tasks(files: Files, settings: Settings) -> Iterator[tuple[str, Experiment, pd.DataFrame]]:
    for path in files["ood-scores"]:
        (model, seed), frame = tuned_of(path), artifacts.read_frame(path, "ood-scores")
        methods = artifacts.read_record(path, "ood-scores")["methods"]
        limits = settings["resamples"], settings["false_alarm_rate"]
        yield task_of(path), Experiment(model, {seed: frame}, methods, *limits), frame


def _too_few(frame: pd.DataFrame, rate: float) -> str:
    held = ((frame.split == "validation") & (frame["shift"] == "in")).sum()
    needed = thresholds.fewest(rate)
    if held >= needed:
        return ""
    warning = f"Nothing is flagged: this rate needs {needed} validation questions, not {held}."
    log.warning("%s", warning)
    return warning
