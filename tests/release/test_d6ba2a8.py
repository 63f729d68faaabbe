"""What was written for, or stored with, the release at commit d6ba2a8 still works."""

import json
import pickle
import re
import shutil

import interface
import pandas as pd
import pytest

from bridgescore import OODDetector, Score, Scorer
from bridgescore.plan.config import full_schema
from bridgescore.registry.ood_methods import DEFAULT
from bridgescore.store import records
from bridgescore.store.installation import presets
from samples import RELEASE, ROOT
from workflows import planned, released_run, snakemake

# A detector's default method follows the validation results, and the former one is still a choice.
_FORMER_DEFAULT = r"(?<=default=)bridge-input|(?<=method=')bridge-input"
PUBLIC = json.loads(re.sub(_FORMER_DEFAULT, DEFAULT, (RELEASE / "interface.json").read_text()))
RESULTS = json.loads((RELEASE / "results.json").read_text())
# Snakemake runs a job again if its command changes, and these take hours.
COSTLY = [
    *("download", "fetch_backbone", "read", "segment", "split", "overlap", "embed", "collect"),
    *("train", "encode", "fit_covariance", "fit_coherence", "parse", "permute", "sample"),
    *("train_classifier", "train_grid", "train_unified", "score_perplexity", "score_detectors"),
    *("ood_questions", "ood_tune", "ood_generate", "ood_dropout", "filter_score"),
]


def assert_same(results, name):
    """Later fields are passed over, and the signature names the corrected segmenter."""
    assert len(results) == len(RESULTS[name]) > 0
    for result, expected in zip(results, RESULTS[name], strict=True):
        for key, value in expected.items():
            value = value.replace("1.0.32+2", "1.0.32+3") if key == "signature" else value
            close = pytest.approx(value, rel=1e-3) if isinstance(value, float) else value
            assert getattr(result, key) == close, key


def test_every_name_keeps_its_fields_and_parameters_in_their_order():
    names = interface.python_names()
    assert {name: names[name][: len(old)] for name, old in PUBLIC["python"].items()} == (
        PUBLIC["python"]
    )


def test_every_flag_keeps_its_default_and_choices():
    assert set(PUBLIC["flags"]) <= set(interface.flags())


def test_every_config_key_keeps_its_default_and_values():
    schema = full_schema(ROOT / "workflow/schemas/config.schema.yaml")
    assert set(PUBLIC["config"]) <= set(interface.config_keys(schema))


@pytest.mark.slow
def test_every_preset_and_target_is_there_with_its_outputs_and_costly_commands():
    assert set(PUBLIC["presets"]) <= set(presets())
    rules = interface.rules()
    for name, old in PUBLIC["rules"].items():
        assert set(old["outputs"]) <= set(rules[name]["outputs"]), name
    assert [rules[name]["shell"] for name in COSTLY] == [
        PUBLIC["rules"][name]["shell"] for name in COSTLY
    ]


def test_a_fitted_model_gives_the_same_numbers_and_signature_and_is_saved_as_it_was(tmp_path):
    scorer = Scorer.load(RELEASE / "model", device="cpu")
    assert_same(pickle.loads(pickle.dumps(scorer)).score(RESULTS["texts"]), "fitted")
    assert_same(scorer.explain(RESULTS["texts"][0]).transitions, "transitions")
    assert_same(scorer.accuracy, "accuracy")
    scorer.save(tmp_path)
    old, new = (
        records.read_tensors(folder / "coherence.safetensors", "coherence")[0]
        for folder in (RELEASE / "model", tmp_path)
    )
    assert {key: values.tobytes() for key, values in new.items()} == {
        key: values.tobytes() for key, values in old.items()
    }


def test_the_model_that_was_shipped_gives_the_same_numbers_as_e5(e5):
    assert_same(e5.score(RESULTS["texts"]), "shipped")


def test_detectors_give_the_same_numbers_and_signatures():
    assert_same(OODDetector.load(RELEASE / "detector").score(RESULTS["prompts"]), "detector")
    detector = OODDetector.load(RELEASE / "states-detector")
    assert_same(detector.score_states(RESULTS["states"]), "states-detector")


def test_a_pickled_result_finds_its_class():
    assert pickle.loads(b"cbridgescore.scoring.results\nScore\n.") is Score


def test_a_run_passes_the_audit_and_its_model_gives_the_same_numbers(tmp_path, command):
    run = released_run(tmp_path)
    assert "0 stale, 0 changed, 0 missing, 0 unrecorded" in command(f"audit {run}").out
    scorer = Scorer.load(run / "models/minilm/linear/seed0", device="cpu")
    assert_same(scorer.score(RESULTS["texts"]), "pipeline")


@pytest.mark.slow
def test_a_run_resumes_without_embedding_or_training(tmp_path):
    released_run(tmp_path)
    rules = planned(tmp_path, "all")
    assert "figures" in rules
    assert not rules & set(COSTLY)


@pytest.mark.slow
def test_a_new_run_takes_every_vector_from_the_cache_and_gives_the_same_table(tmp_path):
    run = released_run(tmp_path)
    expected = pd.read_csv(run / "tables/shuffle.csv")
    shutil.rmtree(run)
    snakemake(tmp_path, "tables")
    assert json.loads((run / "embedded/speeches/minilm/1-of-1.json").read_text())["new"] == 0
    pd.testing.assert_frame_equal(pd.read_csv(run / "tables/shuffle.csv"), expected)
