import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from bridgescore.evaluation.agreement import agreement


def rated(seed):
    """Scores, ratings with many ties, and lengths that go with both."""
    random = np.random.default_rng(seed)
    lengths = random.integers(5, 30, 60).astype(float)
    scores = lengths / 10 + random.normal(size=60)
    return scores, (scores + lengths / 10 + random.normal(size=60)).round(), lengths


def expected(*columns):
    matrix = spearmanr(np.column_stack(columns)).statistic
    inverse = np.linalg.inv(matrix)
    return matrix[0, 1], -inverse[0, 1] / np.sqrt(inverse[0, 0] * inverse[1, 1])


GROUPS = np.arange(60) % 5
WEIGHTS = np.array([[1.0, 1, 1, 1, 1], [2, 0, 1, 0, 2]])


@given(st.integers(0, 10**6))
def test_a_weighting_is_scipys_correlation_of_the_groups_repeated(seed):
    columns = rated(seed)
    actual = agreement(*columns, GROUPS, WEIGHTS, within=False)
    for column, weights in zip(actual.T, WEIGHTS.astype(int), strict=True):
        assert column == pytest.approx(expected(*(np.repeat(c, weights[GROUPS]) for c in columns)))


@given(st.integers(0, 10**6))
def test_within_groups_it_is_the_mean_of_their_own(seed):
    columns = rated(seed)
    by_group = np.array([expected(*(c[group == GROUPS] for c in columns)) for group in range(5)])
    actual = agreement(*columns, GROUPS, WEIGHTS, within=True)
    assert actual == pytest.approx((WEIGHTS @ by_group / 5).T)


def test_length_in_disguise_has_no_partial_correlation_and_a_constant_has_none():
    _, ratings, lengths = rated(0)
    plain, partial = agreement(np.log(lengths), ratings, lengths, GROUPS, WEIGHTS, within=False)
    assert plain[0] > 0.5
    assert not partial.any()
    assert not agreement(np.ones(60), ratings, lengths, GROUPS, WEIGHTS, within=False).any()


def test_a_text_without_a_score_takes_the_median():
    scores, *rest = rated(1)
    gaps = np.where(np.arange(60) < 9, np.nan, scores)
    filled = np.nan_to_num(gaps, nan=np.median(scores[9:]))
    actual = agreement(gaps, *rest, GROUPS, WEIGHTS, within=False)
    assert actual[:, 0] == pytest.approx(expected(filled, *rest))
