"""The preset ood-demo, with its real model."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import roc_auc_score

from bridgescore import OODDetector
from bridgescore.baselines.uncertainty import word_overlap
from bridgescore.cli import main
from bridgescore.ood import ood_files
from bridgescore.registry.figures import OOD_FIGURES
from bridgescore.registry.ood_methods import METHODS
from bridgescore.registry.tables import BY_NAME
from bridgescore.report.tables.ood import wordings
from bridgescore.stages.embeddings import fetch_backbone
from bridgescore.stages.ood_authors import ood_authors, ood_verbatim
from bridgescore.stages.ood_models import ood_tune
from bridgescore.stages.ood_questions import ood_questions
from bridgescore.store import artifacts, records
from samples import ROOT, tiny_model
from workflows import planned, snakemake

pytestmark = pytest.mark.slow

PRESETS = ROOT / "workflow/presets"
WORDINGS = "ood/wordings/questions.parquet"
SEED = "ood/rows/distilgpt2/seed0"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a user's detector")
    shutil.copy(PRESETS / "ood-demo.yaml", folder / "run.yaml")
    alone = [f"ood_{rule}=1" for rule in ("tune", "generate", "dropout", "authors")]
    snakemake(folder, "ood", "ood_tasks", f"results/ood-demo/{WORDINGS}", "--set-threads", *alone)
    return folder / "results/ood-demo"


def table(run, name):
    return pd.read_csv(run / f"tables/{name}.csv").set_index(["method", "task", "metric"])


def test_the_table_has_every_method_and_follows_from_the_stored_scores(run):
    figures, scores = table(run, "ood"), pd.read_parquet(run / SEED / "scores.parquet")
    others = {"dismo", "msp", "mc-dropout", "perplexity", "length", "word-overlap", "leading-blank"}
    assert {method for method, *_ in figures.index} == {
        f"distilgpt2/{m}"
        for m in {*METHODS, *others} - {"tv-authors"}  # it needs more layers
    }
    assert figures[["value", "low", "high"]].notna().all(axis=None)
    tested = scores[scores.split == "test"]
    for (method, task, _), row in figures.query("metric == 'auroc'").iterrows():
        inside, outside = (
            tested[method.partition("/")[2]][tested["shift"] == shift].to_numpy()
            for shift in ("in", task)
        )
        wins = (outside[:, None] > inside) + 0.5 * (outside[:, None] == inside)
        assert row.value == pytest.approx(100 * wins.mean(), abs=0.01)
    assert figures.value["distilgpt2/tv-full", "far", "auroc"] > 95
    assert "made-up questions" in (run / "tables/ood-threshold.md").read_text()
    assert all((run / f"figures/ood/distilgpt2/{name}.png").exists() for name in OOD_FIGURES)


def test_the_gaussians_are_of_the_training_questions_and_the_choices_of_validation_ones(run):
    generations = run / SEED / "generations/arithmetic.parquet"
    trained = ood_files.answers(generations, ["split"]).split == "train"
    tensors, _ = records.read_tensors(run / SEED / "gaussians.safetensors", "gaussians")
    means = ood_files.states(generations, "answer")[trained].mean(axis=0)
    np.testing.assert_allclose(tensors["tv/gaussians/means"], means, atol=1e-3)

    scores = pd.read_parquet(run / SEED / "scores.parquet")
    (chosen,) = pd.read_csv(run / "summary/ood-choices.csv").itertuples()
    held, scrambled = (scores[scores.split == split] for split in ("validation", "scrambled"))
    wins = [
        np.mean(scrambled[f"dismo-{k}"].to_numpy()[:, None] > held[f"dismo-{k}"].to_numpy())
        for k in range(1, 6)
    ]
    assert chosen.dismo_order == 1 + np.argmax(wins)
    assert list(scores.dismo) == list(scores[f"dismo-{chosen.dismo_order}"])
    losses = pd.read_parquet(run / SEED / "tuned/losses.parquet")
    assert chosen.epoch == losses.epoch[losses.validation.idxmin()]


def test_the_baselines_and_the_answer_accuracy_follow_from_the_generations(run):
    answers = pd.read_parquet(run / SEED / "generations/arithmetic.parquet").query(
        "split == 'test'"
    )
    scores = pd.read_parquet(run / SEED / "scores.parquet").query("split == 'test'")
    scores = scores[scores["set"] == "arithmetic"]
    chances = answers.log_probabilities.map(np.exp)
    assert list(scores.msp) == pytest.approx([1 - chance.mean() for chance in chances])
    assert list(scores.perplexity) == pytest.approx([p.prod() ** (-1 / len(p)) for p in chances])
    assert set(scores["word-overlap"]) == {0}  # each template is among the training questions
    right = 100 * np.mean(answers.generated.str.strip() == answers.answer)
    assert table(run, "ood-answers").value["distilgpt2", "arithmetic", "accuracy"] == right


def test_by_wordings_no_test_question_is_like_a_training_one(run):
    asked = pd.read_parquet(run / WORDINGS)
    tested, trained = (asked.question[asked.split == split].tolist() for split in ("test", "train"))
    assert word_overlap(tested, trained).min() > 0.5


def test_the_table_of_wordings_has_the_same_rules_and_rows_of_its_own(run, monkeypatch):
    assert {"ood_tune", "ood_score", "ood_wordings"} <= planned(run.parents[1], "ood_wordings")
    monkeypatch.chdir(run.parents[1])
    files = {"ood-scores": [Path("results/ood-demo", SEED, "scores.parquet")]}
    content = wordings(BY_NAME["ood-wordings"], files, {"false_alarm_rate": 0.05, "resamples": 20})
    assert {(row["corpus"], row["task"]) for row in content.rows} == {
        ("arithmetic/wordings", task) for task in ("far", "near", "in")
    }


def test_the_tuned_model_gives_the_class_the_states_that_the_pipeline_stored(run):
    generations = run / SEED / "generations/arithmetic.parquet"
    asked = ood_files.answers(generations, ["question"]).question[:12]
    options = {"backbone": run / SEED / "tuned", "template": "Q: {prompt}\nA:", "method": "tv"}
    detector = OODDetector.fit(asked[:9], **options)
    stored = detector.score_states(ood_files.states(generations, "answer")[9:12])
    actual = [score.score for score in detector.score(asked[9:])]
    assert actual == pytest.approx([score.score for score in stored], rel=1e-2)


def test_a_task_is_ranked_on_validation_questions_and_scored_as_ood_fit_would(run):
    scores = pd.read_parquet(run / "ood/untuned/distilgpt2/seed0/scores.parquet")
    for name, split, task in (
        ("ood-tasks", "test", "near"),
        ("ood-validation", "validation", "all"),
    ):
        part = scores[scores.split == split]
        for method in ("length", "msp", "mc-dropout", "tv"):
            expected = 100 * roc_auc_score(part["shift"] != "in", part[method])
            figure = table(run, name).value[f"distilgpt2/{method}", task, "auroc"]
            assert figure == pytest.approx(expected, abs=0.01)
    generations = run / "ood/untuned/distilgpt2/seed0/generations/arithmetic.parquet"
    asked = ood_files.answers(generations, ["question"]).question[:8]
    detector = OODDetector.fit(asked[:6], backbone="distilbert/distilgpt2")
    stored = detector.score_states(ood_files.states(generations, "prompt")[6:8])
    actual = [score.score for score in detector.score(asked[6:])]
    assert actual == pytest.approx([score.score for score in stored], rel=1e-2)


def test_the_authors_protocol_takes_the_last_epoch_and_sees_a_leading_blank(tmp_path, monkeypatch):
    """The shifted set is more of the same, so only the blank tells it apart."""
    monkeypatch.chdir(tmp_path)
    sums = [f"{n} and {n % 7} make?" for n in range(140)]
    sets = [{"name": name, "shift": name, "path": f"{name}.jsonl"} for name in ("in", "near")]
    for source, asked in zip(
        sets, ([f" Add {q}" for q in sums[:100]], [f"Add {q}" for q in sums[100:]]), strict=True
    ):
        rows = (
            {"question": question, "answer": "a b" if n % 100 < 60 else "x y z w v u"}
            for n, question in enumerate(asked)
        )
        Path(source["path"]).write_text("\n".join(map(json.dumps, rows)))
        source |= {"text_field": "question", "answer_field": "answer"}
    table, fetched, tuned, out = map(Path, ("q.parquet", "m.json", "tuned", "out.parquet"))
    ood_questions(by="rows", settings={"sets": sets}, out=table)
    fetch_backbone(settings={"model": tiny_model("tiny", layers=8)}, out=fetched)
    tuning = {"learning_rate": 0.1, "epochs": 4, "batch_size": 8}
    ood_tune(
        questions=table,
        model=fetched,
        prompting={},
        settings=tuning,
        seed=0,
        device="cpu",
        out=tuned,
    )
    assert not pd.read_parquet(tuned / "losses.parquet").chosen.iloc[-1]
    verbatim = Path("verbatim.parquet")
    ood_verbatim(questions=table, settings={"sets": sets}, out=verbatim)
    first = pd.read_parquet(verbatim).iloc[0]
    assert (first.question, first.answer) == (" Add 0 and 0 make?", r"a b<\s>")
    ood_authors(questions=verbatim, model=tuned, device="cpu", token_budget=512, out=out)
    assert artifacts.read_record(out, "authors-scores")["parameters"]["epoch"] == 4
    scores = pd.read_parquet(out).query("split == 'test'")
    leak, stripped, control = (
        roc_auc_score(scores["set"] == "near", scores[name])
        for name in ("tv-authors", "tv-authors-stripped", "leading-blank")
    )
    assert (leak, control) == (1, 1)
    assert stripped < 0.8


def test_the_audit_passes_and_a_changed_setting_redoes_only_what_it_bears_on(run, capsys):
    assert main(["audit", str(run)]) == 0
    assert "unrecorded" not in capsys.readouterr().out.replace("0 unrecorded", "")
    folder = run.parents[1]
    config = yaml.safe_load((folder / "run.yaml").read_text())
    config["ood"] |= {"shrinkage": 0.5, "false_alarm_rate": 0.1}
    (folder / "run.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    redone = {"ood", "ood_fit", "ood_score", "ood_tables", "ood_figures", "ood_summary"}
    assert planned(folder, "ood") == redone


def test_the_authors_settings_get_a_fine_tuning_of_their_own(run):
    config = yaml.safe_load((PRESETS / "ood-demo.yaml").read_text())["ood"] | {
        "authors": {"epochs": 9}
    }
    output = snakemake(run.parents[1], "ood", "-n", "-p", "--config", f"ood={json.dumps(config)}")
    assert re.search(r'authors-tuned .*/verbatim.parquet .*"Q:{prompt}.*"epochs": 9', output)
    assert re.search(r"ood_authors .*/authors-tuned ", output)


def test_the_paper_preset_plans_both_large_models_and_the_demo_says_what_it_lacks(tmp_path):
    output = snakemake(tmp_path, "ood", "-n", "--configfile", PRESETS / "paper.yaml")
    for name in ("gpt2-xl/seed2/tuned", "llama2-7b/seed2/dropout/precalculus", "GSM8K_X.jsonl"):
        assert name in output
    assert "this target needs the key `ood`" in snakemake(tmp_path, "ood", "-n", ok=False)
