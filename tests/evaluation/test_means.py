import numpy as np
import pytest
from scipy import stats

from bridgescore.evaluation import means


@pytest.mark.parametrize("seed", range(5))
def test_p_values_are_scipys(seed):
    a, b = np.random.default_rng(seed).beta([[1], [2]], 2, (2, 25))
    assert means.p_value(a, b, paired=True) == pytest.approx(stats.ttest_rel(a, b).pvalue)
    welch = stats.ttest_ind(a, b[:9], equal_var=False).pvalue
    assert means.p_value(a, b[:9], paired=False) == pytest.approx(welch)


def test_holm_steps_down():
    adjusted = means.holm(np.array([0.04, 0.01, 0.03, 0.005, 0.9]))
    assert adjusted == pytest.approx([0.09, 0.04, 0.09, 0.025, 0.9])


def test_the_interval_is_that_of_a_plain_studentised_bootstrap():
    random = np.random.default_rng(0)
    values = random.beta(0.4, 3, 30)
    drawn = random.choice(values, (100_000, 30))
    ts = (drawn.mean(axis=1) - values.mean()) / stats.sem(drawn, axis=1)
    expected = values.mean() - stats.sem(values) * np.quantile(ts, [0.975, 0.025])
    assert means.interval(values, 40_000) == pytest.approx(tuple(expected), rel=0.02)


@pytest.mark.parametrize(("a", "b"), [(1, 1), (0.3, 3)])
def test_intervals_cover_at_their_rate(a, b):
    samples = np.random.default_rng(0).beta(a, b, (600, 30))
    low, high = np.transpose([means.interval(sample, 200) for sample in samples])
    assert np.mean((low < a / (a + b)) & (a / (a + b) < high)) == pytest.approx(0.95, abs=0.025)


def test_two_values_get_students_interval_and_equal_ones_a_point():
    values = np.array([0.2, 0.3])
    expected = stats.t.interval(0.95, 1, 0.25, stats.sem(values))
    assert means.interval(values) == pytest.approx(expected)
    assert means.interval(np.zeros(5)) == (0, 0)
