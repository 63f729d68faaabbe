"""The stages that time methods side by side."""

import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bridgescore.backbone import language_models
from bridgescore.baselines import detectors
from bridgescore.bridge.dense import dense_spm, time_precision
from bridgescore.bridge.encoder import Encoder
from bridgescore.bridge.likelihood import spm
from bridgescore.evaluation.answers import AUTHORS
from bridgescore.evaluation.bootstrap import estimate, weightings
from bridgescore.registry.tables import BY_NAME
from bridgescore.report import markup
from bridgescore.report.figures.canvas import save
from bridgescore.report.figures.timing import draw
from bridgescore.report.rows import COLUMNS, Content
from bridgescore.scoring.model import embedding_of
from bridgescore.store import artifacts, loading
from bridgescore.store.files import write_text
from bridgescore.store.layout import model_of
from bridgescore.store.seeding import generator

_LENGTHS = (10, 20, 50, 100, 200, 500, 1000, 2000)
_DIMENSION, _REPEATS = 32, 7
Detector = Callable[[list[str]], object]  # takes sentences

_PAIRS = 3


def timing(*, out: Path) -> None:
    random, covariance, rows = generator("timing"), np.eye(_DIMENSION), []
    for length in _LENGTHS:
        path = random.normal(size=(length, _DIMENSION)).cumsum(axis=0)
        dense = partial(dense_spm, precision=time_precision(length))
        for method, score in (("spm", spm), ("dense", dense)):
            _, *seconds = timeit.repeat(
                partial(score, path, covariance), number=1, repeat=1 + _REPEATS
            )
            low, value, high = 1e6 * np.percentile(seconds, [0, 50, 100])
            task = f"sentences_{length}"
            rows.append(
                ("simulated", task, method, "microseconds", value, low, high, _REPEATS, None)
            )
    long = pd.DataFrame(rows, columns=COLUMNS)
    write_text(out / "tables/timing.csv", markup.csv(long))
    note = (
        f"Simulated trajectories in {_DIMENSION} dimensions. Neither embedding nor the dense "
        "formula's inverse is timed. "
        f"The median and range of {_REPEATS} runs, side by side on one thread."
    )
    save(draw(long), out / "figures/timing", "Time to score one document", note)


def cost(
    *,
    pairs: Path,
    sentences: Path,
    encoders: list[Path],
    covariances: list[Path],
    model: Path,
    mask_model: Path,
    settings: dict[str, Any],
    device: str,
    out: Path,
) -> None:
    frame, texts = artifacts.read_frame(pairs, "pairs"), loading.sentences(sentences)
    names = frame[frame.sampled][list(AUTHORS)].to_numpy()[:_PAIRS].ravel()
    causal = language_models.causal_model(model, device)
    fitted = {model_of(path): path for path in covariances}
    methods = {
        f"{model_of(path)}/spm": (1, _bridge(path, fitted[model_of(path)], device))
        for path in encoders
    }
    methods["length/words"] = 0, lambda answer: len(" ".join(answer).split())
    methods["log-likelihood"] = 1, lambda answer: causal.surprise(" ".join(answer))
    methods["fast-detectgpt"] = 1, lambda answer: causal.surprise(" ".join(answer), moments=True)
    for count in settings["perturbations"]:
        mask_filler = language_models.mask_filler(mask_model, device)
        methods[f"detectgpt-{count}"] = 1 + count, partial(_detectgpt, causal, mask_filler, count)
    for _, detect in methods.values():
        detect(["A first call is slow.", "It is not timed.", "The rest are."])
    seconds = [[_timed(detect, texts[name]) for _, detect in methods.values()] for name in names]
    passes = {name: count for name, (count, _) in methods.items()}
    rows = _rows(np.array(seconds), passes, settings["resamples"])
    content = Content([row | {"corpus": loading.corpus_of(pairs, "pairs")} for row in rows])
    markup.write_table(out, BY_NAME["cost"], content, settings | {"device": causal.device})


def _bridge(encoder: Path, covariance: Path, device: str) -> Detector:
    from bridgescore.backbone.model import Backbone  # `timing` does without torch

    encode, record = Encoder.load(encoder)
    spec, pooling = embedding_of(record)
    backbone, (matrix, _) = Backbone(spec, device=device), loading.covariance_of(covariance, None)
    return lambda answer: spm(encode(backbone.embed(answer).pooled[pooling]), matrix)


def _detectgpt(model: Any, mask_filler: Any, count: int, sentences: list[str]) -> float:
    text = " ".join(sentences)
    others = [model.surprise(variant) for variant in mask_filler.variants(text, count)]
    return detectors.detectgpt(model.surprise(text), others)


def _timed(detect: Detector, sentences: list[str]) -> float:
    start = time.perf_counter()
    detect(sentences)
    return time.perf_counter() - start


def _rows(seconds: Any, passes: dict[str, int], resamples: int) -> Iterator[dict[str, Any]]:
    """`seconds` is (answers, methods)."""
    count = len(seconds)
    means = weightings(count, resamples) @ seconds
    for index, (method, readings) in enumerate(passes.items()):
        for metric, values in (
            ("milliseconds", 1000 * means[:, index] / count),
            ("ratio", means[:, index] / means[:, 0]),
            ("passes", np.full(2, float(readings))),
        ):
            yield {"task": "answer", "method": method, "metric": metric} | estimate(values, count)
