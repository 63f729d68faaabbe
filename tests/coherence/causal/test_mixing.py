"""From each sentence's values to the parts, their mix and its calibration."""

from dataclasses import astuple

import numpy as np
import pytest
from scipy.stats import kstest, spearmanr

from bridgescore.coherence.causal import mixing
from bridgescore.coherence.causal.calibrating import Originals, Probed, summaries
from bridgescore.coherence.causal.examples import DEGRADING
from bridgescore.coherence.causal.model import CausalCoherence, Mixing, Probes, Summary, summary
from bridgescore.evaluation.agreement import spearman
from bridgescore.store import records

MIXING = Mixing(fluency=0.7, connection=0.9, novelty=0.8, words=130)
PROBES = Probes(*[{"bias": np.zeros(1), "gain": np.ones(1)}] * 3)


def values(random, **shifts):
    count = random.integers(2, 30)
    values = {
        name: random.normal(shifts.get(name, 0), 1, count)
        for name in ("fluency", "order", "transition", "gain")
    }
    sizes = np.full(count, 20.0)
    counted = sizes - random.integers(0, 3, count)
    return values | {"words": sizes, "tokens": sizes, "counted": counted, "repeated": 0 * sizes}


def undamaged(random, count, domain="", **shifts):
    return [Probed(domain, at, "original", values(random, **shifts)) for at in range(count)]


def test_the_parts_of_a_text_that_is_worked_out_by_hand():
    values = {
        "words": [8, 4, 8],
        "tokens": [10, 4, 6],
        "counted": [10, 4, 1],
        "repeated": [0, 0, 1],
        "fluency": [1, 0.3, 9],
        "gain": [9, 0.5, 1],
        "transition": [9, 1, 1],
        "order": [9, -2, 6],
    }
    values = {name: np.array(column, float) for name, column in values.items()}
    assert summary(values) == pytest.approx(Summary(20, 0.8, (4 + 1) / 2, -1, 0.7), abs=0.01)


@pytest.mark.parametrize("words", [5, 130, 10**6])
def test_the_mix_rises_with_each_part_and_polish_cannot_make_up_for_order(words):
    usual = Summary(words, 0, 0, 0, 0)
    for part in Summary._fields[1:]:
        totals = [MIXING(usual._replace(**{part: level})) for level in (-4, -1, 0, 2)]
        assert (np.diff(totals) > 0).all()
    assert MIXING(Summary(words, 9, -2, -2, 9)) < MIXING(usual)


def test_coherence_is_uniform_over_new_originals_both_short_and_long():
    random = np.random.default_rng(0)
    model = CausalCoherence(MIXING, Originals(undamaged(random, 2000)).calibration(MIXING), PROBES)
    summarised = summaries([item.values for item in undamaged(random, 1500)])
    scores = model(summarised)["coherence"]
    for rows in (summarised.words < 150, summarised.words > 400):
        assert kstest(scores[rows], "uniform").statistic < 0.08


def test_the_looser_of_two_domains_sets_the_scale():
    random = np.random.default_rng(0)
    loose, tight = undamaged(random, 400, "loose"), undamaged(random, 400, "tight", order=1, gain=1)
    model = CausalCoherence(MIXING, Originals(loose + tight).calibration(MIXING), PROBES)
    scores = model(summaries([item.values for item in loose]))["coherence"]
    assert np.median(scores) == pytest.approx(0.5, abs=0.07)


def test_one_repeat_counts_within_bounds_where_every_original_was_wholly_new():
    probed = undamaged(np.random.default_rng(0), 30)
    for item in probed:
        item.values["counted"] = item.values["tokens"]
    model = CausalCoherence(MIXING, Originals(probed).calibration(MIXING), PROBES)
    summarised = summary(probed[0].values)
    assert 0 < model(summarised)["raw"] - model(summarised._replace(novelty=0.98))["raw"] < 3


def test_the_weights_follow_what_the_raters_care_about():
    random = np.random.default_rng(0)
    damaged = [Probed("", 0, name, values(random, order=-5, gain=-5)) for name in DEGRADING * 4]
    probed = undamaged(random, 60) + damaged
    summarised = summaries([item.values for item in undamaged(random, 100)])
    by_fluency, by_connection = (
        mixing.fit(probed, [mixing.Rated(summarised, ratings, np.zeros(100, int))])
        for ratings in (summarised.fluency, summarised.connection)
    )
    assert by_fluency.fluency > 3 * by_fluency.connection
    assert by_connection.connection > 3 * by_connection.fluency


def test_the_correlation_that_they_maximise_is_scipys_within_each_group():
    random = np.random.default_rng(0)
    (scores, ratings), groups = random.integers(5, size=(2, 60)).astype(float), np.arange(60) % 3
    expected = [
        spearmanr(scores[groups == group], ratings[groups == group])[0] for group in range(3)
    ]
    assert spearman(scores, ratings, groups) == pytest.approx(np.mean(expected))


def test_a_saved_model_opens_whole(tmp_path):
    probed, path = undamaged(np.random.default_rng(0), 30), tmp_path / "coherence.safetensors"
    model = CausalCoherence(MIXING, Originals(probed).calibration(MIXING), PROBES)
    model.save(path, records.provenance(model.KIND))
    opened, summarised = CausalCoherence.load(path)[0], summary(probed[0].values)
    assert astuple(opened.mixing) == astuple(MIXING)
    assert opened(summarised) == model(summarised)
    assert opened.probes.order.keys() == {"bias", "gain"}
