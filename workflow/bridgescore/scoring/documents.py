"""A stream of texts -> the same stream with sentences and embeddings, in bounded memory."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from tqdm import tqdm

from bridgescore.backbone.spec import BackboneSpec
from bridgescore.bridge.likelihood import MIN_SENTENCES, Array
from bridgescore.coherence.passage import Passage
from bridgescore.corpus.sentences import Sentence, sentences
from bridgescore.corpus.source import Text, too_long

if TYPE_CHECKING:
    from bridgescore.backbone.model import Backbone

MAX_CHARACTERS = 5_000_000
MAX_SENTENCES = 100_000

# A batch closes at any of these. It is large enough to sort sentences by length.
_BATCH_SENTENCES, _BATCH_DOCUMENTS, _BATCH_CHARACTERS = 1024, 256, 1_000_000

# None in a stream says that the next text is not there yet, so the batch should not wait.
Texts = Iterable[Text | None]


@dataclass(frozen=True)
class Document:
    source: Text
    sentences: list[Sentence]
    reason: str | None = None  # why it has no embeddings
    embeddings: Array = field(default_factory=lambda: np.empty((0, 0)))
    truncated: int = 0  # how many of its sentences were cut to fit the backbone

    def passage(self) -> Passage:
        return Passage.of(self.embeddings, [sentence.text for sentence in self.sentences])


def placed(cause: str, source: Text) -> str:
    return cause + (f" ({source.place})" if source.place else "")


def refusal(source: Text) -> str | None:
    """Why a text is not even looked at, if it is not."""
    over = too_long(MAX_CHARACTERS)
    if len(source.text) > MAX_CHARACTERS or (source.problem or "").endswith(over):
        return placed(over, source)
    return source.problem and f"unreadable: {source.problem}"


def counter(unit: str, *, shown: bool) -> "tqdm[Any]":
    # With no size given, tqdm shows nothing on a terminal that does not know its own.
    return tqdm(unit=f" {unit}", disable=not shown, leave=False, ncols=79, nrows=24)


def segmented(source: Text, language: str) -> Document:
    def refused(found: list[Sentence], cause: str) -> Document:
        return Document(source, found, placed(cause, source))

    if reason := refusal(source):
        return Document(source, [], reason)
    found = sentences(source.text, source.form, language)
    if len(found) > MAX_SENTENCES:
        return refused(found, too_long(MAX_SENTENCES, "sentences"))
    if not found:
        prose = " but headings, code, tables or the like" if source.text.strip() else ""
        return refused(found, "empty: no text" + prose * (source.form == "markdown"))
    if len(found) < MIN_SENTENCES:
        return refused(found, f"too short: {len(found)} of the {MIN_SENTENCES} sentences needed")
    return Document(source, found)


@dataclass
class Embedding:
    """Embeds documents with one backbone, which is loaded when a sentence first needs it."""

    spec: BackboneSpec
    pooling: str
    language: str
    device: str

    @cached_property
    def _backbone(self) -> "Backbone":
        from bridgescore.backbone.model import Backbone

        return Backbone(self.spec, device=self.device)

    def __getstate__(self) -> dict[str, object]:
        """A copy for another process loads its own backbone."""
        return {key: value for key, value in vars(self).items() if key != "_backbone"}

    def __call__(self, texts: Texts, *, progress: bool) -> Iterator[Document]:
        with counter("sentences", shown=progress) as bar:
            done = 0
            for batch in self._batches(texts):
                documents = self._embedded(batch, bar.update)
                bar.clear()  # results may go to the same terminal
                yield from documents
                done += len(batch)
                bar.set_description_str(f"{done:,} documents")

    def _batches(self, texts: Texts) -> Iterator[list[Document]]:
        batch: list[Document] = []
        count = size = 0
        for source in texts:
            if source is not None:
                batch.append(segmented(source, self.language))
                count, size = count + len(batch[-1].sentences), size + len(source.text)
            full = count >= _BATCH_SENTENCES or size >= _BATCH_CHARACTERS
            if batch and (source is None or full or len(batch) == _BATCH_DOCUMENTS):
                yield batch
                batch, count, size = [], 0, 0
        if batch:
            yield batch

    def _embedded(self, batch: list[Document], advance: Callable[[int], object]) -> list[Document]:
        wanted = [s.text for document in batch if not document.reason for s in document.sentences]
        distinct = list(dict.fromkeys(wanted))
        if not distinct:
            return batch
        vectors, cuts = [], []
        for start in range(0, len(distinct), 2 * _BATCH_SENTENCES):
            part = self._backbone.embed(distinct[start : start + 2 * _BATCH_SENTENCES], advance)
            vectors.append(part.pooled[self.pooling])
            cuts.append(part.truncated)
        advance(len(wanted) - len(distinct))
        matrix, cut = np.concatenate(vectors), np.concatenate(cuts)
        row = {sentence: index for index, sentence in enumerate(distinct)}

        def filled(document: Document) -> Document:
            rows = [row[sentence.text] for sentence in document.sentences]
            return replace(document, embeddings=matrix[rows], truncated=int(cut[rows].sum()))

        return [document if document.reason else filled(document) for document in batch]
