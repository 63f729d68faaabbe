from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bridgescore.bridge.covariance import fit_covariance, from_scatter, scatter
from bridgescore.bridge.likelihood import log_likelihood, shuffled_spm, spm, step_shares
from bridgescore.errors import InputError
from samples import bridges, random_covariance, time_covariance

cases = given(st.integers(0, 10**6), st.integers(3, 30), st.integers(1, 6))


def case(seed, points, dimension):
    random = np.random.default_rng(seed)
    return random.normal(size=(points, dimension)) * 3 + 1, random_covariance(random, dimension)


def residual(path):
    count = len(path) - 1
    return np.array([path[t] - path[0] - t / count * (path[-1] - path[0]) for t in range(1, count)])


def dense_scatter(path):
    return residual(path).T @ np.linalg.inv(time_covariance(len(path) - 1)) @ residual(path)


@cases
def test_spm_equals_the_dense_formula(seed, points, dimension):
    path, covariance = case(seed, points, dimension)
    dense = np.trace(np.linalg.inv(covariance) @ dense_scatter(path)) / ((points - 2) * dimension)
    assert spm(path, covariance) == pytest.approx(dense, rel=0, abs=1e-9)


@given(st.integers(0, 10**6), st.integers(3, 6), st.integers(1, 4))
def test_shuffled_spm_is_the_mean_over_every_order(seed, points, dimension):
    path, covariance = case(seed, points, dimension)
    every = spm(np.array(list(permutations(path))), covariance)
    assert shuffled_spm(path, covariance) == pytest.approx(every.mean())


@cases
def test_log_likelihood_equals_the_dense_normal_density(seed, points, dimension):
    path, covariance = case(seed, points, dimension)
    normal = stats.multivariate_normal(cov=np.kron(time_covariance(points - 1), covariance))
    dense = normal.logpdf(residual(path).ravel())
    assert log_likelihood(path, covariance) == pytest.approx(dense, rel=0, abs=1e-9)


@cases
def test_covariance_equals_the_dense_estimate(seed, points, dimension):
    paths = [case(seed + extra, points + 3 * extra, dimension)[0] for extra in range(4)]
    dense = sum(map(dense_scatter, paths)) / sum(len(path) - 2 for path in paths)
    np.testing.assert_allclose(fit_covariance(paths), dense, rtol=0, atol=1e-9)


@cases
def test_spm_ignores_direction_drift_and_coordinates(seed, points, dimension):
    path, covariance = case(seed, points, dimension)
    change = random_covariance(np.random.default_rng(seed + 1), dimension)
    expected = pytest.approx(spm(path, covariance))
    assert spm(path[::-1], covariance) == expected
    assert spm(path + 4 * np.arange(points)[:, None], covariance) == expected
    assert spm(path @ change, change.T @ covariance @ change) == expected


def test_a_batch_scores_as_its_members_do():
    random = np.random.default_rng(0)
    covariance = random_covariance(random, 3)
    batch = bridges(random, covariance, 9, 5)
    for score in (spm, log_likelihood):
        np.testing.assert_allclose(score(batch, covariance), [score(p, covariance) for p in batch])


def test_the_largest_share_is_that_of_the_jump():
    path = bridges(np.random.default_rng(0), np.eye(4), 20, 1)[0]
    path[8:] += 10
    assert step_shares(path, np.eye(4)).argmax() == 7


def test_the_estimate_converges_on_simulated_bridges():
    random = np.random.default_rng(0)
    truth = random_covariance(random, 4)
    paths = [path for count in (2, 5, 20) for path in bridges(random, truth, count, 3000)]
    random.shuffle(paths)

    def error(sample):
        return np.linalg.norm(fit_covariance(sample) - truth) / np.linalg.norm(truth)

    small, large = (np.mean([error(paths[i::parts]) for i in range(6)]) for parts in (600, 6))
    assert 5 < small / large < 20  # a hundred times the data, a tenth of the error
    assert error(paths) < 0.015


@pytest.mark.parametrize(("count", "dimension"), [(2, 1), (6, 3), (40, 8)])
def test_spm_follows_its_chi_squared_law(count, dimension):
    random = np.random.default_rng(count)
    covariance = random_covariance(random, dimension)
    degrees = (count - 1) * dimension
    values = degrees * spm(bridges(random, covariance, count, 4000), covariance)
    assert stats.kstest(values, stats.chi2(degrees).cdf).pvalue > 0.01
    assert stats.kstest(values, stats.chi2(degrees + dimension).cdf).pvalue < 1e-6


def test_shards_merge_exactly():
    paths = list(bridges(np.random.default_rng(0), np.eye(3), 10, 9))
    (first, few), (second, more) = scatter(paths[:2]), scatter(paths[2:])
    np.testing.assert_allclose((first + second) / (few + more), fit_covariance(paths))


def test_shrinkage_blends_towards_the_mean_variance():
    np.testing.assert_allclose(
        from_scatter(np.array([[2, 2], [2, 6]]), 2, shrinkage=0.5), [[1.5, 0.5], [0.5, 2.5]]
    )


def test_five_samples_in_768_dimensions_rank_alike_at_any_scale():
    random = np.random.default_rng(0)
    training, tested = random.normal(size=(5, 768)), random.normal(size=(30, 6, 768))
    scores = [
        spm(tested * scale, fit_covariance([training * scale], shrinkage=1e-6))
        for scale in (1, 1e-4)
    ]
    assert np.isfinite(scores).all()
    assert list(np.argsort(scores[0])) == list(np.argsort(scores[1]))


def test_a_covariance_that_cannot_be_inverted_is_refused():
    with pytest.raises(InputError, match=r"singular.*shrinkage"):
        fit_covariance([np.random.default_rng(0).normal(size=(5, 20))])
    with pytest.raises(InputError, match="flat"):
        fit_covariance([np.ones((5, 2))], shrinkage=0.1)


def test_two_points_are_no_bridge():
    with pytest.raises(ValueError, match="needs 3 points"):
        spm(np.zeros((2, 2)), np.eye(2))
