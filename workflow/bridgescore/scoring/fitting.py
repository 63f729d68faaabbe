"""Fit a model for a user's own domain: settle its language, backbone and architecture."""

import logging
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from bridgescore.backbone import hub
from bridgescore.backbone.spec import POOLINGS, BackboneSpec
from bridgescore.corpus.segmentation import encodable
from bridgescore.corpus.source import Text
from bridgescore.errors import InputError
from bridgescore.scoring import causal_fit, embedding_fit, model, validation
from bridgescore.scoring.language import detect
from bridgescore.store.installation import FITTABLE, SHIPPED

ENGLISH = BackboneSpec("intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52", layer=10)
MULTILINGUAL = BackboneSpec(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)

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
    design: str | None,
) -> model.Model:
    """`design` names the shipped model whose architecture is wanted. The texts are read once."""
    if pooling not in POOLINGS:
        raise InputError(f"`pooling` is {pooling!r}, and must be one of {', '.join(POOLINGS)}")
    if language and not re.fullmatch("[a-z]{2,3}", language):
        raise InputError(f"`language` is {language!r}, and must be a code such as en or de")
    if design not in (None, *FITTABLE):
        raise InputError(f"`model` is {design!r}, and must be one of {', '.join(FITTABLE)}")
    if design == "default" and pooling != "mean":
        raise InputError("`pooling` is for the `model` e5: the default model has no such choice")
    rest = iter(texts)
    first = list(islice(rest, validation.FEWEST))
    validation.require_enough(len(first))
    language, default = language or _language(first), model.load(SHIPPED["default"])
    if pooling != "mean" or (design is None and not backbone and (revision or language != "en")):
        design = "e5"
    usual = (ENGLISH if language == "en" else MULTILINGUAL) if design == "e5" else default.backbone
    spec = _backbone(backbone or usual.model, revision, language, default.backbone)
    spec, stream = replace(spec, precision=precision), chain(first, rest)
    if design == "default" or (design is None and hub.is_causal(spec)):
        return causal_fit.fit(stream, spec, language, device, default, progress=progress)
    return embedding_fit.fit(stream, spec, pooling, language, device, progress=progress)


def _language(texts: list[Text]) -> str:
    starts = [encodable(text.text[:2000]) for text in texts if text.text.strip()]
    votes = Counter(detect([s[at : at + 200] for at in range(0, len(s), 200)]) for s in starts)
    if not votes:
        raise InputError("the first documents have no text to tell the `language` by; give it")
    return votes.most_common(1)[0][0]


def _backbone(
    name: str, revision: str | None, language: str, default: BackboneSpec
) -> BackboneSpec:
    if name in (ENGLISH.model, default.model) and language != "en":
        log.warning("%s knows only English, and the text is in '%s'", name, language)
    for known in (ENGLISH, MULTILINGUAL, default):
        if name == known.model and not Path(name).is_dir():
            return replace(hub.pinned(name, revision or known.revision), layer=known.layer)
    return hub.pinned(name, revision)
