"""One model's scores under each seed -> the rows of the out-of-distribution tables."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bridgescore.arrays import Array
from bridgescore.evaluation import shift
from bridgescore.evaluation.bootstrap import estimate, weightings
from bridgescore.evaluation.shift import Sample
from bridgescore.evaluation.thresholds import threshold

Row = dict[str, Any]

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

    def averages(self, *metrics: str, seed: int | None = None) -> Iterator[Row]:
        """Over the far sets and over the near ones, each set counting alike."""
        seeds, suffix = (list(self._seeds), "") if seed is None else ([seed], f"_seed_{seed}")
        for method in self._methods:
            for kind in ("far", "near"):
                sets = [name for name, label in self._shifts.items() if label == kind]
                for metric in metrics if sets else ():
                    row = self._row(self.inside, sets, method, metric, seeds)
                    yield row | {"metric": metric + suffix}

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

    def _row(self, corpus: str, sets: list[str], method: str, metric: str, seeds: list[int]) -> Row:
        values = []
        for seed in seeds:
            held = self._sample(seed, method, self.inside, "validation")
            thresholds = threshold(held.scores, self._rate, held.weights)
            inside = self._sample(seed, method, self.inside)
            outside = [self._sample(seed, method, name) for name in sets]
            values += [_METRICS[metric](thresholds, inside, sample) for sample in outside]
        figure = estimate(np.mean(values, axis=0), sum(len(sample.scores) for sample in outside))
        where = {"corpus": corpus, "task": self._shifts[sets[0]], "metric": metric}
        return where | {"method": f"{self._model}/{method}"} | figure

    def _sample(self, seed: int, column: str, name: str, split: str = "test") -> Sample:
        rows, weights = self._parts[name, split]
        return Sample(self._seeds[seed][column][rows].to_numpy(dtype=np.float64), weights)
