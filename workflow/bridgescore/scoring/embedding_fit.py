"""Fit a model like `e5` to a stream of texts.

Of ten documents, seven fit the encoder and two choose its settings. All nine fit `coherence`,
which is calibrated across their folds. The tenth is the test.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from bridgescore.backbone.spec import BackboneSpec
from bridgescore.bridge.linear import Moments
from bridgescore.coherence.features import fitting
from bridgescore.coherence.features.assessor import Embedding
from bridgescore.coherence.features.corpus import Corpus
from bridgescore.coherence.features.model import Coherence
from bridgescore.corpus.source import Text
from bridgescore.evaluation.selection import HeldOut
from bridgescore.evaluation.shuffles import PAPER_SHUFFLES
from bridgescore.scoring import validation
from bridgescore.scoring.documents import processed
from bridgescore.scoring.holdout import Held, Holdout
from bridgescore.scoring.model import Bridge, Model, assemble
from bridgescore.scoring.results import Accuracy

_SEED = 0


def fit(
    texts: Iterable[Text],
    spec: BackboneSpec,
    pooling: str,
    language: str,
    device: str,
    *,
    progress: bool,
) -> Model:
    moments, corpus = Moments(unit_length=True), Corpus(_SEED)

    def learn(document: Held) -> None:
        moments.add(document.embeddings)
        corpus.add(document.passage(), document.group)

    results = processed(texts, language, Embedding(spec, pooling, device), progress=progress)
    embedded = (
        (document, result.vectors if result else np.empty(0)) for document, result in results
    )
    split = validation.split(embedded, Holdout(learn))
    chosen_on = [held.embeddings for held in split.validation]
    bridge = validation.chosen_bridge(moments, chosen_on)
    for held in split.validation:
        corpus.add(held.passage(), held.group)
    coherence = fitting.fit({"corpus": corpus}, _SEED)
    return assemble(
        spec,
        pooling,
        language,
        bridge,
        coherence,
        documents=split.counts(moments.documents),
        accuracy=accuracy(split.test, bridge, coherence),
    )


def accuracy(documents: list[Held], bridge: Bridge, coherence: Coherence) -> Iterator[Accuracy]:
    test = [document.embeddings for document in documents]
    check = HeldOut(test, PAPER_SHUFFLES, "test")
    tasks = check.shuffle_tasks(documents, lambda held, orders: -coherence(held.passage(), orders))
    return validation.accuracy(tasks, test, bridge)
