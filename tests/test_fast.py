"""The shipped model `fast`, as a user meets it."""

import json
import os
import pickle
import subprocess
import sys

import pytest

from bridgescore import InputError, Scorer
from bridgescore.backbone import hub
from bridgescore.backbone.converted import VARIABLE
from bridgescore.evaluation.rewrites import copies
from samples import FOREIGN, GPT2, MINILM, STORY, speeches


@pytest.fixture(scope="module")
def fast():
    return Scorer.load("fast")


def test_it_has_the_default_models_columns_and_about_its_scores(fast, scorer):
    texts = [copy.sentences for copy in copies(STORY, [], ["salad", "loop"], testing=True)]
    for own, taught in zip(fast.score(texts), scorer.score(texts), strict=True):
        assert [v is None for v in vars(own).values()] == [v is None for v in vars(taught).values()]
        assert own.coherence == pytest.approx(taught.coherence, abs=0.3)
        assert own.novelty == pytest.approx(taught.novelty, abs=0.05)


def test_it_prefers_each_original_to_its_perturbed_copies(fast):
    documents, names = speeches(3, 20), ["shuffle", "salad", "loop", "spam", "stitched"]
    for document in documents:
        texts = [c.sentences for c in copies(document, [STORY, *documents], names, testing=True)]
        original, *damaged = (score.raw for score in fast.score(texts))
        assert original > max(damaged)


def test_a_score_does_not_depend_on_its_batch_or_on_a_copy_of_the_model(fast, tmp_path):
    documents = [STORY, STORY[:2], ["\u200b.", "Go home.", "Stop."], *speeches(20, 20)]
    together = [score.raw for score in fast.score(documents)][:4]
    fast.save(tmp_path)
    for other in (fast, Scorer.load(tmp_path), pickle.loads(pickle.dumps(fast))):
        assert [other.score([one])[0].raw for one in documents[:4]] == pytest.approx(
            together, abs=1e-6
        )


def test_it_explains_and_warns(fast):
    assert fast.explain([*STORY[:5], FOREIGN, *STORY[5:]]).transitions[0].index in (5, 6)
    (cut,) = fast.score([[*STORY, "and on " * 200]])
    assert cut.warnings[-1].startswith(f"truncated: 1 of {len(STORY) + 1}")


@pytest.mark.slow
def test_neither_a_first_run_nor_a_later_one_imports_a_large_library(tmp_path):
    (tmp_path / "a.txt").write_text(" ".join(STORY))
    command = [sys.executable, "-X", "importtime", "-m", "bridgescore", "score", "a.txt"]
    command += ["--model", "fast", "--format", "jsonl"]
    options = {"cwd": tmp_path, "env": os.environ | {VARIABLE: "cache"}, "text": True}
    first, later = (
        subprocess.run(command, capture_output=True, check=True, **options) for _ in "12"
    )
    assert json.loads(first.stdout) == json.loads(later.stdout)
    large = {"torch", "transformers", "pandas", "pyarrow", "scipy.special", "py3langid"}
    assert large & set(first.stderr.split()) == set()
    assert (large | {"huggingface_hub", "openvino"}) & set(later.stderr.split()) == {"openvino"}


@pytest.mark.slow
def test_workers_give_the_same_rows_in_the_same_order(fast, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    monkeypatch.setattr("bridgescore.scoring.workers._DOCUMENTS", 2)
    documents = ["Hi.", *speeches(12, 5), ""]
    assert fast.score(documents, workers=2) == fast.score(documents)


@pytest.mark.slow
def test_a_scorer_that_was_used_goes_on_in_a_fork():
    program = f"""
import multiprocessing
from bridgescore import Scorer
def raw(text):
    return scorer.score([text])[0].raw
scorer = Scorer.load("fast")
expected = raw({STORY})
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.apply_async(raw, [{STORY}]).get(120) == expected
"""
    subprocess.run(
        [sys.executable, "-c", program], env=os.environ | {"OMP_NUM_THREADS": "2"}, check=True
    )


def test_a_copy_of_its_backbone_serves_without_the_hub(fast, tmp_path, monkeypatch):
    right, wrong = (hub.locate(name, hub.fetch(name)) for name in (MINILM, GPT2))
    monkeypatch.setenv(VARIABLE, str(tmp_path))
    monkeypatch.setattr(hub, "_snapshot", None)
    assert Scorer.load("fast", backbone=right).score([STORY]) == fast.score([STORY])
    with pytest.raises(InputError, match="holds another backbone"):
        Scorer.load("fast", backbone=wrong)


def test_what_it_cannot_do_is_refused(fast):
    with pytest.raises(InputError, match="runs on the CPU"):
        Scorer.load("fast", device="cuda")
    with pytest.raises(InputError, match="must be one of default, e5"):
        Scorer.fit([], model="fast")
    with pytest.raises(InputError, match="`workers` is 0"):
        fast.score([STORY], workers=0)
