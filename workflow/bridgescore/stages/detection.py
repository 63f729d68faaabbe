"""Pairs of answers and models' scores of them -> the tables of human against machine text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from bridgescore import artifacts
from bridgescore.evaluation import detection
from bridgescore.evaluation.answers import AUTHORS, TRAINING
from bridgescore.report import markup
from bridgescore.report.tables import with_paper
from bridgescore.stages import loading

CAPTION = (
    "In %, with a 95% interval from resampling test questions; the mean over seeds. Accuracy: how "
    "often the machine's answer scores higher than the person's to the same question. AUROC: "
    "than a person's to any question. Matched: the longer answer has at most a fifth more words."
)
_GRID = (
    "Accuracy in %, with a 95% interval from resampling test questions; the mean over seeds. A row "
    "ends with the text that fits the covariance for the human answer, and then that for the "
    "machine's. Where the two differ, the score uses the label, and is no detector."
)

Scored = Mapping[str, Sequence[pd.DataFrame]]  # a model's scores under each seed


def run(*, pairs: list[Path], scores: list[Path], settings: dict[str, Any], out: Path) -> None:
    rows, grid, resamples = [], [], settings["resamples"]
    for corpus, tested, scored in by_corpus(pairs, scores, settings):
        found = methods(tested, scored)
        rows += subset_rows(corpus, tested, tested[tested.matched], found, resamples)
        if tested.source.nunique() > 1:
            for source, own in tested.groupby("source"):
                rows += subset_rows(f"{corpus}/{source}", own, own[own.matched], found, resamples)
        cells = detection.rows(tested, _grid_methods(scored), ["accuracy"], resamples)
        grid += [row | {"corpus": corpus} for row in cells]
    notes = f" {settings['remark']} {settings['note']}"
    title = "Human against machine answers (the paper's Table 3)"
    markup.write_all(out / "detection", title, CAPTION + notes, with_paper(rows))
    title = "Covariances for human and machine answers (the paper's Tables 6 and 7)"
    markup.write_all(out / "detection-grid", title, _GRID + notes, with_paper(grid))


def by_corpus(
    pairs: list[Path], scores: list[Path], settings: dict[str, Any]
) -> Iterator[tuple[str, pd.DataFrame, Scored]]:
    """Each corpus, its test pairs and their scores. `scores` runs in step with the `results`."""
    scored: dict[str, dict[str, list[pd.DataFrame]]] = defaultdict(lambda: defaultdict(list))
    for (corpus, model, _), path in zip(settings["results"], scores, strict=True):
        scored[corpus][model].append(artifacts.read_frame(path, "answer-scores"))
    for path in pairs:
        corpus, frame = loading.corpus_of(path, "pairs"), artifacts.read_frame(path, "pairs")
        yield corpus, frame[frame.split == "test"], scored[corpus]


def methods(pairs: pd.DataFrame, scored: Scored) -> dict[str, detection.Scores]:
    found = {}
    for model, frames in scored.items():
        for name in ("spm", "bbscore"):
            found[f"{model}/{name}"] = detection.column(frames, f"{name}_{TRAINING}")
        found[f"{model}/likelihood-ratio"] = detection.column(frames, "likelihood-ratio")
    return found | {f"length/{u}": detection.length(pairs, u) for u in ("words", "sentences")}


def subset_rows(
    corpus: str,
    pairs: pd.DataFrame,
    matched: pd.DataFrame,
    found: Mapping[str, detection.Scores],
    resamples: int,
) -> list[dict[str, Any]]:
    return [
        row | {"corpus": corpus, "task": row["task"] + suffix}
        for suffix, own in (("", pairs), ("_matched", matched))
        for row in detection.rows(own, found, list(detection.METRICS), resamples)
    ]


def _grid_methods(scored: Scored) -> dict[str, detection.Scores]:
    cells = [(TRAINING, TRAINING), *product(AUTHORS, AUTHORS)]
    return {
        f"{model}/{name}/{a}-{b}": detection.column(frames, f"{name}_{a}", f"{name}_{b}")
        for model, frames in scored.items()
        for name in ("spm", "bbscore")
        for a, b in cells
    }
