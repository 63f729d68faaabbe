"""The causal model's tables, against scipy and against counting."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu, spearmanr

from bridgescore.report.tables import causal

METHODS = {"ours": "coherence"}


def test_each_way_to_correlate_is_spearmans():
    random = np.random.default_rng(0)
    texts = pd.DataFrame(random.normal(size=(90, 3)), columns=["rating", "raw", "words"])
    texts = texts.assign(set="a", group=np.arange(90) // 3, system=list("xyz") * 30)
    texts.raw = (texts.raw + texts.rating).mask(texts.words < -1)
    texts.index += 100
    actual = {n: v[0] for n, v, _ in causal.correlations(texts, "raw", 20, within=False)}

    def spearman(part, filling):
        return spearmanr(part.raw.fillna(filling), part.rating).statistic

    assert actual["all"] == pytest.approx(spearman(texts, -99))
    assert actual["median"] == pytest.approx(spearman(texts, texts.raw.median()))
    assert actual["scored"] == pytest.approx(spearman(texts.dropna(), 0))
    by_system = [spearman(part, -99) for _, part in texts.groupby("system")]
    assert actual["within_systems"] == pytest.approx(np.mean(by_system))


@pytest.fixture
def texts():
    random = np.random.default_rng(0)
    rows = [
        (name, passage, perturbation, random.random() ** power, passage % 2, 10)
        for name in "ab"
        for passage in range(20)
        for perturbation, power in [("original", 2), ("salad", 4)][: 1 + (passage % 3 == 0)]
    ]
    columns = ["set", "passage", "perturbation", "coherence", "flagged", "transitions"]
    return pd.DataFrame(rows, columns=columns)


def test_separation_is_measured_against_every_original_or_against_a_copys_own(texts):
    undamaged, salad = (
        part.set_index(["set", "passage"]).coherence for _, part in texts.groupby("perturbation")
    )
    (auroc,), (accuracy,) = (
        causal.separation(texts, METHODS, ["salad"], 20, m) for m in ("auroc", "accuracy")
    )
    assert auroc["value"] == pytest.approx(
        100 * mannwhitneyu(undamaged, salad).statistic / (40 * 14)
    )
    assert accuracy["value"] == pytest.approx(100 * (undamaged[salad.index] > salad).mean())
    (gain,) = causal.gains(texts, METHODS, ["salad"], 20)
    assert (gain["value"], gain["n"]) == (pytest.approx(100 * (salad - undamaged).mean()), 14)


def test_false_alarms_count_originals_alone(texts):
    under, flagged = causal.false_alarms(texts, METHODS, 20)
    undamaged = texts[texts.perturbation == "original"]
    assert under["value"] == pytest.approx(100 * (undamaged.coherence < 0.05).mean())
    assert under["low"] < under["value"] < under["high"]
    assert (flagged["value"], flagged["n"]) == (pytest.approx(5), 400)
