"""Split a stream of documents three ways in one pass, keeping a bounded sample of the held-out."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from bridgescore.arrays import Array
from bridgescore.coherence.document import EmbeddedDocument
from bridgescore.corpus.segmentation import letters
from bridgescore.store.seeding import generator

_DEAL = ["train"] * 7 + ["validation"] * 2 + ["test"]
_KEPT = 300  # documents of each held-out split
_SENTENCES = 256  # of each
_MARKS = 2**27  # for the sentences of earlier splits: a fixed table, as a set would grow


@dataclass(frozen=True)
class Held:
    embeddings: Array
    sentences: Sequence[str]
    group: str | None

    def passage(self) -> EmbeddedDocument:
        return EmbeddedDocument.of(self.embeddings, self.sentences)

    def marks(self) -> NDArray[np.int64]:
        return np.array([_mark(sentence) for sentence in self.sentences])


class Holdout:
    """Training documents go to `train` at once. A group's documents stay together."""

    def __init__(self, train: Callable[[Held], None]) -> None:
        self._train = train
        self._deal = _dealt()
        self._groups: dict[str, str] = {}
        self._held: dict[str, list[Held]] = {"validation": [], "test": []}
        self._offered = dict.fromkeys(self._held, 0)
        self._seen = np.zeros(_MARKS // 8, dtype=np.uint8)
        self._random = generator("holdout")
        self.trained = self.overlapping = 0

    def add(self, embeddings: Array, sentences: Sequence[str], group: str | None) -> None:
        split = self._groups.get(group or "") or next(self._deal)
        if group:
            self._groups[group] = split
        document = Held(embeddings, sentences, group)
        if split == "train":
            self._learn(document)
            return
        # A reservoir: each document offered is as likely to be kept as any other.
        kept = self._held[split]
        kept.append(Held(embeddings[:_SENTENCES].copy(), sentences[:_SENTENCES], group))
        self._offered[split] += 1
        if len(kept) > _KEPT:
            slot = min(int(self._random.integers(self._offered[split])), _KEPT)
            kept[slot], kept[-1] = kept[-1], kept[slot]
            spare = kept.pop()
            if not group:
                self._learn(spare)

    def held_out(self) -> tuple[list[Held], list[Held]]:
        """Validation and test documents, less those whose sentences mostly occur in another."""
        splits: list[list[Held]] = []
        for documents in self._held.values():
            splits.append([])
            for document in documents:
                marks = document.marks()
                known = self._seen[marks // 8] >> (marks % 8) & 1
                if 2 * known.sum() > len(known):
                    self.overlapping += 1
                else:
                    splits[-1].append(document)
                    self._remember(document)
        return splits[0], splits[1]

    def _learn(self, document: Held) -> None:
        self._train(document)
        self.trained += 1
        self._remember(document)

    def _remember(self, document: Held) -> None:
        marks = document.marks()
        np.bitwise_or.at(self._seen, marks // 8, (1 << (marks % 8)).astype(np.uint8))


def _dealt() -> Iterator[str]:
    """Each ten in a new order, so that the shares are exact and follow no pattern in the corpus."""
    for hand in count():
        yield from generator("deal", hand).permutation(_DEAL).tolist()


def _mark(sentence: str) -> int:
    digest = hashlib.blake2b(letters(sentence).encode(), digest_size=8).digest()
    return int.from_bytes(digest) % _MARKS
