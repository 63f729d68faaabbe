"""The features and lexical novelty, against loops over all pairs and all orders."""

import re
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridgescore.coherence.document import EmbeddedDocument
from bridgescore.coherence.features import statistics
from bridgescore.coherence.features.transitions import COLUMNS, features
from bridgescore.coherence.novelty import lexical_novelty, repeated
from samples import drifting

SEEDS, LENGTHS = st.integers(0, 10**6), st.integers(3, 50)


@pytest.fixture(scope="module")
def learnt():
    sums = statistics.total(
        (1, statistics.sums_of(document)) for document in drifting(np.random.default_rng(0), 60)
    )
    return statistics.solve(sums, sums["means"] / sums["documents"]).single


def group(name, passage, learnt, order):
    return features(passage, learnt, np.array([order]))[0][:, name == COLUMNS].T


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


@given(SEEDS, LENGTHS)
def test_an_order_scores_as_the_text_rewritten_in_that_order(learnt, seed, length):
    random = np.random.default_rng(seed)
    (passage,) = drifting(random, 1, length)
    orders = np.array([random.permutation(length) for _ in range(3)])
    together = zip(features(passage, learnt, orders), lexical_novelty(passage, orders), strict=True)
    for order, (columns, novelty) in zip(orders, together, strict=True):
        alone = passage.take(order), np.arange(length)[None]
        np.testing.assert_allclose(columns, features(alone[0], learnt, alone[1])[0], atol=2e-3)
        assert novelty == lexical_novelty(*alone)[0]


@given(SEEDS, LENGTHS)
def test_likeness_and_direction_are_those_of_the_matrix_of_all_pairs(learnt, seed, length):
    (passage,) = drifting(np.random.default_rng(seed), 1, length)
    points = passage.vectors - passage.vectors.mean(axis=0)
    slow = points @ learnt.slow
    cosines = np.array([[cosine(a, b) for b in slow] for a in slow])
    turns = points @ learnt.before @ learnt.after.T @ points.T

    def lift(matrix, lag):
        return np.diagonal(matrix, lag) - matrix[~np.eye(length, dtype=bool)].mean()

    product, near, skipping, across = group("neighbours", passage, learnt, range(length))
    units = slow / np.linalg.norm(slow, axis=1, keepdims=True)
    sides = [cosine(sum(units[max(t - 3, 0) : t]), sum(units[t : t + 3])) for t in range(1, length)]
    np.testing.assert_allclose(product, lift(slow @ slow.T, 1), atol=1e-3)
    np.testing.assert_allclose(near, lift(cosines, 1), atol=1e-4)
    np.testing.assert_allclose(skipping, [0, *lift(cosines, 2)], atol=1e-4)
    np.testing.assert_allclose(across, sides, atol=1e-4)
    (direction,) = group("direction", passage, learnt, range(length))
    np.testing.assert_allclose(direction, lift(turns, 1), atol=1e-3)


@given(SEEDS, LENGTHS)
def test_words_are_those_of_a_search_through_earlier_sentences(learnt, seed, length):
    (passage,) = drifting(np.random.default_rng(seed), 1, length)
    stems = [set(words.stems.tolist()) for words in passage.words]
    rarity = {stem: learnt.rarity[stem % statistics.STEMS] for hashes in stems for stem in hashes}
    weights = np.array([25 + sum(map(rarity.get, hashes)) for hashes in stems])
    chains = [
        (rarity[stem], max(earlier), t)
        for t in range(length)
        for stem in stems[t]
        if (earlier := [s for s in range(t) if stem in stems[s]])
    ]
    actual = group("words", passage, learnt, range(length))
    for t in range(1, length):
        previous = sum(r for r, start, end in chains if (start, end) == (t - 1, t))
        taken = sum(r for r, _, end in chains if end == t)
        handed = sum(r for r, start, _ in chains if start == t)
        spanning = sum(r for r, start, end in chains if start < t <= end <= start + 5)
        expected = np.sqrt(np.array([previous, taken, handed]) / weights[t])
        np.testing.assert_allclose(actual[[0, 2, 3], t - 1], expected, atol=1e-4)
        assert actual[5, t - 1] == pytest.approx(np.log1p(spanning / weights.mean()), abs=1e-4)


def test_over_all_orders_a_feature_of_order_is_zero_on_average(learnt):
    (passage,) = drifting(np.random.default_rng(1), 1, 5)
    orders = np.array(list(permutations(range(5))))
    means = features(passage, learnt, orders).mean(axis=1)
    of_order = [0, 1, 2, *np.flatnonzero(np.isin(COLUMNS, ["direction", "position"]))]
    assert (means[:, of_order].std(axis=0) > 1e-3).all()
    np.testing.assert_allclose(means[:, of_order].mean(axis=0), 0, atol=1e-4)
    lagged = np.mean(
        [statistics.sums_of(passage.take(order))["lagged"] for order in orders], axis=0
    )
    np.testing.assert_allclose(lagged, 0, atol=1e-6)


WORDS = st.sampled_from(["rain", "The", "lighthouse", "fell,", "über", "雨", "a", "?"])


@given(st.lists(st.lists(WORDS, min_size=1, max_size=6).map(" ".join), min_size=1, max_size=45))
def test_lexical_novelty_counts_the_runs_that_no_recent_sentence_has(sentences):
    words = [re.findall(r"\w+", sentence.lower()) or [""] for sentence in sentences]
    texts = [f" {' '.join(sentence)} ".ljust(12) for sentence in words]
    runs = [{text[at : at + 12] for at in range(len(text) - 11)} for text in texts]
    new = [len(current.difference(*runs[max(t - 32, 0) : t])) for t, current in enumerate(runs)]
    word = np.mean([len(one) + 1 for sentence in words for one in sentence])
    passage = EmbeddedDocument.of(np.ones((len(sentences), 1)), sentences)
    actual = lexical_novelty(passage, np.arange(len(sentences))[None])
    assert actual == pytest.approx([word * sum(new) / sum(map(len, runs))])
    assert repeated(passage) == pytest.approx(1 - np.divide(new, list(map(len, runs))))
