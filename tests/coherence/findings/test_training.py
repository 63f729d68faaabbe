import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

from bridgescore.coherence.findings import examples, training
from bridgescore.coherence.findings.classifier import CLASSES
from bridgescore.coherence.interface import KINDS
from bridgescore.evaluation.planting import SOUND
from samples import speeches


def test_a_probe_is_scikit_learns_ridge_on_standardised_states():
    random = np.random.default_rng(0)
    states, targets = random.normal(3, [1, 5, 9], (60, 3)), random.normal(size=(60, 2))
    scaled = StandardScaler().fit_transform(states)
    expected = Ridge(60 * training._RIDGE).fit(scaled, targets).predict(scaled)
    probes = training._ridges(states, targets, np.arange(60) % 3)
    assert probes[-1](states) == pytest.approx(expected, abs=1e-5)
    assert probes[0](states) != pytest.approx(expected, abs=1e-3)


def test_the_perceptron_works_on_inputs_of_any_scale():
    random = np.random.default_rng(0)
    classes = np.arange(4000) % 4
    rows = (np.eye(4)[classes] + random.normal(0, 0.1, (4000, 4))) * [1, 1e3, 1e-3, 5] + 40
    log_odds = training.perceptron(rows, np.array([SOUND, *CLASSES])[classes])(rows)
    assert (np.insert(log_odds, 0, 0, axis=1).argmax(axis=1) == classes).mean() > 0.99


def test_each_tested_copy_has_one_fault_at_its_label_and_is_otherwise_whole():
    sound, *donors = speeches(3, 14)
    copies = dict(examples.for_testing(sound, donors, 10_000))
    assert list(copies) == ["original", *KINDS]
    for kind in KINDS:
        ((at, fault),) = ((at, s) for at, s in enumerate(copies[kind]) if s.label in KINDS)
        others = [s.text for s in copies[kind] if s is not fault]
        assert fault.label == kind
        assert others == [text for index, text in enumerate(sound) if index != fault.origin]
        if kind == "out-of-order":
            assert abs(at - fault.origin) >= 3
        assert (any(fault.text in donor for donor in donors)) == (kind == "off-topic")
