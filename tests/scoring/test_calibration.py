import numpy as np
import pytest
from scipy import stats

from bridgescore.bridge.likelihood import spm
from bridgescore.scoring.calibration import calibrate
from bridgescore.scoring.coherence import coherence
from samples import bridges

COVARIANCE = np.eye(4)


def documents(random, lengths):
    """Bridges, each at a scale of its own as real documents are, so that no χ² law holds."""
    return [
        np.exp(0.1 * random.normal()) * bridges(random, COVARIANCE, n - 1, 1)[0] for n in lengths
    ]


@pytest.fixture(scope="module")
def calibration():
    random = np.random.default_rng(0)
    return calibrate(
        documents(random, np.exp(random.uniform(1.2, 4.6, 2500)).astype(int)), COVARIANCE
    )


def value(path, calibration, keys=None):
    return coherence(path, keys or list(map(str, range(len(path)))), COVARIANCE, calibration)


@pytest.mark.parametrize("length", [3, 5, 14, 60])
def test_coherence_is_uniform_on_new_documents_of_each_length(calibration, length):
    fresh = documents(np.random.default_rng(length), [length] * 600)
    found = [value(path, calibration)[0] for path in fresh]
    assert stats.kstest(found, "uniform").statistic < 0.08


def test_a_worse_spm_stands_strictly_lower_even_beyond_every_held_out_document(calibration):
    scores = [calibration.standard_score(x, 20) for x in np.geomspace(0.01, 100, 200)]
    assert (np.diff(scores) > 0).all()


def test_two_documents_are_enough_for_a_finite_scale():
    few = calibrate([np.zeros((3, 4)), np.zeros((3, 4))], COVARIANCE)
    assert np.isfinite(few.standard_score(1.0, 50))


def test_repeating_sentences_improves_spm_and_lowers_coherence(calibration):
    (path,) = documents(np.random.default_rng(1), [12])
    twice = np.repeat(np.arange(12), 2)
    assert spm(path[twice], COVARIANCE) < spm(path, COVARIANCE)
    padded, (warning,) = value(path[twice], calibration, list(map(str, twice)))
    assert padded == pytest.approx(value(path, calibration)[0] / 2)
    assert warning.startswith("repetitive: 12 of 24")


def test_a_path_that_hardly_moves_ranks_last(calibration):
    (path,) = documents(np.random.default_rng(1), [30])
    found, (warning,) = value(path / 10, calibration)
    assert found < 0.001
    assert warning.startswith("repetitive")
