"""The held-out scores of the causal model and of its baselines -> its tables."""

from collections import defaultdict
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from bridgescore.coherence.causal.examples import DEGRADING, TESTING
from bridgescore.coherence.interface import PARTS
from bridgescore.evaluation import held_out
from bridgescore.evaluation.bootstrap import estimate
from bridgescore.registry.tables import Table
from bridgescore.report.rows import Content, Row, Settings
from bridgescore.store import artifacts
from bridgescore.store.layout import Files

_PARTS = {f"causal/{part}": part for part in PARTS}
_INFLATING = "synonyms", "padding"


def ratings(table: Table, files: Files, settings: Settings) -> Content:
    rows: list[Row] = []
    mixed = defaultdict(list)
    for name, texts in _scores(files, "rated").groupby("set", sort=False):
        within = name in settings["within"]
        for method, column in (_methods(settings) | _PARTS).items():
            for task, values, count in held_out.correlations(
                texts, column, settings["resamples"], within=within
            ):
                rows.append(
                    {"corpus": name, "task": task, "method": method} | estimate(values, count)
                )
                if name in settings["mixed"]:
                    mixed[method, task].append(values)
    means: list[Row] = [
        {"corpus": "mean", "task": task, "method": method} | estimate(np.mean(sets, 0), len(sets))
        for (method, task), sets in mixed.items()
    ]
    return Content(row | {"metric": "spearman"} for row in (*means, *rows))


def domains(table: Table, files: Files, settings: Settings) -> Content:
    tested, resamples, rows = _scores(files, "test"), settings["resamples"], []
    bounded = {"causal": "coherence", Path(settings["baseline"]).name: "baseline"}
    for corpus, texts in [("all", tested), *tested.groupby("set")]:
        pooled = texts is tested
        parts = chain(
            held_out.false_alarms(texts, bounded, resamples),
            held_out.separation(
                texts,
                _methods(settings),
                DEGRADING if pooled else DEGRADING[:1],
                resamples,
                "auroc",
            ),
            held_out.gains(texts, bounded, _INFLATING, resamples) if pooled else [],
        )
        rows += [row | {"corpus": corpus} for row in parts]
    return Content(rows)


def copies(table: Table, files: Files, settings: Settings) -> Content:
    parts: list[tuple[object, pd.DataFrame, list[str]]] = [
        ("all", _scores(files, "test"), list(TESTING))
    ]
    for name, texts in _scores(files, "shuffled").groupby("set"):
        parts.append((name, texts, ["shuffle", "reversal"]))
    methods, resamples = _methods(settings) | _PARTS, settings["resamples"]
    return Content(
        row | {"corpus": corpus}
        for corpus, texts, perturbations in parts
        for row in held_out.separation(texts, methods, perturbations, resamples, "accuracy")
    )


def _methods(settings: Settings) -> dict[str, str]:
    """Each one's column."""
    baseline = Path(settings["baseline"]).name
    return {"causal": "raw", baseline: "baseline", "perplexity": "perplexity", "length": "words"}


def _scores(files: Files, use: str) -> pd.DataFrame:
    """Of the sets of one use, with the baseline's. In each column, higher is better."""
    frames = [artifacts.read_frame(path, "passage-scores") for path in files["passage-scores"]]
    (scores,) = (frame for frame in frames if "baseline" not in frame)
    merged = scores.merge(pd.concat(frame for frame in frames if "baseline" in frame), how="left")
    return merged.assign(perplexity=-merged.perplexity)[merged.use == use]
