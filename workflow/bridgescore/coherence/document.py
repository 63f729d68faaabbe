"""A document as `coherence` reads it: each sentence's embedding, and hashes of its words."""

import functools
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bridgescore.arrays import Array
from bridgescore.bridge.encoder import unit
from bridgescore.corpus.segmentation import words as words_of

Integers = NDArray[np.integer]

RUN = 12  # characters
_STEM = 6  # letters of a word that count, so that most of its forms are one
_POWERS = np.uint64(1_000_003) ** np.arange(RUN, dtype=np.uint64)[::-1]


class Words(NamedTuple):
    key: str  # equal for a sentence and its repeats
    size: int  # in words
    characters: int  # with a blank after each word
    opener: int
    stems: Integers  # these two are distinct hashes
    runs: Integers


@functools.lru_cache(maxsize=4096)
def _words(sentence: str) -> Words:
    tokens = words_of(sentence) or [""]
    stems = [zlib.crc32(word[:_STEM].encode()) for word in tokens]
    text = f" {' '.join(tokens)} ".ljust(RUN)
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.uint64)
    runs = np.correlate(codes, _POWERS, "valid")
    runs.sort()
    if (again := runs[1:] == runs[:-1]).any():
        runs = np.delete(runs, np.flatnonzero(again))
    key = "".join(tokens)
    return Words(
        key, len(tokens), len(tokens) + len(key), stems[0], np.array(list(set(stems))), runs
    )


@dataclass(frozen=True)
class EmbeddedDocument:
    vectors: Array  # (sentences, width), each of length 1
    words: Sequence[Words]

    @classmethod
    def of(cls, embeddings: Array, sentences: Sequence[str]) -> "EmbeddedDocument":
        return cls(unit(embeddings).astype(np.float32), list(map(_words, sentences)))

    @functools.cached_property
    def recurring_runs(self) -> "Shared":
        return shared([words.runs for words in self.words])

    def __len__(self) -> int:
        return len(self.words)

    def __add__(self, other: "EmbeddedDocument") -> "EmbeddedDocument":
        return EmbeddedDocument(
            np.concatenate([self.vectors, other.vectors]), [*self.words, *other.words]
        )

    def take(self, rows: Integers) -> "EmbeddedDocument":
        return EmbeddedDocument(self.vectors[rows], [self.words[row] for row in rows])

    def distinct(self, orders: Integers) -> tuple["EmbeddedDocument", Integers]:
        """Without its repeats; each order keeps the place where it first has a sentence."""
        keys = np.array([words.key for words in self.words], object)
        _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
        if len(firsts) == len(self):
            return self, orders
        kept = [order[np.sort(np.unique(order, return_index=True)[1])] for order in which[orders]]
        return self.take(firsts), np.array(kept)


class Recurrences(NamedTuple):
    """Each time that a sentence has an item of an earlier one."""

    item: Integers  # (recurrences,)
    holders: Integers  # how many sentences have that item
    place: Integers  # (orders, recurrences): of the sentence
    gap: Integers  # how far back the last one with the item lies

    def totals(self, places: Integers, values: Array, length: int) -> Array:
        """The sum of `values` at each place of each order: (orders, length)."""
        cells = places + length * np.arange(len(places))[:, None]
        sums = np.bincount(cells.ravel(), values.ravel(), len(places) * length)
        return sums.reshape(-1, length).astype(float)


class Shared(NamedTuple):
    """Each occurrence of an item that several sentences have, with like items together."""

    item: Integers
    sentence: Integers

    def recurrences(self, orders: Integers) -> Recurrences:
        length, again = orders.shape[1], self.item[1:] == self.item[:-1]
        which = np.concatenate([[0], np.cumsum(~again)])[: len(self.item)]
        codes = np.sort(which * length + np.argsort(orders, axis=1)[:, self.sentence])
        later = np.flatnonzero(again) + 1
        gaps, holders = codes[:, later] - codes[:, later - 1], np.bincount(which)[which[later]]
        return Recurrences(self.item[later], holders, codes[:, later] % length, gaps)


def shared(items: Sequence[Integers]) -> Shared:
    """`items` holds each sentence's distinct ones."""
    flat = np.concatenate(items)
    rank = np.argsort(flat)
    flat = flat[rank]
    again = np.concatenate([[False], flat[1:] == flat[:-1], [False]])
    kept = np.flatnonzero(again[1:] | again[:-1])
    sentence = np.repeat(np.arange(len(items)), [len(hashes) for hashes in items])
    return Shared(flat[kept], sentence[rank[kept]])
