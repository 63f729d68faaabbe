"""The targets `causal` and `fast`, from raw text to models and tables, with DistilGPT2."""

import json
import shutil

import pandas as pd
import pytest
import yaml

from bridgescore import InputError, Scorer
from bridgescore.coherence.causal.causal_files import HeldOutMixings
from bridgescore.evaluation.rewrites import copies
from bridgescore.plan.causal import fast_scores
from bridgescore.scoring.model import FINDINGS
from bridgescore.stages.findings import findings_judge
from bridgescore.store import artifacts
from bridgescore.store.installation import SHIPPED
from samples import FOREIGN, GPT2, MINILM, speeches
from workflows import planned, snakemake

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("causal")
    documents = [[" ".join(s.split()[:8]) for s in speech] for speech in speeches(48, 6)]
    files = {
        name: [{"sentences": document} for document in documents[at : at + 20]]
        for name, at in (("older", 0), ("newer", 20))
    }
    files["rated"] = [
        {"sentences": copy.sentences, "by": copy.perturbation, "grade": -grade, "prompt": prompt}
        for prompt, document in enumerate(documents[40:])
        for grade, copy in enumerate(copies(document[:4], [], ["salad"], testing=True))
    ] + [{"sentences": ["Hi."], "by": "salad", "grade": -2, "prompt": 0}]
    files["marked"] = [
        {"sentences": [*document[:3], FOREIGN], "spans": [{"start": end, "end": end + 1}]}
        for document in documents[40:44]
        for end in [len("\n".join(document[:3])) + 1]
    ]
    for name, rows in files.items():
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    rated = {"path": "rated.jsonl", "rating_field": "grade", "group_field": "prompt"}
    causal = {
        "backbone": {"model": GPT2},
        "passages": {"fitting": 8, "calibration": 0, "test": 8},
        "domains": {name: {"sources": [{"path": f"{name}.jsonl"}]} for name in ("older", "newer")},
        "rated": {"graded": {"sources": [rated], "system_field": "by"}},
        "findings": {"passages": {"fitting": 4}},
        "marked": {"read": {"sources": [{"path": "marked.jsonl"}], "marks_field": "spans"}},
        "fast": {
            "teacher": "results/demo/causal/model",
            "backbone": {"model": MINILM},
            "generator": {"model": GPT2},
            "layers": 1,
            "steps": 10,
            "passages": {"labelled": 2, "generated": 8},
            "compared": ["older"],
        },
    }
    (folder / "run.yaml").write_text(yaml.safe_dump({"causal": causal, "resamples": 20}))
    snakemake(folder, "causal")
    snakemake(folder, "fast")
    return folder / "results/demo"


def table(run, name):
    frame = pd.read_csv(run / f"tables/causal-{name}.csv")
    return frame.set_index(["corpus", "task", "method"])


def test_the_tables_tell_originals_from_copies_beside_the_baselines(run):
    ratings, domains = table(run, "ratings").loc["graded"], table(run, "domains").loc["all"]
    assert ratings.value["all", "causal"] > 0.7
    assert {"e5", "perplexity", "length"} < set(ratings.loc["all"].index)
    assert (ratings.n["all", "causal"], ratings.n["scored", "causal"]) == (17, 16)
    assert domains.value["salad", "causal"] > 90
    assert table(run, "copies").value["all", "loop", "causal/novelty"] == 100


def test_nothing_is_tested_on_what_it_was_fitted_on(run):
    fitting, test, distilling = (
        {
            s
            for passage in pd.read_parquet(run / f"causal/passages/{use}/older.parquet")
            .query("perturbation == 'original'")
            .sentences
            for s in passage
        }
        for use in ("fitting", "test", "distilling")
    )
    assert len(fitting) > 40
    assert distilling
    assert not (fitting & test or distilling & (fitting | test))
    folds = [
        artifacts.read_record(run / f"causal/values/{name}.parquet", "sentence-values")[
            "parameters"
        ]["fold"]
        for name in ("test/newer", "test/older", "rated/graded")
    ]
    assert folds == ["0", "1", "*"]
    mixings = HeldOutMixings.load(run / "causal/mixing.safetensors")[0].without
    assert mixings["graded"] != mixings["*"]


