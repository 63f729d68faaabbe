"""Fitted to simulated documents, and held against new ones."""

import numpy as np
import pytest
from scipy.stats import kstest

from bridgescore import InputError
from bridgescore.coherence import calibration
from bridgescore.coherence.features.corpus import Corpus
from bridgescore.coherence.features.examples import statistics_of
from bridgescore.coherence.features.fitting import fit
from bridgescore.coherence.features.model import Coherence
from bridgescore.coherence.interface import FALSE_ALARM_RATE, FLAGGED
from bridgescore.evaluation import perturbations
from bridgescore.store import records
from samples import drifting

pytestmark = pytest.mark.slow


def corpus(passages, group=lambda number: None):
    result = Corpus(0)
    for number, passage in enumerate(passages):
        result.add(passage, group(number))
    return result


def value(model, passage):
    return model(passage, np.arange(len(passage))[None])[0]


@pytest.fixture(scope="module")
def model():
    random = np.random.default_rng(0)
    smooth, rough = drifting(random, 300), drifting(random, 300, noise=2.5, offset=-6)
    return fit({"smooth": corpus(smooth), "rough": corpus(rough)}, 0)


@pytest.mark.parametrize("length", [9, 30])
@pytest.mark.parametrize("domain", [{}, {"noise": 2.5, "offset": -6}])
def test_new_documents_of_each_domain_and_length_are_uniform_and_rarely_flagged(
    model, domain, length
):
    passages = drifting(np.random.default_rng(1), 300, length, **domain)
    assert kstest([value(model, passage) for passage in passages], "uniform").statistic < 0.17
    surprises = np.concatenate([model.surprises(passage) for passage in passages])
    assert surprises.mean() == pytest.approx(1, abs=0.15)
    assert 0.3 < (surprises >= FLAGGED).mean() / FALSE_ALARM_RATE < 2


def test_each_perturbation_lowers_the_score_and_a_foreign_sentence_is_found(model):
    passages = drifting(np.random.default_rng(2), 60, 20)
    wins, located = {name: [] for name in perturbations.PERTURBATIONS}, []
    for copy in perturbations.draw([20] * 60, range(60), list(wins), 1, "test"):
        original = passages[copy.document]
        if copy.name in wins:
            damaged = (original if copy.donor is None else original + passages[copy.donor]).take(
                copy.order
            )
            wins[copy.name].append(value(model, damaged) < value(model, original))
        if copy.name == "insertion":
            located.append(perturbations.broken(copy.order, 20)[model.surprises(damaged).argmax()])
    shares = {name: np.mean(outcomes) for name, outcomes in wins.items()}
    assert min(shares[name] for name in ("reversal", "repetition", "loop")) > 0.98
    assert min(shares.values()) > 0.6
    assert np.mean(located) > 0.6


def test_a_saved_model_gives_the_same_values_and_a_lost_part_is_named(model, tmp_path):
    path, (passage,) = tmp_path / "coherence.safetensors", drifting(np.random.default_rng(3), 1)
    model.save(path, records.provenance("coherence"))
    again, record = Coherence.load(path)
    assert (value(again, passage), again.sha256) == (value(model, passage), model.sha256)
    tensors, _ = records.read_tensors(path, "coherence")
    del tensors["kinds/rough/habits/slow"]
    records.write_tensors(path, tensors, record)
    with pytest.raises(InputError, match="lacks 'kinds/rough/habits/slow'"):
        Coherence.load(path)


def test_a_fold_holds_whole_groups_and_is_left_out_of_its_own_statistics():
    passages = drifting(np.random.default_rng(4), 40)
    whole = corpus(passages, lambda number: f"g{number % 10}")
    assert len({(sampled.group, sampled.fold) for sampled in whole.sample}) == 10
    others = corpus(sampled.document for sampled in whole.sample if sampled.fold != 2)
    actual, expected = (
        statistics_of({"a": whole}, "a", without=2),
        statistics_of({"a": others}, "a"),
    )
    assert 0 < others.documents < 40
    np.testing.assert_allclose(actual.single.drift, expected.single.drift, rtol=2e-3, atol=1e-4)
    assert actual.rarity.max() == statistics_of({"a": whole}, "a").rarity.max()


def test_a_corpus_of_one_group_is_refused():
    with pytest.raises(InputError, match="a: fitting needs documents of two or more groups"):
        fit({"a": corpus(drifting(np.random.default_rng(5), 9), lambda number: "all")}, 0)


def test_a_length_calibration_undoes_skew_and_a_trend_with_length_and_never_ties():
    random = np.random.default_rng(6)

    def draw(length, count):
        return np.log(length) + random.gamma(4, size=count) / np.sqrt(length)

    lengths = np.exp(random.uniform(np.log(3), np.log(100), 3000)).round().astype(int).tolist()
    fitted = calibration.fit([draw(length, 1) for length in lengths], lengths)
    for length in (5, 20, 70):
        assert kstest(fitted(draw(length, 2000), length), "norm").statistic < 0.06
    assert (np.diff(fitted(np.linspace(-50, 50, 999), 20)) > 0).all()
