"""The probes' regressions, against plain least squares and Newton's method."""

import numpy as np
import pytest

from bridgescore.coherence.causal import probing
from bridgescore.coherence.causal.examples import Example
from bridgescore.coherence.causal.model import applied


def examples(seed, count=24):
    """In a garbled copy, the first column of `state` tells which sentences are intact."""
    random = np.random.default_rng(seed)
    for number in range(count):
        size, garbled = random.integers(3, 9), number % 3 == 0
        intact = (random.random(size) < 0.3 if garbled else np.ones(size)).astype(float)
        state = random.normal(size=(size, 4)) * [0.3, 1, 5, 0.01]
        state[:, 0] += intact
        features = {"tokens": np.ones(size), "state": state, "gain": random.normal(size=size)}
        yield Example(
            "", number, "garbled" if garbled else "original", features | {"intact": intact}
        )


@pytest.mark.parametrize("seed", range(3))
def test_each_probe_is_a_ridge_on_standardised_features_without_its_fold(seed):
    drawn = list(examples(seed))
    folds = [example.passage % probing.FOLDS for example in drawn]
    probes = probing._ridges(drawn, folds, probing._FLUENCY, ("state", "gain"))
    inputs = np.vstack([np.column_stack([e.features["state"], e.features["gain"]]) for e in drawn])
    inputs = (inputs - inputs.mean(axis=0)) / inputs.std(axis=0)
    targets = np.concatenate([example.features["intact"] for example in drawn])
    owners = np.repeat(folds, [len(example.features["intact"]) for example in drawn])
    assert len(probes) == probing.FOLDS + 1
    for fold, probe in enumerate(probes):
        rows = [inputs[owners != fold], np.eye(5) * (probing._FLUENCY.ridge * len(inputs)) ** 0.5]
        wanted = [(targets - targets.mean())[owners != fold], np.zeros(5)]
        weights = np.linalg.lstsq(np.vstack(rows), np.concatenate(wanted))[0]
        got = np.concatenate([applied(probe, example.features) for example in drawn])
        assert got == pytest.approx(inputs @ weights + targets.mean(), abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_the_stacking_weights_are_those_of_a_logistic_regression(seed):
    random = np.random.default_rng(seed)
    inputs = random.normal(size=(200, 3))
    positive = inputs @ [2, -1, 0] + random.logistic(size=200) > 1
    rows, weights = np.column_stack([inputs, np.ones(200)]), np.zeros(4)
    penalty = np.diag([1, 1, 1, 0]) * probing._STACKING_RIDGE * 200
    for _ in range(20):
        chance = 1 / (1 + np.exp(-rows @ weights))
        curvature = rows.T * (chance * (1 - chance)) @ rows + penalty
        weights += np.linalg.solve(curvature, rows.T @ (positive - chance) - penalty @ weights)
    assert probing._logistic(inputs, positive) == pytest.approx(weights[:3], abs=1e-4)


def test_a_sentence_follows_only_the_one_that_stood_before_it():
    example = Example("", 0, "insertions", {"origin": np.array([2, 3, -1, 0, 1, -1, -1, 4])})
    assert list(probing._follows(example)[1:]) == [1, 0, 0, 1, 0, 0, 0]
