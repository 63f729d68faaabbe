"""The two adapters, with the real libraries."""

import json

import pytest

from samples import DOC, STORY

pytestmark = pytest.mark.slow

TEXTS = [" ".join(STORY), "The mill opened early. " * 9, "Hi.", DOC]


@pytest.fixture(autouse=True)
def network(command, tmp_path, monkeypatch):
    for name in ("HF_MODULES_CACHE", "HF_METRICS_CACHE", "HF_EVALUATE_CACHE"):
        monkeypatch.setenv(name, str(tmp_path / name))


def test_evaluate_loads_the_metric_and_gets_the_scorers_values(scorer):
    import evaluate

    from bridgescore.integrations import evaluate_metric

    metric = evaluate.load(evaluate_metric.__file__)
    metric.add_batch(predictions=TEXTS[:2])
    result = metric.compute(predictions=TEXTS[2:], device="cpu")
    expected = [score.coherence for score in scorer.score(TEXTS)]
    assert result["coherence"] == pytest.approx(expected, abs=1e-5)
    assert result["mean_coherence"] == pytest.approx(sum(filter(None, expected)) / 4, abs=1e-5)
    assert result["signature"] == scorer.signature


def test_a_datatrove_pipeline_keeps_what_passes_and_says_why_the_rest_did_not(tmp_path, scorer):
    from datatrove.data import Document
    from datatrove.executor import LocalPipelineExecutor
    from datatrove.pipeline.writers import JsonlWriter

    from bridgescore.integrations.datatrove_filter import CoherenceFilter

    kept, dropped = (JsonlWriter(str(tmp_path / n), compression=None) for n in ("kept", "dropped"))
    documents = [Document(text, str(n)) for n, text in enumerate(TEXTS[:3])]
    steps = [documents, CoherenceFilter(exclusion_writer=dropped, device="cpu"), kept]
    LocalPipelineExecutor(steps, logging_dir=str(tmp_path / "logs")).run()
    (good,), bad = (
        [
            json.loads(line)["metadata"]
            for line in (tmp_path / n / "00000.jsonl").read_text().splitlines()
        ]
        for n in ("kept", "dropped")
    )
    assert good["coherence"] == pytest.approx(scorer.score(TEXTS[0])[0].coherence, abs=1e-5)
    assert [row["filter_reason"] for row in bad] == ["incoherent", "unscored"]
