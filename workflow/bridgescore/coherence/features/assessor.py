"""Assess documents from their sentences' embeddings, as the model `e5` does."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from bridgescore.arrays import MIN_SENTENCES, Array
from bridgescore.backbone.spec import BackboneSpec
from bridgescore.bridge.encoder import Encoder
from bridgescore.coherence.document import EmbeddedDocument
from bridgescore.coherence.features.model import Coherence
from bridgescore.coherence.interface import Advance, Assessment, Documents
from bridgescore.coherence.novelty import repeated, repetitive
from bridgescore.threads import one_blas_thread

if TYPE_CHECKING:
    from bridgescore.backbone.model import Backbone

_PLAIN = -2.5  # the standard score of lexical novelty below which a warning is given


class Embeddings(NamedTuple):
    """Of one document."""

    vectors: Array
    truncated: int  # how many of its sentences were cut to fit the backbone


@dataclass
class Embedding:
    """Embeds documents with one backbone, which is loaded when a sentence first needs it."""

    spec: BackboneSpec
    pooling: str
    device: str

    fewest_sentences: ClassVar[int] = MIN_SENTENCES
    batch_sentences: ClassVar[int] = 1024  # enough to sort them by length

    @cached_property
    def _backbone(self) -> "Backbone":
        from bridgescore.backbone.model import Backbone

        return Backbone(self.spec, device=self.device)

    def __getstate__(self) -> dict[str, object]:
        """A copy for another process loads its own backbone."""
        return {key: value for key, value in vars(self).items() if key != "_backbone"}

    def __call__(self, documents: Documents, advance: Advance) -> list[Embeddings]:
        distinct = list(dict.fromkeys(chain.from_iterable(documents)))
        if not distinct:
            return []
        vectors, cuts, step = [], [], 2 * self.batch_sentences
        for start in range(0, len(distinct), step):
            part = self._backbone.embed(distinct[start : start + step], advance)
            vectors.append(part.pooled[self.pooling])
            cuts.append(part.truncated)
        advance(sum(map(len, documents)) - len(distinct))
        matrix, cut = np.concatenate(vectors), np.concatenate(cuts)
        row = {sentence: index for index, sentence in enumerate(distinct)}
        rows = ([row[sentence] for sentence in sentences] for sentences in documents)
        return [Embeddings(matrix[indices], int(cut[indices].sum())) for indices in rows]


@dataclass(frozen=True)
class EmbeddingAssessor:
    embed: Embedding
    encoder: Encoder
    coherence: Coherence

    fewest_sentences: ClassVar[int] = Embedding.fewest_sentences
    batch_sentences: ClassVar[int] = Embedding.batch_sentences

    def __call__(self, documents: Documents, advance: Advance) -> list[Assessment]:
        embedded = self.embed(documents, advance)
        with one_blas_thread():
            return list(map(self.assessment, documents, embedded))

    def assessment(self, sentences: Sequence[str], embedded: Embeddings) -> Assessment:
        document, coherence = EmbeddedDocument.of(embedded.vectors, sentences), self.coherence
        shares = repeated(document)
        warnings = repetitive(sentences, shares)
        if not warnings and coherence.lexical_novelty(document) < _PLAIN:
            warnings.append(
                "plain: its words are shorter or less varied than in nearly all of the model's "
                "documents, and coherence is lowered for it"
            )
        if len({words.key for words in document.words}) > 2 * coherence.longest:
            warnings.append(
                f"length: the model is calibrated on documents of up to {coherence.longest} "
                "sentences, and coherence compares this one with those"
            )
        return Assessment(
            coherence=float(coherence(document, np.arange(len(document))[None])[0]),
            surprises=partial(coherence.surprises, document),
            repeated=shares,
            trajectory=self.encoder(embedded.vectors),
            warnings=warnings,
            truncated=embedded.truncated,
            longest_sentence=self.embed.spec.max_tokens,
        )
