"""A few answers and every detector -> the time and the model passes that each spends on one."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from bridgescore import artifacts
from bridgescore.backbone.causal import CausalModel
from bridgescore.backbone.model import Backbone
from bridgescore.backbone.refill import Refiller
from bridgescore.baselines import detectors
from bridgescore.bridge.encoder import Encoder
from bridgescore.bridge.likelihood import spm
from bridgescore.evaluation.answers import AUTHORS
from bridgescore.evaluation.bootstrap import estimate, weightings
from bridgescore.report import markup
from bridgescore.report.tables import with_paper
from bridgescore.scoring.model import embedding_of
from bridgescore.stages import language_models, loading

Detector = Callable[[list[str]], object]  # takes sentences

_PAIRS = 3
_CAPTION = (
    "For each answer, one at a time, with the models loaded and nothing cached, on device {}. "
    "Ratio: of the time to the first row's. Passes: how often a language model reads the text; "
    "DetectGPT also writes each variant with a second model. Intervals resample the answers. "
)


def run(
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
    methods = {
        f"{name}/spm": (1, _bridge(encoder, covariance, device))
        for name, encoder, covariance in zip(settings["models"], encoders, covariances, strict=True)
    }
    methods["length/words"] = 0, lambda own: len(" ".join(own).split())
    methods["log-likelihood"] = 1, lambda own: causal.surprise(" ".join(own))
    methods["fast-detectgpt"] = 1, lambda own: causal.surprise(" ".join(own), moments=True)
    for count in settings["perturbations"]:
        refiller = language_models.refiller(mask_model, device)
        methods[f"detectgpt-{count}"] = 1 + count, partial(_detectgpt, causal, refiller, count)
    for _, detect in methods.values():
        detect(["A first call is slow.", "It is not timed.", "The rest are."])
    seconds = [[_timed(detect, texts[name]) for _, detect in methods.values()] for name in names]
    passes = {name: count for name, (count, _) in methods.items()}
    rows = _rows(np.array(seconds), passes, settings["resamples"])
    long = with_paper([row | {"corpus": loading.corpus_of(pairs, "pairs")} for row in rows])
    caption = _CAPTION.format(causal.device) + settings["note"]
    markup.write_all(out / "cost", "Cost of each detector (the paper's Table 8)", caption, long)


def _bridge(encoder: Path, covariance: Path, device: str) -> Detector:
    encode, record = Encoder.load(encoder)
    spec, pooling = embedding_of(record)
    backbone, (matrix, _) = Backbone(spec, device=device), loading.covariance_of(covariance, None)
    return lambda own: spm(encode(backbone.embed(own).pooled[pooling]), matrix)


def _detectgpt(model: CausalModel, refiller: Refiller, count: int, sentences: list[str]) -> float:
    text = " ".join(sentences)
    others = [model.surprise(variant) for variant in refiller.variants(text, count)]
    return detectors.detectgpt(model.surprise(text), others)


def _timed(detect: Detector, sentences: list[str]) -> float:
    start = time.perf_counter()
    detect(sentences)
    return time.perf_counter() - start


def _rows(seconds: Any, passes: dict[str, int], resamples: int) -> Iterator[dict[str, Any]]:
    """`seconds` is (answers, methods)."""
    count = len(seconds)
    means = weightings(count, resamples) @ seconds
    for index, (method, own) in enumerate(passes.items()):
        for metric, values in (
            ("milliseconds", 1000 * means[:, index] / count),
            ("ratio", means[:, index] / means[:, 0]),
            ("passes", np.full(2, float(own))),
        ):
            yield {"task": "answer", "method": method, "metric": metric} | estimate(values, count)
