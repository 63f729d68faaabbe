import pickle
import shutil

import numpy as np
import pytest
import torch

from bridgescore import InputError, OODDetector
from bridgescore.registry.ood_methods import METHODS
from bridgescore.store import records
from samples import GPT2, layer_walks, questions, tiny_model

INSIDE = questions("arithmetic")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("tiny"))


@pytest.mark.slow
def test_a_real_model_flags_other_kinds_of_prompt_and_few_of_its_own():
    detector = OODDetector.fit(INSIDE[:70], backbone=GPT2, device="cpu")
    inside, outside = detector.score(INSIDE[70:]), detector.score(questions("algebra"))
    assert sum(score.flagged for score in inside) <= 5
    assert all(score.flagged and score.p_value == 1 / 24 for score in outside)
    assert detector.score(INSIDE[70])[0].score == pytest.approx(inside[0].score, rel=1e-3)


@pytest.mark.parametrize("method", ["tv", "bridge-input"])
def test_every_prompt_gets_a_finite_score_or_a_reason(tiny, method):
    detector = OODDetector.fit([None, *INSIDE], backbone=tiny, method=method)
    given = [
        "",
        None,
        " \n",
        7,
        "word " * 5000,
        "<|endoftext|>",
        "\ud800",
        {"prompt": "a", "id": 9},
    ]
    scores = detector.score(given)
    assert [score.reason[:10] for score in scores[:4]] == ["empty: no "] * 3 + ["unreadable"]
    assert {(score.score, score.p_value, score.flagged) for score in scores[:4]} == {
        (None, None, None)
    }
    assert all(np.isfinite(score.score) and score.reason is None for score in scores[4:])
    assert [[w.partition(":")[0] for w in score.warnings] for score in scores[4:6]] == [
        ["truncated"],
        [],
    ]
    assert [score.id for score in scores] == [*range(7), 9]


def test_a_model_that_ends_every_answer_at_once_gives_finite_scores(tmp_path):
    silent = tiny_model(tmp_path, ends=list(range(50257)))
    detector = OODDetector.fit(INSIDE, backbone=silent, method="tv", template="{prompt}\nA:")
    scores = [score.score for score in detector.score(questions("algebra"))]
    assert np.isfinite(scores).all()
    assert len(set(scores)) == 20


@pytest.mark.parametrize("precision", ["bfloat16", "int8"])
def test_a_detector_keeps_its_precision_and_shows_it(tiny, tmp_path, precision):
    exact = OODDetector.fit(INSIDE, backbone=tiny)
    rounded = OODDetector.fit(INSIDE, backbone=tiny, precision=precision)
    rounded.save(tmp_path)
    expected, own, loaded = (
        [score.score for score in detector.score(questions("algebra"))]
        for detector in (exact, rounded, OODDetector.load(tmp_path))
    )
    assert loaded == own != pytest.approx(expected, rel=1e-4)
    assert own == pytest.approx(expected, rel=0.2)
    assert rounded.signature.endswith(f"|precision:{precision}")
    assert "precision" not in exact.signature


def test_a_saved_detector_opens_with_its_own_backbone_and_no_other(tiny, tmp_path):
    shutil.copytree(tiny, tmp_path / "first")
    detector = OODDetector.fit(INSIDE, backbone=tmp_path / "first", template="Q: {prompt}")
    expected = detector.score(["Why?"])
    assert pickle.loads(pickle.dumps(detector)).score(["Why?"]) == expected
    detector.save(tmp_path / "saved")
    shutil.rmtree(tmp_path / "first")
    with pytest.raises(InputError, match="first: no such folder"):
        OODDetector.load(tmp_path / "saved").score(["Why?"])
    assert OODDetector.load(tmp_path / "saved", backbone=tiny).score(["Why?"]) == expected
    other = tiny_model(tmp_path / "other", "gpt2")
    with pytest.raises(InputError, match="another backbone or revision"):
        OODDetector.load(tmp_path / "saved", backbone=other).score(["Why?"])


