import numpy as np
import pytest

from bridgescore.evaluation import insertion


def sizes(copies):
    return np.abs(np.diff(copies[..., 0], axis=-1))


def test_a_sentence_comes_from_another_document_and_goes_between_two():
    lengths = np.array([3, 9, 5])
    positions, donors, indices = insertion.draw(lengths, 500, "test").transpose(2, 0, 1)
    for document, length in enumerate(lengths):
        assert set(positions[document]) == set(range(1, length))
        assert set(donors[document]) == {0, 1, 2} - {document}
    assert (indices < lengths[donors]).all()


def test_a_far_sentence_is_always_found_and_noise_is_found_by_chance():
    random = np.random.default_rng(0)
    drawn = insertion.draw([10] * 50, 40, "test")
    apart = [100 * n + random.normal(size=(10, 1)) for n in range(50)]
    assert insertion.touches(insertion.worst_steps(apart, drawn, sizes), drawn[..., 0]).all()
    blind = insertion.worst_steps(apart, drawn, lambda copies: random.random(sizes(copies).shape))
    expected = 2 / 10  # of the steps touch the sentence
    assert insertion.touches(blind, drawn[..., 0]).mean() == pytest.approx(expected, abs=0.03)
