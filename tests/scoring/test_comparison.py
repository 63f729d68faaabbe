import numpy as np
import pytest
from scipy import stats

from bridgescore import InputError, Score
from bridgescore.scoring.comparison import compare, pairing


def scores(values):
    return [
        Score(n, 9, v, v, "empty" if v is None else None, [], "s") for n, v in enumerate(values)
    ]


def compared(a, b):
    return compare([scores(a), scores(b)], [(n, n) for n in range(len(a))])


def test_a_small_steady_gain_is_found_as_a_paired_t_test_finds_it():
    random = np.random.default_rng(0)
    a = random.random(200)
    b = a + random.normal(0.0045, 0.02, 200)
    actual, reference = compared(a, b).coherence, stats.ttest_rel(b, a)
    assert stats.ttest_ind(b, a).pvalue > 0.5 > 0.2 > reference.pvalue
    assert actual.p_value == pytest.approx(reference.pvalue, abs=0.01)
    interval = actual.difference.low, actual.difference.high
    assert interval == pytest.approx(tuple(reference.confidence_interval()), abs=2e-4)
    assert (actual.a.value, actual.b.value) == pytest.approx((a.mean(), b.mean()))
    assert actual.a.high - actual.a.low == pytest.approx(2 * 1.96 * stats.sem(a), rel=0.05)


def test_rounding_is_no_difference_and_three_pairs_prove_little():
    a = np.linspace(0.1, 0.9, 50)
    assert compared(a, a + 1e-8).coherence.p_value == 1
    three = compared([0.1, 0.2, 0.3], [0.7, 0.9, 0.8])
    assert three.coherence.p_value == 0.25
    assert three.warnings[0].startswith("few")


def test_a_pair_without_both_scores_is_left_out_and_counted():
    comparison = compared([0.1, None, 0.3, 0.9], [0.2, 0.9, 0.6, None])
    assert (comparison.pairs, comparison.unscored) == (2, (1, 1))
    assert comparison.coherence.difference.value == pytest.approx(0.2)
    assert comparison.warnings[1].startswith("unscored: 2 left out")


def test_documents_pair_by_id_if_they_have_one_and_else_by_position():
    assert pairing([["x", "y", None, "z"], ["z", None, "x"]], "auto", "AB") == [(0, 2), (3, 0)]
    assert pairing([[None, None], ["p", "q"]], "auto", "AB") == [(0, 0), (1, 1)]
    assert pairing([["q", "p"], ["p", "q"]], "position", "AB") == [(0, 0), (1, 1)]


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        (["x", "x"], ["x", "y"], "A: 2 documents have the id 'x'"),
        (["x", "z"], ["y", "w"], "no id in common"),
        ([None], [None, None], "A has 1 documents and B has 2"),
    ],
)
def test_an_unclear_pairing_is_refused(a, b, message):
    with pytest.raises(InputError, match=message):
        pairing([a, b], "auto", "AB")


def test_three_systems_pair_on_the_ids_that_all_have():
    systems = [["x", "y", "z"], ["z", "x"], ["y", "x", "z"]]
    assert pairing(systems, "auto", "ABC") == [(0, 1, 1), (2, 0, 2)]
