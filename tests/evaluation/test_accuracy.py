from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridgescore.bridge import linear
from bridgescore.bridge.encoder import Checkpoint
from bridgescore.errors import InputError
from bridgescore.evaluation.accuracy import mixed, paired, summarise
from bridgescore.evaluation.bootstrap import interval, resample
from bridgescore.evaluation.selection import grid, select
from samples import accuracies


@given(st.integers(0, 10**6))
def test_weighted_accuracy_equals_a_count_of_the_resampled_pairs(seed):
    random = np.random.default_rng(seed)
    originals, copies = random.integers(-2, 3, 6).astype(float), random.integers(-2, 3, 25) * 1.0
    owner, weights = random.integers(0, 6, 25), random.integers(1, 4, 6)
    drawn = np.repeat(np.arange(6), weights)

    def counted(pairs):
        credits = [
            np.sign(copy - originals[a]) / 2 + 0.5 for a, b in pairs for copy in copies[owner == b]
        ]
        return pytest.approx(100 * np.mean(credits))

    assert paired(originals, copies, owner).accuracy(weights) == counted((a, a) for a in drawn)
    everyone = [(a, b) for a in drawn for b in drawn]
    assert mixed(originals, copies, owner).accuracy(weights) == counted(everyone)


@pytest.mark.parametrize("task", [paired, mixed])
def test_a_difference_of_rounding_is_a_tie(task):
    assert task(np.array([0.3]), np.array([0.1 + 0.2]), np.array([0])).accuracy(np.ones(1)) == 50


def test_intervals_resample_documents_and_not_pairs():
    # All 20 copies of a document agree, so 2,000 pairs hold the evidence of 100 documents.
    owner = np.repeat(np.arange(100), 20)
    task = paired(np.zeros(100), np.where(owner < 50, 1.0, -1.0), owner)
    assert interval(resample(task.accuracy, 100, 2000)) == pytest.approx((40.2, 59.8), abs=1)


def test_seeds_are_averaged_and_each_score_has_its_direction():
    def frame(second_copy):
        values = [1.0, 2.0, 5.0, second_copy, 0.0]
        shuffles = ["original", "block_1", "original", "block_1", "original"]
        return pd.DataFrame(
            {"document": list("aabbc"), "shuffle": shuffles, "spm": values, "loglik": values}
        )

    def rows(score):
        rows = summarise({0: frame(6.0), 7: frame(4.0)}, score, 50)
        return {(row["task"], row["seed"]): (row["value"], row["n"]) for row in rows}

    assert [rows("spm")["block_1", seed] for seed in (0, 7, None)] == [(100, 2), (50, 2), (75, 2)]
    assert rows("spm")["mixed_1", 0] == (pytest.approx(500 / 6), 3)
    assert rows("loglik")["block_1", None] == (25, 2)


def test_noise_in_place_of_embeddings_scores_near_chance():
    random = np.random.default_rng(0)
    training, tested = (
        [random.normal(size=(n, 64)) for n in random.integers(25, 35, count)] for count in (40, 500)
    )
    (checkpoint,) = linear.fit({"noise": training}, 0, dimension=8, ridge=0.3)
    figures = accuracies(checkpoint.encoder, training, tested)
    assert len(figures) == 11
    assert all(abs(value - 50) < 4 for value in figures.values()), figures
    # The same encoder has learnt its training noise, so a leak would show.
    assert accuracies(checkpoint.encoder, training, training)["block_1"] > 90


def test_lists_span_a_grid():
    assert grid({"a": [1, 2], "b": 3}) == [{"a": 1, "b": 3}, {"a": 2, "b": 3}]


def test_a_candidate_that_diverges_keeps_its_epochs_and_spares_the_others():
    def fit(rate):
        yield Checkpoint(1, 0.0, 50)
        if rate > 1:
            raise InputError("diverged")
        yield Checkpoint(2, 0.0, 60)

    check = SimpleNamespace(accuracies=lambda encoder, covariance: {"block_1": encoder})
    best, rows = select(fit, {"rate": [9, 1]}, [check], lambda encoder: [None])
    assert [(row["settings"], row["epoch"]) for row in rows] == [
        ('{"rate": 9}', 1),
        ('{"rate": 1}', 1),
        ('{"rate": 1}', 2),
    ]
    assert (best.settings, best.checkpoint.epoch) == ({"rate": 1}, 2)
