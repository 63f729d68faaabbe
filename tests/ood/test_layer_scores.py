"""Each score against the formulas written out with dense matrices."""

from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridgescore.ood.gaussians import Gaussians
from bridgescore.ood.layer_scores import Fitted
from bridgescore.registry.ood_methods import METHODS, ORDERS
from samples import layer_walks, time_covariance

SEEDS, SAMPLES = st.integers(0, 10**6), st.sampled_from([4, 6, 30])  # on each side of `hidden`


def covariance(rows, shrinkage):
    plain = np.cov(rows, rowvar=False, bias=True)
    return (1 - shrinkage) * plain + shrinkage * np.diag(np.diag(plain))


def dense_distances(training, sample, order, shrinkage):
    distances = []
    for layer in range(len(sample) - order):
        gap, matrix = 0, 0
        for i in range(order + 1):
            layer_states = training[:, layer + i]
            gap += (
                (-1) ** (order + i)
                * comb(order, i)
                * (sample[layer + i] - layer_states.mean(axis=0))
            )
            matrix += comb(order, i) * covariance(layer_states, shrinkage)
        distances.append(gap @ np.linalg.inv(matrix) @ gap)
    return np.array(distances)


@given(SEEDS, SAMPLES)
def test_tv_dismo_and_the_embedding_baselines_follow_their_formulas(seed, count):
    random = np.random.default_rng(seed)
    training, (sample,) = layer_walks(random, count), layer_walks(random, 1)
    diagonal, full = (dense_distances(training, sample, 0, share) for share in (1, 0.2))
    expected = {
        "tv": np.abs(np.diff(diagonal)).mean(),
        "tv-full": np.abs(np.diff(full)).mean(),
        "input-embedding": diagonal[-1],
        "output-embedding-full": full[-1],
        "mahalanobis-input": full.mean() / 6,
    }
    for order in ORDERS:
        smoothed = dense_distances(training, sample, order, 1)
        expected[f"dismo-{order}"] = np.abs(np.diff(smoothed)).mean()
    actual = {name: Fitted.fit(name, training, 0.2).scores(sample[None])[0] for name in expected}
    assert actual == pytest.approx(expected, rel=1e-4)


@given(SEEDS, SAMPLES)
def test_the_authors_take_the_norm_of_the_squares_from_layer_1_to_the_seventh_from_last(
    seed, count
):
    random = np.random.default_rng(seed)
    training, sample = (layer_walks(random, size, layers=13) for size in (count, 1))
    norms = [
        sum(((sample[0, at] - training[:, at].mean(0)) / training[:, at].std(0)) ** 4) ** 0.5
        for at in (1, 2, 3, 4, 5, 6)
    ]
    score = Fitted.fit("tv-authors", training).scores(sample)[0]
    assert score == pytest.approx(np.abs(np.diff(norms)).mean(), rel=1e-4)


@given(SEEDS, SAMPLES)
def test_bridge_is_the_dense_quadratic_form_of_the_standardised_layers(seed, count):
    random = np.random.default_rng(seed)
    training, sample = layer_walks(random, count), layer_walks(random, 1)
    paths = (np.concatenate([training, sample]) - training.mean(axis=0)) / training.std(axis=0)
    gaps = (paths - np.linspace(paths[:, 0], paths[:, -1], 7, axis=1))[:, 1:-1]
    inverse = np.linalg.inv(time_covariance(6))
    plain = np.mean([gap.T @ inverse @ gap for gap in gaps[:-1]], axis=0) / 5
    sigma = 0.8 * plain + 0.2 * np.diag(np.diag(plain))
    expected = np.trace(np.linalg.inv(sigma) @ gaps[-1].T @ inverse @ gaps[-1]) / (5 * 6)
    assert Fitted.fit("bridge", training, 0.2).scores(sample)[0] == pytest.approx(expected)


@given(SEEDS, SAMPLES)
def test_the_default_shrinkage_is_the_noise_of_the_correlations_over_their_size(seed, count):
    states = layer_walks(np.random.default_rng(seed), count, layers=1)
    standard = (states[:, 0] - states[:, 0].mean(axis=0)) / states[:, 0].std(axis=0)
    products = np.array([np.outer(row, row)[~np.eye(6, dtype=bool)] for row in standard])
    share = products.var(axis=0).sum() / count / np.square(products.mean(axis=0)).sum()
    shares = Gaussians.full(states).diagonals[0] / states[:, 0].var(axis=0)
    assert shares == pytest.approx(np.clip(share, 1e-3, 1), rel=1e-4)


@pytest.mark.parametrize("name", METHODS)
def test_five_samples_in_768_dimensions_give_finite_scores_at_any_scale(name):
    random = np.random.default_rng(0)
    training, tested = random.normal(size=(5, 9, 768)), random.normal(size=(9, 9, 768))
    training[:, :, 0] = 2  # a coordinate that never varies
    scores = Fitted.fit(name, training).scores(tested)
    assert np.isfinite(scores).all()
    assert len(set(scores)) == 9
    assert Fitted.fit(name, 1e-4 * training).scores(1e-4 * tested) == pytest.approx(scores)


@pytest.mark.parametrize("name", METHODS)
def test_a_layer_that_never_varies_is_not_moved_by_rounding(name):
    random = np.random.default_rng(0)
    training, tested = layer_walks(random, 40, layers=9), layer_walks(random, 5, layers=9)
    training[:, 0] = tested[:, 0] = 0.3  # as when every answer is one token long
    fitted = Fitted.fit(name, training)
    rounded = tested.astype(np.float32)
    assert fitted.scores(rounded) == pytest.approx(fitted.scores(tested), rel=0.01)


def test_only_full_covariances_see_a_shift_that_keeps_each_coordinates_law():
    random = np.random.default_rng(0)
    training, inside = (layer_walks(random, count, hidden=24) for count in (300, 200))
    outside = random.permuted(inside, axis=0)

    def ahead(name):
        fitted = Fitted.fit(name, training)
        return np.mean(fitted.scores(outside)[:, None] > fitted.scores(inside))

    assert min(ahead("tv-full"), ahead("bridge")) > 0.95
    assert ahead("input-embedding") == pytest.approx(0.5, abs=0.07)
