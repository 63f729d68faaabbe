from math import log, pi

import numpy as np
import pytest

from bridgescore.baselines import length
from bridgescore.baselines.bbscore import bbscore, fit_variance
from bridgescore.baselines.cosine import cosine

# Four points, so T = 3. The inner two lie 1 and 2 from the line, each with t(T - t)/T = 2/3.
PATH = np.array([[0.0, 0], [1, 1], [2, -2], [3, 0]])


def test_bbscore_variance_is_the_mean_of_the_documents_own():
    by_hand = (1 + 4) / 2 / (2 * 2 / 3)
    assert fit_variance([PATH]) == pytest.approx(by_hand)
    assert fit_variance([PATH, np.zeros((9, 2))]) == pytest.approx(by_hand / 2)


@pytest.mark.parametrize("variance", [3.0, 0.01])
def test_bbscore_by_hand(variance):
    spread = variance * 2 / 3
    expected = abs(sum(-log(2 * pi * spread) - d / (2 * spread) for d in (1, 4))) / 2
    assert bbscore(np.stack([PATH, PATH + 5]), variance) == pytest.approx([expected] * 2)


def test_cosine_follows_each_order():
    vectors = np.array([[2.0, 0], [3, 4], [0, 5]])
    orders = np.array([[0, 1, 2], [1, 0, 2]], dtype=np.int32)
    assert cosine(vectors, orders) == pytest.approx([(0.6 + 0.8) / 2, 0.6 / 2])


def test_cosine_of_a_long_document():
    angles = np.arange(5000) * 0.1
    vectors = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    assert cosine(vectors, np.arange(5000, dtype=np.int32)[None]) == pytest.approx([np.cos(0.1)])


def test_length_counts_sentences():
    assert list(length.score(np.zeros((2, 7), dtype=np.int32))["length"]) == [7, 7]
