import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from bridgescore.evaluation import shift
from bridgescore.evaluation.bootstrap import weightings
from bridgescore.evaluation.shift import Sample
from bridgescore.evaluation.thresholds import threshold
from bridgescore.report.paper import published
from bridgescore.report.tables.ood_experiment import Experiment


@given(st.integers(0, 10**6))
def test_each_weighted_statistic_is_the_plain_one_of_the_resample(seed):
    random = np.random.default_rng(seed)
    held, inside, outside = (
        Sample(random.integers(1, 25, count) + lift, weightings(count, 3, str(seed)))
        for count, lift in ((30, 0.0), (40, 0.0), (17, 6.0))
    )
    thresholds = threshold(held.scores, 0.1, held.weights)
    for row in range(4):
        reference, low, high = (
            np.repeat(s.scores, s.weights[row].astype(int)) for s in (held, inside, outside)
        )
        accuracies = [50 * (np.mean(low <= t) + np.mean(high > t)) for t in thresholds]
        assert thresholds[row] == np.sort(reference)[27]
        expected = [
            100 * np.mean((high[:, None] > low) + 0.5 * (high[:, None] == low)),
            100 * np.mean(high <= np.sort(low)[37]),
            accuracies[row],
            np.std(accuracies),
        ]
        actual = [
            shift.auroc(inside, outside),
            shift.fpr95(inside, outside),
            shift.balanced_accuracy(thresholds, inside, outside),
            shift.robustness(thresholds, inside, outside),
        ]
        assert [values[row] for values in actual] == pytest.approx(expected, abs=1e-6)


def simulated(seed, count, copies=1):
    """Normal scores, and the same questions `copies` times over, each in one group."""
    random = np.random.default_rng(seed)
    parts = [("a", "in", "validation", 0, 1), ("a", "in", "test", 0, 1)]
    parts += [("b", "near", "test", 1, 3), ("c", "near", "test", 2, 1), ("d", "far", "test", 3, 1)]
    frame = pd.concat(
        pd.DataFrame({"score": random.normal(mean, size=size * count)})
        .assign(set=name, shift=kind, split=split)
        .reset_index(names="group")
        for name, kind, split, mean, size in parts
    )
    return pd.concat([frame] * copies, ignore_index=True)


def test_averages_count_each_set_alike_and_agree_with_the_normal_law():
    experiment = Experiment("m", {k: simulated(k, 2000) for k in (0, 1)}, ["score"], 20, 0.05)
    rows = {(row["task"], row["metric"]): row for row in experiment.averages("auroc", "fpr95")}
    for task, means in (("near", np.array([1, 2])), ("far", np.array([3]))):
        auroc, fpr95 = norm.cdf(means / np.sqrt(2)), norm.cdf(norm.ppf(0.95) - means)
        assert rows[task, "auroc"]["value"] == pytest.approx(100 * auroc.mean(), abs=1)
        assert rows[task, "fpr95"]["value"] == pytest.approx(100 * fpr95.mean(), abs=2.5)
    assert rows["near", "auroc"]["n"] == 8000


def test_the_interval_of_the_false_alarms_holds_the_stated_rate():
    runs = (Experiment("m", {0: simulated(k, 120)}, ["score"], 200, 0.05) for k in range(60))
    rows = [next(run.false_alarms()) for run in runs]
    assert np.mean([row["value"] for row in rows]) == pytest.approx(5, abs=1)
    assert sum(row["low"] <= 5 <= row["high"] for row in rows) >= 54


def test_copies_within_a_group_do_not_narrow_an_interval():
    runs = (Experiment("m", {0: simulated(0, 30, n)}, ["score"], 50, 0.05) for n in (1, 4))
    once, repeated = ([next(run.averages("auroc"))[k] for k in ("low", "high")] for run in runs)
    assert repeated == pytest.approx(once)


def test_the_papers_figure_is_that_of_the_same_family_set_and_method():
    assert published("multiarith", "far", "gpt2-small/dismo", "auroc") == 96.54
    assert published("multiarith", "near", "llama2-7b/tv", "fpr95") == 28.39
    assert published("addsub", "near", "gpt2-xl/tv", "balanced_accuracy") == 74.11
    for corpus, method in (("mine", "gpt2/tv"), ("multiarith", "gpt2/tv-full")):
        assert published(corpus, "far", method, "auroc") is None
