"""The opt-in experiments and the audit, on a small run with real models and a real parser."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
import spacy
import yaml

from bridgescore.baselines.roles import load_parser, roles
from bridgescore.cli import main
from bridgescore.errors import InputError
from bridgescore.evaluation.perturbations import PERTURBATIONS
from bridgescore.store import artifacts
from samples import GPT2, MINILM, speeches
from workflows import snakemake

pytestmark = pytest.mark.slow

TARGETS = [
    *("classifiers", "baselines", "perplexity", "transfer", "detection", "detectors", "cost"),
    *("identification", "timing", "perturbations_sample", "ratings", "ablation"),
]


def short(passage):
    return [" ".join(sentence.split()[:9]).rstrip(".,") + "." for sentence in passage]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a user's experiments")
    passages = [short(passage) for passage in speeches(70, 14) if len(passage) == 14]
    home, news, asked = passages[:24], passages[24:38], passages[38:58]
    rows = [{"id": f"s{n}", "sentences": document} for n, document in enumerate(home)]
    rows += [{"id": "leak", "sentences": [*news[-1][:12], "That is all."]}]
    (folder / "home.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "wsj").mkdir()
    for number, article in enumerate([news[0][:9], *news[1:]], 7):
        (folder / f"wsj/wsj_{number:02d}01").write_text(".START\n\n" + "\n".join(article))
    rows = [
        {"question": passage[0], "human_answers": [" ".join(passage[1:5])]}
        | {"chatgpt_answers": [" ".join([*passage[5:8], "Overall, ask your doctor."])]}
        | {"source": ["finance", "medicine"][number // 8 % 2]}
        for number, passage in enumerate(asked)
    ]
    (folder / "asked.jsonl").write_text("\n".join(map(json.dumps, rows)))
    rows = [
        {
            "text": " ".join(passage[: 2 + n % 5]),
            "grade": n % 4,
            "prompt": n // 4,
            "by": n and "model",
        }
        for n, passage in enumerate(passages[-9:] + [passage[8:] for passage in asked[:8]])
    ]
    pd.DataFrame(rows).to_csv(folder / "rated.csv")
    rated = {"path": "rated.csv", "rating_field": "grade", "group_field": "prompt"}
    linear = {"kind": "linear", "dimension": 4}
    config = {
        "run": "tiny",
        "resamples": 20,
        "shuffles": {"copies": 4, "block": [1, 2], "local": [1]},
        "perturbations": {"copies": 1},
        "corpora": {
            "home": {"sources": [{"path": "home.jsonl"}]},
            "news": {"sources": [{"path": "wsj", "format": "wsj"}]},
            "asked": {"sources": [{"path": "asked.jsonl", "format": "hc3"}]},
            "rated": {"sources": [rated | {"skip": {"by": "0"}}], "split": {"test": 0.4}},
        },
        "backbones": {"minilm": {"model": MINILM}},
        "encoders": {
            "home": linear | {"train_on": ["home"], "test_on": ["home", "news", "asked", "rated"]},
            "both": linear | {"test_on": []},
            "authors": {"kind": "authors", "train_on": ["asked"], "dimension": [1, 2]},
        },
        "classifier": {"block_layers": [8], "local_layers": [8], "learning_rate": 0.03},
        "baselines": {
            "train_on": ["home"],
            "unified": {"width": 8, "epochs": 1},
            "language_model": {"model": GPT2},
            "perturbations": [1, 2],
            "sample": {"documents": 2, "questions": 1, "rated": 6, "corpora": ["home", "rated"]},
        },
    }
    (folder / "run.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    alone = ("embed", "score_perplexity", "score_detectors", "cost", "timing")
    # Most of these jobs' time goes on imports, so two at once are quicker than two threads.
    snakemake(folder, *TARGETS, "--set-threads", *(f"{rule}=1" for rule in alone))
    return folder


@pytest.fixture(scope="module")
def run(folder):
    return folder / "results/tiny"


def table(run, name):
    return pd.read_csv(run / f"tables/{name}.csv").set_index(["task", "method", "metric"])


def test_answers_are_broken_down_by_the_source_that_their_rows_name(run):
    counts = pd.read_csv(run / "tables/detection.csv").query("task == 'answer'").groupby("corpus").n
    assert list(counts.groups) == ["asked", "asked/finance", "asked/medicine"]
    assert counts.max().iloc[0] == counts.max().iloc[1:].sum()


def test_every_baseline_is_on_the_same_pairs_and_perplexity_on_one_sample(run):
    whole, sampled = (table(run, name).loc["block_1"] for name in ("baselines", "perplexity"))
    ours = {f"minilm/home/{s}{cls}" for s in ("spm", "bbscore") for cls in ("", "+cls")}
    methods = {"entity-grid", "minilm/unified", "minilm/cosine", "length", *ours}
    assert set(whole.index.unique("method")) == methods
    assert set(sampled.index.unique("method")) == {"perplexity", *methods}
    assert (set(whole.n), set(sampled.n)) == ({5}, {2})
    sample = pd.read_parquet(run / "sample/home/permutations.parquet")
    drawn = pd.read_parquet(run / "permutations/home/seed0.parquet").iloc[sample.row]
    assert np.array_equal(np.stack(sample.order), np.stack(drawn.order))
    scores = pd.read_parquet(run / "sample/home/perplexity.parquet").set_index("shuffle").perplexity
    wins = scores["original"].to_numpy() < scores["block_1"].to_numpy()
    assert sampled.value["perplexity", "accuracy"] == 100 * wins.mean()


def test_each_kind_of_shuffle_is_judged_by_its_own_ranker(run):
    scores = pd.read_parquet(run / "scores/home/minilm/home/spm+cls/seed0.parquet")
    originals = scores[scores.shuffle == "original"].set_index("document")
    for task, column in (("block_2", "block_ranker"), ("local_1", "local_ranker")):
        copies = scores[scores.shuffle == task]
        lead = originals[column][copies.document].to_numpy() - copies[column].to_numpy()
        actual = table(run, "classifiers").value[task, "minilm/home/spm+cls", "accuracy"]
        assert actual == pytest.approx(50 + 50 * np.sign(lead).mean(), abs=0.01)


def test_every_method_meets_every_perturbation(run):
    accuracies = table(run, "perturbations-sample").value.unstack("task").droplevel("metric")
    assert set(accuracies.columns) == set(PERTURBATIONS)
    assert accuracies.notna().all(axis=None)
    trained = ("entity-grid", "minilm/unified", "minilm/home/spm+cls", "minilm/home/bbscore+cls")
    rankers = {f"{name}/{kind}_ranker" for name in trained for kind in ("block", "local")}
    assert {"perplexity", "length", "minilm/cosine", *rankers} < set(accuracies.index)
    assert (accuracies.reversal["minilm/home/spm"], accuracies.repetition["minilm/home/spm"]) == (
        50,
        0,
    )
    assert (
        accuracies.loop["minilm/home/coherence"]
        == accuracies.repetition["minilm/home/coherence"]
        == 100
    )


def test_agreement_is_spearmans_correlation_of_the_stored_scores(run):
    texts = pd.read_parquet(run / "sentences/rated.parquet").set_index("document")
    splits = pd.read_parquet(run / "documents.parquet").set_index("document").split[texts.index]
    stored = pd.read_parquet(run / "rated/scores/rated/minilm/home/seed0.parquet")
    spm = stored.set_index("document").spm.reindex(texts.index)
    assert (len(texts), spm.isna().sum()) == (16, 3)
    ratings = table(run, "ratings").sort_index()
    for task, values in (("all", spm), ("test", spm[splits == "test"])):
        expected = -values.fillna(values.median()).corr(texts.rating, "spearman")
        row = ratings.loc[task, "minilm/home/spm", "spearman"]
        assert (row.value, row.n) == pytest.approx((expected, len(values)), abs=1e-3)
    words = texts.sentences.map(lambda sentences: len(" ".join(sentences).split()))
    expected = words.corr(texts.rating, "spearman")
    assert ratings.value["all", "length/words", "spearman"] == pytest.approx(expected, abs=1e-3)
    assert {"perplexity", "minilm/home/coherence"} < set(
        ratings.loc["sample"].index.unique("method")
    )
    assert (texts.assign(split=splits).groupby("group").split.nunique() == 1).all()


def test_the_ablation_reads_no_test_document(run):
    ablation = pd.read_csv(run / "tables/ablation.csv")
    assert {"minilm, whole", "minilm, no words", "minilm, no freshness"} < set(ablation.method)
    documents = pd.read_parquet(run / "documents.parquet")
    sizes = documents.groupby(["corpus", "split"]).size()
    assert set(ablation.n[ablation.task == "block_1"]) == {sizes["home", "validation"]}
    assert set(ablation.n[ablation.corpus == "rated"]) == {16 - sizes["rated", "test"]}


def test_a_wsj_copy_is_tested_on_its_later_sections_by_a_model_of_another_corpus(run):
    news = pd.read_parquet(run / "documents.parquet").set_index("document")
    assert news.detail["wsj_0701"] == "9 of the 10 sentences needed"
    assert [news.split[f"wsj_{number}01"] == "test" for number in (13, 14)] == [False, True]
    transfer = table(run, "transfer").loc["block_1"]
    assert (set(transfer.corpus), set(transfer.n)) == ({"news"}, {7})
    assert {"minilm/home/spm", "minilm/unified"} <= set(transfer.index.unique("method"))
    covariances = pd.read_parquet(run / "models/minilm/home/seed0/covariance.parquet")
    assert list(covariances.domain) == ["home"]


def test_a_training_document_that_recurs_in_another_corpus_test_is_left_out(run):
    leak = pd.read_parquet(run / "documents.parquet").set_index("document").loc["leak"]
    assert leak.detail == "shares most sentences with wsj_2001 (news, test)"
    listed = pd.read_parquet(run / "overlap.parquet").set_index("document")
    assert listed.left_out["leak"]


def test_detection_counts_how_often_the_machines_answer_scores_higher(run):
    pairs = pd.read_parquet(run / "answers/asked/pairs.parquet").query("split == 'test'")
    scores = pd.read_parquet(run / "answers/asked/minilm/home/seed0.parquet")
    answers = scores[scores.task == "with_question"].set_index("document")
    wins = answers.spm_human[pairs.human].to_numpy() < answers.spm_machine[pairs.machine].to_numpy()
    cell = "with_question", "minilm/home/spm/human-machine", "accuracy"
    assert table(run, "detection-grid").value[cell] == pytest.approx(100 * wins.mean(), abs=0.01)
    of_each_source = table(run, "detection").value["answer", "minilm/authors/spm", "accuracy"]
    assert of_each_source.tolist() == [100, 100, 100]
    sampled = table(run, "detectors").loc["answer"]
    slow = {"log-likelihood", "fast-detectgpt", "detectgpt-1", "detectgpt-2"}
    assert slow | {"minilm/home/spm", "length/words"} <= set(sampled.index.unique("method"))
    assert set(sampled.n) == {1}
    assert table(run, "cost").value["answer", "detectgpt-2", "passes"] == 3


def test_identification_takes_the_domain_of_highest_likelihood(run):
    scores = pd.read_parquet(run / "domains/minilm/both/seed0.parquet").query("domain == 'news'")
    chosen = scores.loc[scores.groupby("document").loglik.idxmax()].candidate
    shares = table(run, "identification").query("corpus == 'news'").value
    expected = 100 * (chosen == "home").mean()
    assert shares["as_home", "minilm/both/loglik", "share"] == pytest.approx(expected, abs=0.01)
    for name in ("confusion", "domain-covariances", "timing"):
        assert (run / f"figures/{name}.png").read_bytes().startswith(b"\x89PNG")


def test_a_target_that_lacks_its_corpus_says_what_it_needs(tmp_path):
    assert "needs an encoder whose `test_on` has a corpus of `format: hc3`" in snakemake(
        tmp_path, "-n", "detectors", ok=False
    )


def test_the_parser_finds_subjects_objects_and_other_nouns(folder, tmp_path):
    parser = load_parser(next((folder / "results/cache/downloads").glob("*/*.conda")))
    entities = roles(parser("The steel mill hired men and women in the spring."))
    assert entities == {"steel": "S", "mill": "S", "man": "O", "woman": "O", "spring": "X"}
    assert roles(parser("The mill was closed by its owner.")) == {"mill": "O", "owner": "X"}
    with pytest.raises(InputError, match="not a spaCy model"):
        load_parser(folder / "run.yaml")
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(InputError, match="has no dependency parser"):
        load_parser(tmp_path)


def audit(capsys, run, *flags):
    status = main(["audit", str(run), "--format", "jsonl", *flags])
    return status, list(map(json.loads, capsys.readouterr().out.splitlines()))


def faults(capsys, run):
    status, rows = audit(capsys, run)
    statuses = {r["path"].removeprefix(f"{run}/"): r["status"] for r in rows if r["status"] != "ok"}
    assert status == bool(set(statuses.values()) - {"unrecorded"})
    return statuses


@pytest.fixture
def copy(folder, tmp_path):
    """Moved and renamed."""
    moved = shutil.copytree(folder, tmp_path / "moved")
    return (moved / "results/tiny").rename(moved / "results/renamed")


def test_an_untouched_run_passes_the_audit_wherever_it_lies(capsys, copy):
    assert faults(capsys, copy) == {}
    (copy / "tables/mine.csv").touch()
    assert faults(capsys, copy) == {"tables/mine.csv": "unrecorded"}


def test_the_audit_finds_an_edited_table_and_a_lost_figure(capsys, copy):
    (copy / "tables/transfer.csv").write_text("value\n100\n")
    (copy / "figures/timing.png").unlink()
    expected = {"tables/transfer.csv": "changed", "figures/timing.png": "missing"}
    assert faults(capsys, copy) == expected


@pytest.mark.parametrize("status", ["changed", "missing", "cut"])
def test_the_audit_follows_a_fault_to_all_that_was_made_from_it_and_no_further(
    capsys, copy, status
):
    name = "scores/home/entity-grid/seed0.parquet"
    scores, record = artifacts.read_table(copy / name, "scores"), artifacts.any_record(copy / name)
    (copy / name).unlink()
    if status == "changed":
        artifacts.write_table(copy / name, scores.slice(1), record)
    elif status == "cut":
        (copy / name).write_bytes(b"PAR1")
    made = ["metrics/home/entity-grid.parquet", "sample/home/metrics.parquet"]
    made += [f"tables/{t}.{k}" for t in ("baselines", "perplexity") for k in ("csv", "md", "tex")]
    expected = {name: status.replace("cut", "changed")} | dict.fromkeys(made, "stale")
    assert faults(capsys, copy) == expected


def test_every_result_rests_on_the_corpora_and_their_overlap_check(capsys, copy):
    source = copy.parents[1] / "wsj/wsj_0801"
    source.write_text(source.read_text() + "\nOne more.")
    statuses = faults(capsys, copy)
    assert statuses[str(source.parent)] == "changed"
    tables = {f"tables/{path.name}" for path in (copy / "tables").iterdir()} - {"tables/timing.csv"}
    assert {statuses[name] for name in ("documents.parquet", *tables)} == {"stale"}


def test_the_audit_shows_a_documents_sentences_shuffles_and_scores(capsys, run):
    drawn = pd.read_parquet(run / "sample/home/permutations.parquet").iloc[-1]
    _, (description,) = audit(capsys, run, "--document", drawn.document)
    assert (description["split"], len(description["sentences"])) == ("test", 14)
    scores = pd.DataFrame(description["scores"]).groupby("method")
    stored = pd.read_parquet(run / "scores/home/minilm/home/seed0.parquet")
    expected = stored[stored.document == drawn.document].spm
    damaged = pd.read_parquet(run / "perturbed/scores/home/minilm/home/seed0.parquet")
    expected = [*expected, *damaged[damaged.document == drawn.document].spm]
    spm_rows = scores.get_group("minilm/home/spm")
    assert list(spm_rows.value) == expected
    assert [description["shuffles"][row]["shuffle"] for row in spm_rows.row] == list(spm_rows.task)
    row = scores.get_group("perplexity").set_index("task").row[drawn.shuffle]
    assert description["shuffles"][row]["order"] == list(drawn.order)
    assert main(["audit", str(run), "--document", drawn.document]) == 0
    text = capsys.readouterr().out
    assert all(
        part in text for part in (description["sentences"][3], "original   0-13", "entity-grid")
    )


def test_the_audit_shows_an_answers_scores_and_why_a_document_has_none(capsys, run):
    pair = pd.read_parquet(run / "answers/asked/pairs.parquet").query("sampled").iloc[0]
    assert main(["audit", str(run), "--document", pair.human]) == 0
    assert "fast-detectgpt" in capsys.readouterr().out
    assert main(["audit", str(run), "--document", "wsj_0701"]) == 0
    assert "Left out (too short: 9 of" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("place", "flags", "message"),
    [
        ("gone", [], "gone: no such folder"),
        ("results", [], "this is not the folder of a run; name one of "),
        ("results/tiny", ["--document", "wsj_801"], "the nearest are wsj_"),
        ("results/tiny", ["--document", "s1", "--corpus", "x"], "no corpus is named 'x'"),
    ],
)
def test_the_audit_says_what_it_cannot_find(capsys, folder, place, flags, message):
    assert main(["audit", str(folder / place), *flags]) == 1
    assert message in capsys.readouterr().err
