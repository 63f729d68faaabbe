import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridgescore.evaluation import thresholds

RATES = st.sampled_from([0.01, 0.05, 0.1, 0.25, 0.5])


@given(st.lists(st.integers(0, 30), min_size=1, max_size=120), RATES)
def test_a_score_is_above_the_threshold_just_when_its_p_value_is_at_most_the_rate(held, rate):
    held, scores = np.array(held, dtype=float), np.arange(-1, 32, 0.5)
    p_values = [(1 + sum(held >= score)) / (1 + len(held)) for score in scores]
    assert list(thresholds.p_values(held, scores)) == p_values
    assert list(scores > thresholds.threshold(held, rate)) == [p <= rate for p in p_values]
    assert np.isfinite(thresholds.threshold(held, rate)) == (len(held) >= thresholds.fewest(rate))


@pytest.mark.parametrize(("held", "expected"), [(18, 0), (19, 0.05), (30, 1 / 31), (119, 0.05)])
def test_the_false_alarm_rate_holds_however_few_are_held_out(held, expected):
    draws = np.random.default_rng(0).lognormal(size=(2000, held + 50))
    rate = np.mean([row[held:] > thresholds.threshold(row[:held], 0.05) for row in draws])
    assert rate == pytest.approx(expected, abs=0.003)