def test_the_saved_model_gives_the_parts_that_the_pipeline_found(run):
    texts = pd.read_parquet(run / "causal/passages/rated/graded.parquet")
    scores = pd.read_parquet(run / "causal/scores.parquet").query("use == 'rated'")
    actual = pd.DataFrame(Scorer.load(run / "causal/model").score(texts.sentences))
    for part in ("fluency", "connection", "order", "novelty"):
        assert list(actual[part]) == pytest.approx(list(scores[part]), abs=0.01, nan_ok=True)


def test_the_saved_model_explains_as_the_pipeline_judged(run):
    judged = pd.read_parquet(run / "causal/findings.parquet").query("passage == 0")
    assert list(judged.label) == ["sound"] * 3 + ["marked"]
    sentences = pd.read_parquet(run / "causal/passages/marked/read.parquet").sentences[0]
    steps = Scorer.load(run / "causal/model").explain(list(sentences)).transitions
    expected = {step.index: judged.surprise.iloc[step.index] for step in steps}
    assert {step.index: step.surprise for step in steps} == pytest.approx(expected, abs=0.05)
    table = pd.read_csv(run / "tables/findings.csv").set_index("method")
    assert table.value["position"] == 100


def test_the_distilled_model_follows_its_teacher_and_scores_as_the_pipeline_did(run):
    teacher, student = (
        pd.read_parquet(run / f"fast/scores/{role}/test/older.parquet")
        for role in ("teacher", "student")
    )
    assert student.raw.corr(teacher.raw, "spearman") > 0.25
    texts = pd.read_parquet(run / "causal/passages/test/older.parquet").sentences
    actual = [score.raw for score in Scorer.load(run / "fast/model").score(texts)]
    assert actual == pytest.approx(list(student.raw), abs=1e-6)
    table = (
        pd.read_csv(run / "tables/fast-teacher.csv").set_index(["corpus", "task", "metric"]).value
    )
    is_copy = student.perturbation != "original"
    same = (student.coherence < 0.05) == (teacher.coherence < 0.05)
    assert table["copies", "margin_0", "same"] == pytest.approx(
        100 * same[is_copy].mean(), abs=0.01
    )


def test_the_run_passes_the_audit(run, command):
    assert "stale" not in command(f"audit {run} --format jsonl").out


def test_the_shipped_models_can_be_tested_without_training(run, tmp_path):
    for path in [*run.parents[1].glob("*.jsonl"), run.parents[1] / "run.yaml"]:
        shutil.copy(path, tmp_path)
    flags = "--config", "test_shipped=true"
    settings = yaml.safe_load((tmp_path / "run.yaml").read_text())
    settings["causal"]["fast"]["teacher"] = "default"
    (tmp_path / "run.yaml").write_text(yaml.safe_dump(settings))
    rules = planned(tmp_path, "fast", "findings", *flags)
    assert {"fast_score", "findings_judge"} <= rules
    assert not rules & {"fast_teach", "fast_train", "findings_fit"}

    scores = "results/demo/fast/scores/student/rated/graded.parquet"
    snakemake(tmp_path, scores, *flags)
    texts = pd.read_parquet(run / "causal/passages/rated/graded.parquet").sentences
    expected = pd.DataFrame(Scorer.load("fast").score(texts)).raw.astype(float)
    assert list(pd.read_parquet(tmp_path / scores).raw) == pytest.approx(
        list(expected), nan_ok=True
    )


def test_a_classifier_is_not_tested_on_another_backbones_readings(run, tmp_path):
    classifier, backbone = SHIPPED["default"] / FINDINGS, run / "causal/backbone.json"
    with pytest.raises(InputError, match="fitted with another backbone"):
        findings_judge(
            passages=[], readings=[], classifier=classifier, backbone=backbone, out=tmp_path / "out"
        )


def test_the_target_fast_says_what_its_configuration_lacks(tmp_path):
    assert "needs the key `causal.fast`" in snakemake(tmp_path, "-n", "fast", ok=False)
    with pytest.raises(InputError, match="no domain is named 'poems'"):
        fast_scores({"domains": {}, "fast": {"compared": ["poems"]}})
