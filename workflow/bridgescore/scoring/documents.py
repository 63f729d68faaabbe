"""A stream of texts -> the same stream with sentences and a result, in bounded memory."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Protocol, TypeVar

from bridgescore.coherence.interface import Advance, Documents
from bridgescore.corpus.sentences import Sentence, sentences
from bridgescore.corpus.source import Text, too_long
from bridgescore.errors import InputError
from bridgescore.progress import counter

MAX_CHARACTERS = 5_000_000
MAX_SENTENCES = 100_000

_BATCH_DOCUMENTS, _BATCH_CHARACTERS = 256, 1_000_000  # a batch closes at either of these too

_WORD = re.compile(r"(?<![\w+/])(?:[A-Z]?[a-z]{1,30}|[A-Z]{1,30})(?![\w+/])|[^\W\x00-\x7f]+")

# In a stream, this says that the next text is not there yet, so the batch should not wait.
PAUSE = Text(None, "", "", form="sentences")
Texts = Iterable[Text]
Result = TypeVar("Result", covariant=True)


class Work(Protocol[Result]):
    """What is done to each batch of documents, such as an `Assessor`."""

    @property
    def fewest_sentences(self) -> int: ...

    @property
    def batch_sentences(self) -> int: ...

    def __call__(self, documents: Documents, advance: Advance, /) -> Sequence[Result]: ...


@dataclass(frozen=True)
class Document:
    source: Text
    sentences: list[Sentence]
    reason: str | None = None  # why it has no result

    @property
    def texts(self) -> list[str]:
        return [sentence.text for sentence in self.sentences]

    @property
    def words(self) -> int:
        return sum(len(sentence.text.split()) for sentence in self.sentences)


def with_sources(
    stream: Callable[[Texts], Iterable[Result]], texts: Texts
) -> Iterator[tuple[Text, Result]]:
    """Each text with its result. Only the texts of the batch at hand are held."""
    waiting: deque[Text] = deque()

    def noted() -> Iterator[Text]:
        for text in texts:
            if text is not PAUSE:
                waiting.append(text)
            yield text

    return ((waiting.popleft(), result) for result in stream(noted()))


def placed(cause: str, source: Text) -> str:
    return cause + (f" ({source.place})" if source.place else "")


def refusal(source: Text) -> str | None:
    """Why a text is not even looked at, if it is not."""
    over = too_long(MAX_CHARACTERS)
    if len(source.text) > MAX_CHARACTERS or (source.problem or "").endswith(over):
        return placed(over, source)
    return source.problem and f"unreadable: {source.problem}"


def segmented(source: Text, language: str, fewest: int) -> Document:
    def refused(segments: list[Sentence], cause: str) -> Document:
        return Document(source, segments, placed(cause, source))

    if reason := refusal(source):
        return Document(source, [], reason)
    try:
        spans = list(islice(sentences(source.text, source.form, language), MAX_SENTENCES + 1))
    except InputError as error:
        return refused([], f"unreadable: {error}")
    if len(spans) > MAX_SENTENCES:
        return refused(spans, too_long(MAX_SENTENCES, "sentences"))
    if not spans:
        prose = " but headings, code, tables or the like" if source.text.strip() else ""
        return refused(spans, "empty: no text" + prose * (source.form != "plain"))
    if len(spans) < fewest:
        return refused(spans, f"too short: {len(spans)} of the {fewest} sentences needed")
    if not _has_words(spans):
        return refused(spans, "not prose: it is mostly numbers, symbols or encoded data")
    return Document(source, spans)


def _has_words(spans: list[Sentence]) -> bool:
    """A language model finds one line of base64 as likely after another as after anything."""
    sample = [sentence.text[:1000] for sentence in spans[:: len(spans) // 100 + 1]]
    worded = (sum(map(len, _WORD.findall(s))) >= len(s.replace(" ", "")) / 5 for s in sample)
    return sum(worded) > len(sample) / 3


def processed(
    texts: Texts, language: str, work: Work[Result], *, progress: bool
) -> Iterator[tuple[Document, Result | None]]:
    """Each document with its result, which is None if it has a `reason`."""

    def is_full(batch: list[Document]) -> bool:
        count = sum(len(document.sentences) for document in batch)
        return count >= work.batch_sentences or len(batch) == _BATCH_DOCUMENTS

    with counter("sentences", shown=progress) as bar:
        done = 0
        for batch in batches(
            texts, lambda text: segmented(text, language, work.fewest_sentences), is_full
        ):
            usable = [document for document in batch if not document.reason]
            results = iter(work([document.texts for document in usable], bar.update))
            bar.clear()  # results may go to the same terminal
            yield from (
                (document, None if document.reason else next(results)) for document in batch
            )
            done += len(batch)
            bar.set_description_str(f"{done:,} documents")


def batches(
    texts: Texts, prepare: Callable[[Text], Result], is_full: Callable[[list[Result]], bool]
) -> Iterator[list[Result]]:
    batch: list[Result] = []
    size = 0
    for source in texts:
        if source is not PAUSE:
            batch.append(prepare(source))
            size += len(source.text)
        if batch and (source is PAUSE or size >= _BATCH_CHARACTERS or is_full(batch)):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
