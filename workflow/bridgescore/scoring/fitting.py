"""Fit a model for a user's own domain, in one pass over a stream of texts."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from bridgescore import artifacts
from bridgescore.backbone import hub
from bridgescore.backbone.spec import POOLINGS, BackboneSpec
from bridgescore.baselines.cosine import cosine
from bridgescore.bridge.encoder import Encoder
from bridgescore.bridge.likelihood import Array, spm
from bridgescore.bridge.linear import Moments
from bridgescore.coherence import fitting
from bridgescore.coherence.corpus import Corpus
from bridgescore.coherence.model import Coherence
from bridgescore.corpus.segmentation import SEGMENTER, encodable
from bridgescore.corpus.source import Text
from bridgescore.errors import InputError
from bridgescore.evaluation.bootstrap import interval, resample
from bridgescore.evaluation.insertion import INSERTION
from bridgescore.evaluation.selection import HeldOut, Trial, grid, mean_by_task, trials
from bridgescore.evaluation.shuffles import PAPER_SHUFFLES
from bridgescore.scoring.documents import Embedding
from bridgescore.scoring.holdout import Held, Holdout
from bridgescore.scoring.language import detect
from bridgescore.scoring.model import Model
from bridgescore.scoring.results import Accuracy

ENGLISH = BackboneSpec("intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52", layer=10)
MULTILINGUAL = BackboneSpec(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)

_CANDIDATES = {"dimension": [8, 16, 32, 48], "ridge": [0.1, 0.3, 1.0, 3.0], "between": [0, 0.25]}
_CHOSEN_BY = ("block_1", INSERTION)
_SHRINKAGE, _SEED = 1e-3, 0
_FEWEST, _ENOUGH = 20, 200  # documents
_LANGUAGE_SAMPLE = 20  # documents
_SHOWN_REASONS = 5

log = logging.getLogger(__name__)


def fit(
    texts: Iterable[Text],
    *,
    backbone: str | None,
    revision: str | None,
    pooling: str,
    language: str | None,
    device: str,
    precision: str,
    progress: bool,
) -> Model:
    """Of ten documents, seven fit the encoder and two choose its settings.

    All nine fit `coherence`, which is calibrated across their folds. The tenth is the test.
    """
    if pooling not in POOLINGS:
        raise InputError(f"`pooling` is {pooling!r}, and must be one of {', '.join(POOLINGS)}")
    if language and not re.fullmatch("[a-z]{2,3}", language):
        raise InputError(f"`language` is {language!r}, and must be a code such as en or de")
    rest = iter(texts)
    first = list(islice(rest, _LANGUAGE_SAMPLE))
    if len(first) < _FEWEST:
        raise _too_few(len(first))
    language = language or _language(first)
    spec = replace(_backbone(backbone, revision, language), precision=precision)
    moments, corpus = Moments(unit_length=True), Corpus(_SEED)

    def learn(document: Held) -> None:
        moments.add(document.embeddings)
        corpus.add(document.passage(), document.group)

    holdout = Holdout(learn)
    used = left_out = 0
    embed = Embedding(spec, pooling, language, device)
    for document in embed(chain(first, rest), progress=progress):
        if document.reason:
            left_out += 1
            if left_out <= _SHOWN_REASONS:
                log.warning("left out: %s", document.reason)
        else:
            used += 1
            sentences = [sentence.text for sentence in document.sentences]
            holdout.add(document.embeddings, sentences, document.source.group)
    if used < _FEWEST:
        raise _too_few(used)
    validation, test = holdout.held_out()
    if not moments.documents or min(len(validation), len(test)) < 2:
        raise InputError(
            f"of {used} documents, {len(validation)} are left to choose on and {len(test)} to "
            f"test on, and each needs 2: {holdout.overlapping} share most of their sentences with "
            "another. Add distinct documents or, with a `group_field`, more groups."
        )
    if used < _ENOUGH:
        log.warning("%d documents are few; a few hundred give a steadier model", used)
    best = _chosen(moments, [held.embeddings for held in validation])
    for held in validation:
        corpus.add(held.passage(), held.group)
    coherence = fitting.fit({"corpus": corpus}, _SEED)
    encoder = best.checkpoint.encoder
    covariance = moments.covariance(encoder, shrinkage=_SHRINKAGE)
    counts = {"train": moments.documents, "validation": len(validation), "test": len(test)}
    counts |= {"unusable": left_out, "overlapping": holdout.overlapping}
    return Model(
        spec,
        pooling,
        hub.weights_sha256(hub.locate(spec.model, spec.revision)),
        language,
        encoder,
        covariance,
        coherence,
        list(shuffle_accuracy(test, encoder, covariance, coherence)),
        artifacts.provenance("model", documents=counts, segmenter=SEGMENTER, **best.settings),
    )


def _too_few(count: int) -> InputError:
    return InputError(
        f"fitting needs {_FEWEST} or more documents of three or more sentences, and better a few "
        f"hundred; found {count}. A .txt file is one document, unless `format` is lines."
    )


def _language(texts: list[Text]) -> str:
    starts = [encodable(text.text[:2000]) for text in texts if text.text.strip()]
    found = Counter(detect([s[at : at + 200] for at in range(0, len(s), 200)]) for s in starts)
    if not found:
        raise InputError("the first documents have no text to tell the `language` by; give it")
    return found.most_common(1)[0][0]


def _backbone(name: str | None, revision: str | None, language: str) -> BackboneSpec:
    name = name or (ENGLISH if language == "en" else MULTILINGUAL).model
    if name == ENGLISH.model and language != "en":
        log.warning("%s knows only English, and the text is in '%s'", name, language)
    for known in (ENGLISH, MULTILINGUAL):
        if name == known.model and not Path(name).is_dir():
            return replace(hub.pinned(name, revision or known.revision), layer=known.layer)
    return hub.pinned(name, revision)


def _chosen(moments: Moments, validation: list[Array]) -> Trial:
    check = HeldOut(validation, _CHOSEN_BY, "validation")

    def validate(encoder: Encoder) -> dict[str, float]:
        covariance = moments.covariance(encoder, shrinkage=_SHRINKAGE)
        return mean_by_task([check.accuracies(encoder, covariance)])

    tried = trials(lambda own: iter([moments.solve(**own)]), grid(_CANDIDATES), validate)
    best = max(tried, key=lambda trial: trial.accuracy, default=None)
    if best is None:
        raise InputError("no model could be fitted; the warnings above say why")
    return best


def shuffle_accuracy(
    documents: list[Held], encoder: Encoder, covariance: Array, coherence: Coherence
) -> Iterator[Accuracy]:
    test = [document.embeddings for document in documents]
    check = HeldOut(test, PAPER_SHUFFLES, "test")
    paths = list(map(encoder, test))
    methods = {
        "coherence": check.shuffle_tasks(documents, lambda own, at: -coherence(own.passage(), at)),
        "spm": check.shuffle_tasks(paths, lambda path, orders: spm(path[orders], covariance)),
        "cosine": check.shuffle_tasks(test, lambda own, orders: -cosine(own, orders)),
    }
    for method, tasks in methods.items():
        for name in filter(tasks.__contains__, PAPER_SHUFFLES):
            task = tasks[name]
            value = float(task.accuracy(np.ones(len(test))))
            low, high = interval(resample(task.accuracy, len(test), 1000))
            yield Accuracy(name, method, value, low, high, task.documents)
