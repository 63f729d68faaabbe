import numpy as np
import pytest
from scipy.special import ndtr
from scipy.stats import chi2, kstest

from bridgescore.bridge.likelihood import spm, step_shares
from bridgescore.evaluation import calibration
from samples import bridges, random_covariance


@pytest.mark.parametrize("steps", [3, 25])
def test_the_papers_law_holds_for_brownian_bridges(steps):
    random = np.random.default_rng(0)
    covariance = random_covariance(random, 8)
    paths = bridges(random, covariance, steps, 3000)
    shares, freedom = step_shares(paths, covariance), (steps - 1) * 8
    values = ndtr([calibration.chi_square_score(steps, 8) for steps in shares])
    assert values == pytest.approx(chi2.sf(freedom * spm(paths, covariance), freedom), abs=2e-3)
    assert kstest(values, "uniform").pvalue > 0.01
    flags = sum(calibration.chi_square_flags(steps, 8, 0.05) for steps in shares)
    assert flags / shares.size == pytest.approx(0.05, abs=0.006)


def test_uniformity_under_weights_is_that_of_the_documents_repeated():
    random = np.random.default_rng(1)
    scores, counts = random.normal(0.3, 2, 50), random.integers(0, 4, 50)
    flags, steps = random.integers(0, 3, 50), random.integers(5, 30, 50)
    actual = calibration.uniformity(scores, flags, steps, counts[None].astype(float))
    scores, flags, steps = (np.repeat(column, counts) for column in (scores, flags, steps))
    assert {name: values[0] / 100 for name, values in actual.items()} == pytest.approx(
        {
            "mean": ndtr(scores).mean(),
            "below_0.1": (ndtr(scores) < 0.1).mean(),
            "distance": kstest(scores, "norm").statistic,
            "spread": scores.std(),
            "flagged": flags.sum() / steps.sum(),
        }
    )


def test_a_band_holds_both_of_its_ends():
    bands = list(map(calibration.band, [3, 7, 8, 63, 64, 9999]))
    assert bands == ["3-7", "3-7", "8-15", "32-63", "64+", "64+"]
