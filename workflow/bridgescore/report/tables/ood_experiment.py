"""One model's out-of-distribution scores under each seed -> rows of figures with intervals."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bridgescore.arrays import Array
from bridgescore.evaluation import shift
from bridgescore.evaluation.bootstrap import estimate, weightings
from bridgescore.evaluation.shift import Sample
from bridgescore.evaluation.thresholds import fewest, threshold
from bridgescore.report.rows import Row, Settings
from bridgescore.store import artifacts
from bridgescore.store.layout import tuned_of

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

    def validation_aurocs(self) -> Iterator[tuple[str, Array, int]]:
        """Each method's mean over the shifted sets in each resample, and their questions."""
        sets = [name for name in self._shifts if name != self.inside]
        for method in self._methods:
            drawn = self._resampled(sets, method, "auroc", list(self._seeds), "validation")
            yield f"{self._model}/{method}", *drawn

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

    def threshold_warning(self) -> str:
        """Empty, unless there are too few validation questions for the false-alarm rate."""
        held, needed = len(self._parts[self.inside, "validation"][0]), fewest(self._rate)
        if held >= needed:
            return ""
        warning = f"Nothing is flagged: this rate needs {needed} validation questions, not {held}."
        log.warning("%s", warning)
        return warning

    def _row(
        self,
        corpus: str,
        sets: list[str],
        method: str,
        metric: str,
        seeds: list[int],
        split: str = "test",
    ) -> Row:
        figure = estimate(*self._resampled(sets, method, metric, seeds, split))
        where = {"corpus": corpus, "task": self._shifts[sets[0]], "metric": metric}
        return where | {"method": f"{self._model}/{method}"} | figure

    def _resampled(
        self, sets: list[str], method: str, metric: str, seeds: list[int], split: str
    ) -> tuple[Array, int]:
        values = []
        for seed in seeds:
            held = self._sample(seed, method, self.inside, "validation")
            thresholds = threshold(held.scores, self._rate, held.weights)
            inside = self._sample(seed, method, self.inside, split)
            outside = [self._sample(seed, method, name, split) for name in sets]
            values += [_METRICS[metric](thresholds, inside, sample) for sample in outside]
        return np.mean(values, axis=0), sum(len(sample.scores) for sample in outside)

    def _sample(self, seed: int, column: str, name: str, split: str = "test") -> Sample:
        rows, weights = self._parts[name, split]
        return Sample(self._seeds[seed][column][rows].to_numpy(dtype=np.float64), weights)


def experiments(paths: Iterable[Path], settings: Settings) -> Iterator[Experiment]:
    """One for each model among the files of scores."""
    frames, methods = defaultdict[str, Any](dict), {}
    for path in paths:
        model, seed = tuned_of(path)
        frames[model][seed] = artifacts.read_frame(path, "ood-scores")
        methods[model] = artifacts.read_record(path, "ood-scores")["methods"]
    limits = settings["resamples"], settings["false_alarm_rate"]
    return (Experiment(model, seeds, methods[model], *limits) for model, seeds in frames.items())
