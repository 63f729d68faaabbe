"""The classifier, the Entity Grid and Unified Coherence."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from bridgescore.baselines import classifier, entity_grid, unified
from bridgescore.baselines.bbscore import bbscore, window_bbscore
from bridgescore.bridge import authors
from bridgescore.bridge.covariance import fit_covariance
from bridgescore.bridge.dense import dense_spm, time_precision
from bridgescore.bridge.likelihood import spm, window_spm
from bridgescore.evaluation import ranking
from bridgescore.evaluation.selection import HeldOut
from samples import bridges, hidden_walks, random_covariance, time_covariance

SEEDS = st.integers(0, 2**32)


@given(SEEDS, st.integers(3, 25), st.integers(1, 12))
def test_a_windows_spm_is_that_of_the_dense_bridge_at_its_middle(seed, length, window):
    random = np.random.default_rng(seed)
    path, covariance = random.normal(size=(length, 3)), random_covariance(random, 3)
    reach = min(window, (length - 1) // 2)
    variance = time_covariance(2 * reach)[reach - 1, reach - 1]
    gaps = [b - (a + c) / 2 for a, b, c in zip(path, path[reach:], path[2 * reach :], strict=False)]
    expected = np.mean([gap @ np.linalg.inv(variance * covariance) @ gap / 3 for gap in gaps])
    assert window_spm(path, covariance, window) == pytest.approx(expected)
    assert window_bbscore(path[:3], 0.7, window) == pytest.approx(bbscore(path[:3], 0.7))
    dense = dense_spm(path, covariance, time_precision(length))
    assert dense == pytest.approx(spm(path, covariance))


def test_a_windows_spm_is_near_one_on_a_bridge():
    random = np.random.default_rng(0)
    covariance = random_covariance(random, 4)
    paths = bridges(random, covariance, 300, 100)
    means = [window_spm(paths, covariance, window).mean() for window in (1, 2, 5, 10)]
    assert means == pytest.approx([1] * 4, abs=0.04)


@given(SEEDS, st.integers(3, 9), st.integers(0, 6), st.integers(1, 4), st.integers(1, 3))
def test_transitions_are_those_counted_one_by_one(seed, length, entities, history, salience):
    random = np.random.default_rng(seed)
    grid = random.choice(4, (length, entities), p=[0.7, 0.1, 0.1, 0.1]).astype(np.int16)
    orders = np.array([random.permutation(length) for _ in range(3)])
    actual = entity_grid.transitions(grid, orders, history, salience)
    for order, shares in zip(orders, actual, strict=True):
        expected = []
        for salient in (True, False):
            columns = [c for c in grid[order].T if (np.count_nonzero(c) >= salience) == salient]
            starts = range(length - history)
            runs = Counter(tuple(c[at : at + history + 1]) for c in columns for at in starts)
            kinds = product(range(4), repeat=history + 1)
            expected += [runs[run] / max(runs.total(), 1) for run in kinds]
        assert shares == pytest.approx(expected)


def test_a_grid_has_a_column_for_each_entity():
    grid = entity_grid.document([{"mill": "S", "may": "X"}, {}, {"man": "O", "mill": "X"}])
    assert grid.tolist() == [[3, 1, 0], [0, 0, 0], [1, 0, 2]]


def test_unified_scores_a_copy_as_it_would_the_rearranged_document():
    torch.manual_seed(0)
    model, random = unified.Unified(6, 16, 0.0), np.random.default_rng(0)
    document, order = random.normal(size=(9, 6)), random.permutation(9)
    together = model(document, np.array([np.arange(9), order]))
    assert torch.allclose(together[1], model(document[order], np.arange(9)[None])[0], atol=1e-5)


def test_unifieds_margin_spares_the_windows_that_a_copy_left_intact():
    orders = np.array([[0, 1, 2, 3, 4, 5], [1, 0, 2, 3, 4, 5]])
    assert unified.window_loss(torch.zeros(2, 4), orders) == 5 * 2 / 4
    assert unified.window_loss(torch.tensor([[5.0, 5, 0, 0], [0, 0, 0, 0]]), orders) == 0


def chains(random, count):
    """Grids in which a sentence's object is the next one's subject."""
    grids = (3 * np.eye(n, n + 1) + 2 * np.eye(n, n + 1, 1) for n in random.integers(12, 20, count))
    return [grid.astype(np.int16) for grid in grids]


def walks(random, count):
    return [random.normal(size=(n, 6)).cumsum(axis=0) for n in random.integers(12, 20, count)]


def paths(random, count):
    return [classifier.Document(walk, np.eye(6), 1.0) for walk in walks(random, count)]


PERCEPTRON = {"windows": [[1, 2]], "layers": [[16]], "learning_rate": 0.03, "epochs": 3}


@pytest.mark.parametrize(
    ("method", "documents", "settings"),
    [
        (entity_grid, chains, {"history": [1, 2], "salience": 2, "ridge": 0.01}),
        (unified, walks, {"width": 16, "dropout": 0.0, "learning_rate": 0.01, "epochs": 4}),
        (classifier, paths, {"score": "spm"} | PERCEPTRON),
        (classifier, paths, {"score": "bbscore"} | PERCEPTRON),
    ],
)
def test_a_trained_method_ranks_new_originals_above_their_copies(method, documents, settings):
    random = np.random.default_rng(0)
    splits, tested = (documents(random, 30), documents(random, 8)), documents(random, 20)
    ranker = ranking.train(method, "block", splits, settings, 0)
    score = method.scorer(ranker.weights, ranker.settings)
    tasks = HeldOut(tested, ["block_1"], "test").shuffle_tasks(
        tested, lambda *arguments: -score(*arguments)
    )
    assert tasks["block_1"].accuracy(np.ones(20)) > 90


def test_documents_that_are_too_short_for_a_kind_of_shuffle_train_no_ranker():
    short = [grid[:5] for grid in chains(np.random.default_rng(0), 3)]
    assert ranking.train(entity_grid, "local", (short, short), {}, 0) is None


def test_the_authors_encoder_finds_the_one_direction_in_which_a_machine_moves_more():
    random = np.random.default_rng(0)

    def answers(count):
        human, machine = hidden_walks(random, count), hidden_walks(random, count)
        machine = [
            0.8 * answer + 6 * np.eye(24)[5] * random.normal(size=(len(answer), 1))
            for answer in machine
        ]
        return {"human": human, "machine": machine}

    training, tested = answers(40), answers(40)
    (fitted,) = authors.fit(training, 0, dimension=1, ridge=0.1)
    covariance = fit_covariance(map(fitted.encoder, training["human"]))
    human, machine = (
        [spm(fitted.encoder(a), covariance) for a in side] for side in tested.values()
    )
    assert max(human) < min(machine)
