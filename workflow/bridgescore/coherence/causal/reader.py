"""Read documents with a causal model: each sentence once alone, and once in its context."""

from collections.abc import Callable, MutableMapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from bridgescore.backbone.spec import BackboneSpec
from bridgescore.coherence.causal.canonical import Truecaser, caseless
from bridgescore.coherence.causal.reading import Pass, Reading, Window, spans

if TYPE_CHECKING:
    from bridgescore.coherence.causal.network import Network

Known = MutableMapping[Window, list[Pass]]

_TOKEN_CHARACTERS = 16  # more than real text has on average


@dataclass
class Reader:
    """The model is loaded when a sentence first needs it."""

    spec: BackboneSpec
    opening: str  # what a sentence follows when it is read alone
    device: str

    @cached_property
    def _loaded(self) -> tuple["Network", Truecaser]:
        from bridgescore.coherence.causal.network import Network

        network = Network(self.spec, self.opening, self.device)
        return network, Truecaser(network.tokenize)

    def __getstate__(self) -> dict[str, object]:
        """A copy for another process loads its own model."""
        return {key: value for key, value in vars(self).items() if key != "_loaded"}

    def __call__(
        self,
        documents: Sequence[Sequence[str]],
        known: Known | None = None,
        advance: Callable[[int], object] = lambda count: None,
    ) -> list[Reading]:
        """Windows that are `known` are not read again, and new ones are added to it.

        `advance` is told how many passes over a sentence each window finished.
        """
        if not documents:
            return []
        network, truecase = self._loaded
        passes: Known = {} if known is None else known
        room = network.window // 2
        distinct = list(dict.fromkeys(s for sentences in documents for s in sentences))
        plain = {s: caseless(s[: room * _TOKEN_CHARACTERS]) for s in distinct}
        whole = dict(zip(distinct, network.tokenize([*map(truecase, plain.values())]), strict=True))
        cut = {sentence: tuple(ids[:room]) or (network.tokenize.start,) for sentence, ids in whole.items()}
        tokens = [[cut[sentence] for sentence in sentences] for sentences in documents]
        windows = [
            [tuple(ids[span.start : span.stop]) for span in spans([*map(len, ids)], network.window)]
            for ids in tokens
        ]
        wanted = dict.fromkeys(window for document in windows for window in document)
        # A window's first sentence is read alone. Which window that is depends on the batch, and
        # its last digits on the window, so each document uses its own.
        alone = []
        for ids, document in zip(tokens, windows, strict=True):
            opened = {window[0]: window for window in document}
            alone.append([opened.get(sentence, (sentence,)) for sentence in ids])
            wanted |= dict.fromkeys(alone[-1])
        for window, read in network([window for window in wanted if window not in passes]):
            passes[window] = read
            advance(len(read))
        return [
            Reading(
                [plain[sentence] for sentence in sentences],
                ids,
                [passes[document[0]][0], *(p for window in document for p in passes[window][1:])],
                [passes[window][0] for window in single],
                [len(whole[s]) > room or len(s) > room * _TOKEN_CHARACTERS for s in sentences],
            )
            for sentences, ids, document, single in zip(documents, tokens, windows, alone, strict=True)
        ]