@pytest.mark.parametrize("method", METHODS)
def test_states_are_scored_the_same_after_saving_and_as_tensors(tmp_path, method):
    states = layer_walks(np.random.default_rng(0), 70, layers=9)
    detector = OODDetector.fit_states(states[:60], method=method)
    detector.save(tmp_path)
    tensors = [torch.tensor(sample, requires_grad=True) for sample in states[60:]]
    scores = OODDetector.load(tmp_path).score_states(tensors)
    expected = detector.score_states(states[60:])
    assert [score.score for score in scores] == pytest.approx([score.score for score in expected])
    assert [score.flagged for score in scores] == [
        score.score > detector.threshold for score in expected
    ]
    assert scores[0].signature == detector.signature


def test_the_false_alarm_rate_holds_with_fewer_samples_than_dimensions_and_with_repeats():
    random, rates = np.random.default_rng(0), []
    for _ in range(60):
        states = layer_walks(random, 88, layers=3, hidden=64)
        detector = OODDetector.fit_states([*states[:38]] * 3)
        rates.append(np.mean([score.flagged for score in detector.score_states(states[38:])]))
    assert np.mean(rates) == pytest.approx(0.05, abs=0.02)


def test_groups_keep_near_copies_from_setting_the_threshold():
    random = np.random.default_rng(0)
    distinct = layer_walks(random, 160, layers=3, hidden=200)
    states = np.repeat(distinct[:60], 4, axis=0) + 0.01 * random.normal(size=(240, 3, 200))

    def alarms(groups):
        scores = OODDetector.fit_states(states, groups=groups).score_states(distinct[60:])
        return np.mean([score.flagged for score in scores])

    assert alarms(np.arange(240) // 4) < 0.2 < 0.5 < alarms(None)


def test_too_few_samples_for_the_rate_give_scores_but_no_flags():
    states = np.random.default_rng(0).normal(size=(7, 4, 768))
    states[6, 1, 2] = np.nan
    fine, broken = OODDetector.fit_states(states[:5]).score_states(states[5:])
    assert np.isfinite(fine.score)
    assert fine.flagged is None
    assert "needs 19 held-out prompts, not 2; fit on 38 or more" in fine.warnings[0]
    assert broken.reason == "not finite: a state is NaN or infinite (sample 1)"


STATES = layer_walks(np.random.default_rng(0), 10)


@pytest.mark.parametrize(
    ("states", "options", "message"),
    [
        (STATES[:, 0], {}, r"sample 0 has the shape \(6,\), not \(layers, hidden\)"),
        ([STATES[0], STATES[1, :3]], {}, r"sample 1 has the shape \(3, 6\), not \(7, 6\)"),
        (["Why?"], {}, "sample 0: not an array of numbers"),
        (STATES[[0, 1, 1]], {}, "3 or more distinct prompts.*found 2"),
        (STATES[:, :6], {"method": "dismo-5"}, "needs the states of 7 layers, and there are 6"),
        (STATES, {"method": "msp"}, "must be one of tv, "),
        (STATES, {"false_alarm_rate": 5}, "must lie between 0 and 1"),
        (STATES, {"groups": "a" * 10}, "no group can be held out"),
        (STATES, {"groups": "abc"}, "`groups` has too few values"),
    ],
)
def test_states_or_settings_at_fault_are_refused(states, options, message):
    with pytest.raises(InputError, match=message):
        OODDetector.fit_states(states, **options)


def test_a_detector_refuses_what_it_cannot_score_and_a_file_that_was_changed(tmp_path):
    detector = OODDetector.fit_states(STATES)
    with pytest.raises(InputError, match="fitted on hidden states"):
        detector.score(["Why?"])
    with pytest.raises(InputError, match=r"not \(7, 6\)"):
        detector.score_states(STATES[:, :5])
    detector.save(tmp_path)
    file = tmp_path / "detector.safetensors"
    tensors, record = records.read_tensors(file, "detector")
    for changed, message in (
        ({"false_alarm_rate": 0.5}, "does not give its recorded hash"),
        ({"method": "tv"}, "damaged"),
        ({"format_version": 2}, "upgrade bridgescore"),
    ):
        records.write_tensors(file, tensors, record | changed)
        with pytest.raises(InputError, match=message):
            OODDetector.load(tmp_path)
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(InputError, match="cannot be read"):
        OODDetector.load(tmp_path)
