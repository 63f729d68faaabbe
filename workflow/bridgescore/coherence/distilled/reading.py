"""Run the student over documents. Needs neither torch nor transformers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bridgescore.backbone import bert_gpt2, graph, hub
from bridgescore.backbone.converted import Conversion, converted
from bridgescore.backbone.spec import BackboneSpec
from bridgescore.backbone.tokens import FramingTokenizer
from bridgescore.coherence.causal.canonical import caseless
from bridgescore.coherence.causal.features import Features
from bridgescore.coherence.distilled.features import spans, window_features
from bridgescore.coherence.distilled.student import Student, pretrained
from bridgescore.coherence.interface import Documents
from bridgescore.threads import one_blas_thread

_BLOCK = 2560  # sentences that are read, sorted by length, before any result is given
_TOKEN_BUDGET = 512

_Window = tuple[int, Sequence[str]]  # its document's number, and its sentences


@dataclass
class Reader:
    """The model is loaded when a sentence first needs it."""

    spec: BackboneSpec
    student: Student
    located: Callable[[], BackboneSpec]  # where the backbone is loaded from, if it has to be

    def conversion(self) -> Conversion:
        spec = self.spec
        key = spec.revision, spec.layer, spec.precision == "int8", self.student.sha256
        return converted("student", [key, graph.largest_weight()], self._converted)

    @cached_property
    def _loaded(self) -> tuple[bert_gpt2.Pooling, FramingTokenizer]:
        conversion = self.conversion()
        tokenize = FramingTokenizer(conversion.details["tokenizer"], self.spec.max_tokens)
        return bert_gpt2.Pooling(conversion.graph, self.spec.precision), tokenize

    def __getstate__(self) -> dict[str, object]:
        """A copy for another process loads its own model."""
        return {key: value for key, value in vars(self).items() if key != "_loaded"}

    def __call__(self, documents: Documents) -> Iterator[tuple[int, Features]]:
        """Each window in turn, with its document's number. A document has two sentences or more."""
        windows = (
            (number, sentences[span.start : span.stop])
            for number, sentences in enumerate(documents)
            for span in spans(len(sentences))
        )
        for block in _blocks(windows):
            rows: dict[str, int] = {}
            taken = [[rows.setdefault(s, len(rows)) for s in window] for _, window in block]
            yield from zip((number for number, _ in block), self._read([*rows], taken), strict=True)

    def _read(self, sentences: Sequence[str], windows: Sequence[list[int]]) -> list[Features]:
        pool, tokenize = self._loaded
        tokens = tokenize(list(map(caseless, sentences)))
        weight, bias, pair = (
            part.astype(np.float32)
            for part in (self.student.weight, self.student.bias, self.student.pair)
        )
        states = np.empty((len(tokens), len(weight)), np.float32)
        for rows, pooled in pool.in_batches(tokens, _TOKEN_BUDGET):
            states[rows] = np.concatenate([pooled["first"], pooled["mean"]], axis=1)
        cut = np.array([item.truncated for item in tokens], np.float32)
        with one_blas_thread():
            return [
                window_features(
                    [tokens[row].ids[1:-1] or [0] for row in rows],
                    states[rows] @ weight + bias,
                    pair,
                )
                | {"embedding": states[rows, len(weight) // 2 :], "truncated": cut[rows]}
                for rows in windows
            ]

    def _converted(self) -> Conversion:
        folder = hub.locate(self.located().model, self.spec.revision)
        config, weights, definition = pretrained(folder, self.spec.layer)
        # With seven bits, every processor rounds the weights alike.
        largest = graph.SEVEN_BITS if self.spec.precision == "int8" else None
        built = bert_gpt2.built(config, self.student.updated(weights), self.spec.layer, largest)
        return Conversion(built, {"tokenizer": definition})


def _blocks(windows: Iterable[_Window]) -> Iterator[list[_Window]]:
    block: list[_Window] = []
    size = 0
    for window in windows:
        if size >= _BLOCK:
            yield block
            block, size = [], 0
        block.append(window)
        size += len(window[1])
    if block:
        yield block
