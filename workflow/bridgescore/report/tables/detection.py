"""Pairs of answers and models' scores of them -> the tables of human against machine text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import pandas as pd

from bridgescore.evaluation import answers
from bridgescore.evaluation.answers import AUTHORS, TRAINING
from bridgescore.registry.tables import Table
from bridgescore.report.rows import Content, Settings
from bridgescore.store import artifacts
from bridgescore.store.layout import Files, by_corpus, place_of

_KIND = "answer-scores"
Scored = Mapping[str, Sequence[pd.DataFrame]]  # a model's scores under each seed


def build(table: Table, files: Files, settings: Settings) -> Content:
    rows, resamples = [], settings["resamples"]
    for corpus, pairs, scored in _corpora(files):
        scores = _methods(pairs, scored)
        rows += _rows(corpus, pairs, pairs[pairs.matched], scores, resamples)
        if pairs.source.nunique() > 1:
            for source, part in pairs.groupby("source"):
                rows += _rows(f"{corpus}/{source}", part, part[part.matched], scores, resamples)
    return Content(rows, settings["remark"])


def grid(table: Table, files: Files, settings: Settings) -> Content:
    rows = [
        row | {"corpus": corpus}
        for corpus, pairs, scored in _corpora(files)
        for row in answers.rows(pairs, _grid_methods(scored), ["accuracy"], settings["resamples"])
    ]
    return Content(rows, settings["remark"])


def sample(table: Table, files: Files, settings: Settings) -> Content:
    """With the detectors that ask a language model."""
    detectors = by_corpus((p for p in files[_KIND] if p.stem == "detectors"), _KIND)
    rows = []
    for corpus, pairs, scored in _corpora(files):
        frame = artifacts.read_frame(detectors[corpus], _KIND)
        slow = {
            name: answers.column([frame], name) for name in frame.columns.drop(["document", "task"])
        }
        samples = pairs[pairs.sampled], pairs[pairs.sampled_matched]
        rows += _rows(corpus, *samples, slow | _methods(pairs, scored), settings["resamples"])
    scoring, filling = artifacts.read_record(detectors[corpus], _KIND)["parameters"]["models"]
    return Content(rows, f"{scoring} scores text, and {filling} fills masks. {settings['remark']}")


def _corpora(files: Files) -> Iterator[tuple[str, pd.DataFrame, Scored]]:
    """Each corpus, its test pairs and the models' scores of them."""
    scored: dict[str, dict[str, list[pd.DataFrame]]] = defaultdict(lambda: defaultdict(list))
    for path in (path for path in files[_KIND] if path.stem != "detectors"):
        corpus, model, _ = place_of(path)
        scored[corpus][model].append(artifacts.read_frame(path, _KIND))
    for corpus, path in by_corpus(files["pairs"], "pairs").items():
        frame = artifacts.read_frame(path, "pairs")
        yield corpus, frame[frame.split == "test"], scored[corpus]


def _methods(pairs: pd.DataFrame, scored: Scored) -> dict[str, answers.Scores]:
    scores = {}
    for model, frames in scored.items():
        for name in ("spm", "bbscore"):
            scores[f"{model}/{name}"] = answers.column(frames, f"{name}_{TRAINING}")
        for name in ("likelihood-ratio", "spm-shuffled", "spm-order"):
            if all(name in frame for frame in frames):  # the first release had only the first
                scores[f"{model}/{name}"] = answers.column(frames, name)
    return scores | {f"length/{u}": answers.length(pairs, u) for u in ("words", "sentences")}


def _rows(
    corpus: str,
    pairs: pd.DataFrame,
    matched: pd.DataFrame,
    scores: Mapping[str, answers.Scores],
    resamples: int,
) -> list[dict[str, Any]]:
    return [
        row | {"corpus": corpus, "task": row["task"] + suffix}
        for suffix, subset in (("", pairs), ("_matched", matched))
        for row in answers.rows(subset, scores, list(answers.METRICS), resamples)
    ]


def _grid_methods(scored: Scored) -> dict[str, answers.Scores]:
    cells = [(TRAINING, TRAINING), *product(AUTHORS, AUTHORS)]
    return {
        f"{model}/{name}/{a}-{b}": answers.column(frames, f"{name}_{a}", f"{name}_{b}")
        for model, frames in scored.items()
        for name in ("spm", "bbscore")
        for a, b in cells
    }
