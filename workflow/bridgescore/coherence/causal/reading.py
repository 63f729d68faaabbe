"""What a few passes of a language model make of a document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bridgescore.backbone.spec import BackboneSpec
from bridgescore.coherence.causal.canonical import Truecaser, caseless
from bridgescore.coherence.interface import Documents

if TYPE_CHECKING:
    from bridgescore.coherence.causal.network import Network

FEWEST_SENTENCES = 2

Floats = NDArray[np.floating]
Window = tuple[tuple[int, ...], ...]  # the token ids of sentences that are read in one go

_TOKEN_CHARACTERS = 16  # more than real text has on average
_PIECE = 512  # sentences that are tokenised at once
_BLOCK_TOKENS = 32_768  # that are read, sorted by length, before any result is given


class Pass(NamedTuple):
    """One reading of one sentence."""

    log_probability: Floats  # of each token
    states: Floats  # (3, width): the mean at an earlier layer, and a later one's mean and last


Known = dict[Window, list[Pass]]


@dataclass(frozen=True)
class Reading:
    """Of one window. Each field has an item for each sentence."""

    tokens: Window
    context: Sequence[Pass]  # after the sentences before it
    alone: Sequence[Pass]
    truncated: Sequence[bool]
    # Only a reader that `rereads` makes these two passes.
    backward: Sequence[Pass] = ()  # after the sentences that follow it, the nearest last
    skipping: Sequence[Pass] = ()  # after every second one of those before it, not the nearest

    def __len__(self) -> int:
        return len(self.tokens)

    def first(self, count: int) -> "Reading":
        """No token sees a later one, so this is also the reading of these sentences alone."""
        parts = self.context[:count], self.alone[:count], self.truncated[:count]
        return Reading(self.tokens[:count], *parts)


def spans(lengths: Sequence[int], window: int) -> Iterator[range]:
    """The sentences of each window. Any two must fit in one.

    A window starts with the last sentence of the one before, so every transition lies within
    one. That sentence has no context there, so this is also its pass alone, and not a third.
    """
    start, used = 0, 0
    for index, length in enumerate(lengths):
        if used + length > window:
            yield range(start, index)
            start, used = index - 1, lengths[index - 1]
        used += length
    yield range(start, len(lengths))


class _Job(NamedTuple):
    document: int
    window: Window
    alone: list[Window]  # for each sentence, a window that starts with it
    truncated: list[bool]
    rereads: bool

    @property
    def rearranged(self) -> list[Window]:
        return [self.window[::-1], self.window[::2], self.window[1::2]] if self.rereads else []

    @property
    def windows(self) -> list[Window]:
        return [self.window, *self.alone, *self.rearranged]

    def reading(self, passes: Known) -> Reading:
        alone = [passes[window][0] for window in self.alone]
        reading = Reading(self.window, passes[self.window], alone, self.truncated)
        if not self.rereads:
            return reading
        backward, *halves = map(passes.__getitem__, self.rearranged)
        skipping = [halves[index % 2][index // 2] for index in range(len(self.window))]
        return replace(reading, backward=backward[::-1], skipping=skipping)


def neutral_opening(language: str) -> str:
    """What a window follows, so that a sentence alone is not taken for the start of a text."""
    return "So it went." if language == "en" else "..."


@dataclass
class Reader:
    """The model is loaded when a sentence first needs it."""

    spec: BackboneSpec
    language: str
    device: str

    @cached_property
    def _loaded(self) -> tuple["Network", Truecaser]:
        from bridgescore.coherence.causal.network import Network

        network = Network(self.spec, neutral_opening(self.language), self.device)
        return network, Truecaser(network.tokenize)

    def __getstate__(self) -> dict[str, object]:
        """A copy for another process loads its own model."""
        return {key: value for key, value in vars(self).items() if key != "_loaded"}

    @property
    def longest_sentence(self) -> int:
        """In tokens. Any two sentences fit in a window."""
        return self._loaded[0].window // 2

    def spelled(self, ids: Sequence[int]) -> list[str]:
        return self._loaded[0].tokenize.spelled(ids)

    def __call__(
        self, documents: Documents, known: Known | None = None, *, rereads: bool = False
    ) -> Iterator[tuple[int, Reading]]:
        """Each window in turn, with its document's number. No document may be empty.

        Windows that are `known` are not read again, and new ones are added. Without it, only a
        block of passes is held at a time, however long the documents are.
        """
        passes: Known = {} if known is None else known
        for block in _blocks(self._jobs(documents, rereads)):
            wanted = dict.fromkeys(window for job in block for window in job.windows)
            if known is None:
                passes = {window: passes[window] for window in wanted if window in passes}
            passes.update(self._loaded[0]([window for window in wanted if window not in passes]))
            yield from ((job.document, job.reading(passes)) for job in block)

    def _jobs(self, documents: Documents, rereads: bool) -> Iterator[_Job]:
        tokenized = self._tokenized(list(dict.fromkeys(chain.from_iterable(documents))))
        for number, sentences in enumerate(documents):
            tokens, truncated = zip(*map(tokenized.__getitem__, sentences), strict=True)
            ranges = list(spans([*map(len, tokens)], self._loaded[0].window))
            windows = {span.start: tokens[span.start : span.stop] for span in ranges}
            for span in ranges:
                alone = [windows.get(index, (tokens[index],)) for index in span]
                cut = [truncated[index] for index in span]
                yield _Job(number, windows[span.start], alone, cut, rereads)

    def _tokenized(self, sentences: Sequence[str]) -> dict[str, tuple[tuple[int, ...], bool]]:
        """Each one's tokens, and whether it was cut."""
        result = {}
        for start in range(0, len(sentences), _PIECE):
            (network, truecase), room = self._loaded, self.longest_sentence
            piece, characters = sentences[start : start + _PIECE], room * _TOKEN_CHARACTERS
            spelled = [truecase(caseless(sentence[:characters])) for sentence in piece]
            for sentence, ids in zip(piece, network.tokenize(spelled), strict=True):
                cut = len(ids) > room or len(sentence) > characters
                result[sentence] = tuple(ids[:room]) or (network.tokenize.start,), cut
        return result


def _blocks(jobs: Iterable[_Job]) -> Iterator[list[_Job]]:
    block: list[_Job] = []
    windows: set[Window] = set()
    size = 0
    for job in jobs:
        new = set(job.windows) - windows
        block.append(job)
        windows |= new
        size += sum(len(ids) for window in new for ids in window)
        if size >= _BLOCK_TOKENS:
            yield block
            block, windows, size = [], set(), 0
    if block:
        yield block
