"""Fit a model like the default one to a bounded sample of a stream of texts.

With the default's backbone and language, its probes are kept and only calibrated. With any other,
probes are trained on perturbed copies. The mixing weights are the default's in either case.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

import numpy as np

from bridgescore.arrays import MIN_SENTENCES, Array, Orders
from bridgescore.backbone import hub
from bridgescore.backbone.spec import BackboneSpec
from bridgescore.bridge.linear import Moments
from bridgescore.coherence.causal import examples, probing
from bridgescore.coherence.causal.calibrating import Originals, Probed, summaries
from bridgescore.coherence.causal.model import CausalCoherence, Probes
from bridgescore.coherence.causal.reading import Known, Reader, Reading
from bridgescore.coherence.interface import Advance, Documents
from bridgescore.corpus.source import Text
from bridgescore.evaluation.selection import HeldOut
from bridgescore.evaluation.shuffles import ORIGINAL, PAPER_SHUFFLES
from bridgescore.progress import counter
from bridgescore.scoring import validation
from bridgescore.scoring.documents import segmented
from bridgescore.scoring.holdout import Held, Holdout
from bridgescore.scoring.model import Model, assemble
from bridgescore.store.files import fingerprint

# Reading is costly, so these bound the documents that are read, and the part of each.
_TRAIN, _PERTURBED, _VALIDATION, _TEST = 200, 120, 50, 30
_WORDS, _SENTENCES = 1000, 64


@dataclass
class _Reader:
    """Reads no window twice."""

    reader: Reader
    advance: Advance
    known: Known = field(default_factory=dict)

    def __call__(
        self, documents: Documents, schedule: examples.Schedule | None = None
    ) -> list[examples.Example]:
        listed = list(examples.scheduled(documents, schedule or {}, testing=False))
        return list(examples.read("", listed, self._windows([c.sentences for _, c in listed])))

    def _windows(self, documents: Documents) -> Iterator[tuple[int, Reading]]:
        for number, reading in self.reader(documents, self.known):
            self.advance(len(reading))
            yield number, reading


def fit(
    texts: Iterable[Text],
    spec: BackboneSpec,
    language: str,
    device: str,
    default: Model,
    *,
    progress: bool,
) -> Model:
    train, split = _sample(texts, language)
    weights = hub.weights_sha256(hub.locate(spec.model, spec.revision))
    shipped = cast(CausalCoherence, default.coherence)
    documents = [*train, *split.validation]
    folds = _folds(documents)
    with counter("sentences", shown=progress) as bar:
        read = _Reader(Reader(spec, language, device), bar.update)
        probes, held_out = shipped.probes, [shipped.probes] * probing.FOLDS
        is_like_default = (weights, language) == (default.weights_sha256, default.language)
        if not is_like_default:
            probes, held_out = _probes(read, documents[:_PERTURBED], folds)
        originals = read(list(map(_start, documents)))
        probed = [
            Probed(
                "",
                example.passage,
                example.perturbation,
                held_out[folds[example.passage]](example.features),
            )
            for example in originals
        ]
        coherence = CausalCoherence(
            shipped.mixing, Originals(probed).calibration(shipped.mixing), probes
        )
        moments, embeddings = Moments(unit_length=True), _embeddings(originals)
        for vectors in embeddings[: len(train)]:
            moments.add(vectors)
        bridge = validation.chosen_bridge(moments, embeddings[len(train) :])

        def badness(sentences: Sequence[str], orders: Orders) -> Array:
            copies = read([[sentences[index] for index in order] for order in orders])
            values = [probes(copy.features) for copy in copies if copy.perturbation == ORIGINAL]
            return -coherence(summaries(values))["raw"]

        test = list(map(_start, split.test))
        tasks = HeldOut(test, PAPER_SHUFFLES, "test", copies=1).shuffle_tasks(test, badness)
        accuracy = list(validation.accuracy(tasks, _embeddings(read(test)), bridge))
    model = assemble(
        spec,
        "mean",
        language,
        bridge,
        coherence,
        documents=split.counts(len(train)),
        accuracy=accuracy,
        weights_sha256=weights,
    )
    return replace(model, classifier=default.classifier) if is_like_default else model


def _sample(texts: Iterable[Text], language: str) -> tuple[list[Held], validation.Split]:
    """The training documents, and the rest. A hash draws them from all over the corpus."""
    train: list[Held] = []

    def drawn(documents: list[Held], count: int) -> list[Held]:
        return sorted(documents, key=lambda held: fingerprint(held.sentences))[:count]

    def keep(document: Held) -> None:
        train.append(Held(document.embeddings, _start(document), document.group))
        if len(train) == 2 * _TRAIN:
            train[:] = drawn(train, _TRAIN)

    documents = ((segmented(text, language, MIN_SENTENCES), np.empty(0)) for text in texts)
    split = validation.split(documents, Holdout(keep))
    chosen_on, test = drawn(split.validation, _VALIDATION), drawn(split.test, _TEST)
    return drawn(train, _TRAIN), split._replace(validation=chosen_on, test=test)


def _start(document: Held) -> Sequence[str]:
    count = len(examples.within(document.sentences[:_SENTENCES], _WORDS))
    return document.sentences[: max(count, MIN_SENTENCES)]


def _folds(documents: Sequence[Held]) -> list[int]:
    """A group's documents share one."""
    groups = [held.group or number for number, held in enumerate(documents)]
    places = {group: place for place, group in enumerate(dict.fromkeys(groups))}
    return [places[group] % probing.FOLDS for group in groups]


def _probes(
    read: _Reader, documents: Sequence[Held], folds: Sequence[int]
) -> tuple[Probes, list[Probes]]:
    copies = read([examples.opening(_start(held)) for held in documents], examples.PROBING)
    return probing.fit(copies, [folds[copy.passage] for copy in copies])


def _embeddings(copies: Iterable[examples.Example]) -> list[Array]:
    return [copy.features["embedding"] for copy in copies if copy.perturbation == ORIGINAL]
