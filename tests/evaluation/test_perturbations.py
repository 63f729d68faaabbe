import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bridgescore.evaluation.perturbations import PERTURBATIONS, broken, draw


def copies(name, length, donor, seed):
    drawn = draw([length, donor], "ab", [name], 4, seed)
    return [c.order for c in drawn if c.document == 0 and c.name == name]


@given(st.integers(6, 40), st.integers(3, 40), st.integers(0, 999))
def test_each_copy_has_the_perturbation_of_its_name_and_no_other(length, donor, seed):
    whole = list(range(length))
    drawn = {name: copies(name, length, donor, seed) for name in PERTURBATIONS}
    assert all(drawn.values())
    assert [list(order) for order in drawn["reversal"]] == [whole[::-1]]
    for order in drawn["insertion"]:
        (place,) = np.flatnonzero(order >= length)
        assert list(np.delete(order, place)) == whole
        assert order[place] < length + donor
        assert list(np.flatnonzero(broken(order, length))) == [place - 1, place]
    for order in drawn["splice"]:
        assert (len(order), order[0], order[-1]) == (length, 0, length + donor - 1)
        assert broken(order, length).sum() == 1
    for order in drawn["deletion"]:
        assert sorted(np.diff(order)) == [1] * (length - 5) + [4]
    for order in drawn["swap"]:
        assert sorted(order - whole) == [-1, *[0] * (length - 2), 1]
    for order in drawn["repetition"]:
        assert list(np.unique(order)) == whole
        assert 1 <= (np.diff(order) == 0).sum() == len(order) - length <= 3
    for order in drawn["loop"]:
        cut = order.max() + 1
        span = cut - order[cut]
        assert (len(order), list(order[:cut])) == (length, whole[:cut])
        assert 2 <= span <= 4
        assert list(order[cut:]) == list(order[cut - span : -span])


def test_a_step_from_a_documents_end_to_the_donors_start_is_broken():
    assert list(broken(np.array([1, 2, 3, 4]), 3)) == [False, True, False]


def test_a_donor_is_of_another_group_and_a_lone_group_borrows_nothing():
    groups = "aabbc"
    drawn = [
        c for c in draw([9] * 5, groups, ["insertion", "splice"], 20, 0) if c.donor is not None
    ]
    assert {(c.document, c.donor) for c in drawn} == {
        (document, other)
        for document in range(5)
        for other in range(5)
        if groups[document] != groups[other]
    }
    assert {c.name for c in draw([9, 9], "aa", ["insertion", "swap"], 3, 0)} == {"original", "swap"}


def test_a_short_document_gets_only_the_perturbations_that_it_has_room_for():
    names = {c.name for c in draw([3, 3], "ab", list(PERTURBATIONS), 3, 0)}
    assert names == {"original", "reversal", "insertion", "swap", "repetition"}
