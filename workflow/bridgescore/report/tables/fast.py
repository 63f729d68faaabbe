"""The tables of the distilled model, from its scores of each passage and copy."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from bridgescore.coherence.causal.causal_files import KEYS
from bridgescore.coherence.causal.examples import DEGRADING
from bridgescore.coherence.interface import PARTS
from bridgescore.evaluation.bootstrap import estimate, percent, weightings
from bridgescore.evaluation.shuffles import ORIGINAL
from bridgescore.registry.tables import Table
from bridgescore.report.rows import Content, Row, Settings
from bridgescore.report.tables.causal import THRESHOLD, agreements, false_alarms, separation
from bridgescore.scoring.screening import is_close
from bridgescore.store import artifacts
from bridgescore.store.layout import Files

_MARGINS = 0, 0.5, 1, 1.5


def ratings(table: Table, files: Files, settings: Settings) -> Content:
    methods = {"fast": "raw", "length": "words"} | {f"fast/{part}": part for part in PARTS}
    return agreements(_scores(files, "student", "rated"), methods, settings)


def domains(table: Table, files: Files, settings: Settings) -> Content:
    tested, resamples = _scores(files, "student", "test"), settings["resamples"]
    return Content(
        row | {"corpus": corpus}
        for corpus, texts in [("all", tested), *tested.groupby("set")]
        for row in chain(
            false_alarms(texts, {"fast": "coherence"}, resamples),
            separation(
                texts,
                {"fast": "raw"},
                DEGRADING[: None if texts is tested else 1],
                resamples,
                "auroc",
            ),
        )
    )


def teacher(table: Table, files: Files, settings: Settings) -> Content:
    student, taught = (_scores(files, role, "test") for role in ("student", "teacher"))
    both = student.merge(taught, on=KEYS, suffixes=("", "_teacher")).dropna(subset="coherence")
    is_original = both.perturbation == ORIGINAL
    return Content(
        row | {"corpus": corpus, "method": "fast"}
        for corpus, texts in (("originals", both[is_original]), ("copies", both[~is_original]))
        for row in _against_teacher(texts, settings["resamples"])
    )


def _against_teacher(texts: pd.DataFrame, resamples: int) -> Iterator[Row]:
    passages = texts.groupby(["set", "passage"]).ngroup().to_numpy()
    weights = weightings(passages.max() + 1, resamples)[:, passages]
    own, taught = texts.coherence.to_numpy(), texts.coherence_teacher.to_numpy()
    measures = {("difference", "mean"): own - taught, ("difference", "absolute"): abs(own - taught)}
    for margin in _MARGINS:
        close = np.array([is_close(score, THRESHOLD, margin) for score in own])
        measures[f"margin_{margin}", "rescored"] = close
        measures[f"margin_{margin}", "same"] = close | ((own < THRESHOLD) == (taught < THRESHOLD))
    for (task, metric), values in measures.items():
        yield {"task": task, "metric": metric} | estimate(percent(weights, values), len(texts))


def _scores(files: Files, role: str, use: str) -> pd.DataFrame:
    frame = pd.concat(artifacts.read_frame(p, "passage-scores") for p in files["passage-scores"])
    return frame[(frame.role == role) & (frame.use == use)]
