"""Vectors for sentences: from the cache where it has them, and else from the model."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import pyarrow as pa

from bridgescore.backbone.cache import EmbeddingCache
from bridgescore.backbone.spec import BackboneSpec

if TYPE_CHECKING:
    from bridgescore.backbone.model import Backbone

SHARD_SENTENCES = 4096  # also the most work that a killed job loses

Advance = Callable[[int], object]


class Embedder:
    def __init__(
        self, spec: BackboneSpec, cache: EmbeddingCache, *, device: str, token_budget: int = 0
    ) -> None:
        self._spec, self._cache = spec, cache
        self._device, self._token_budget = device, token_budget

    @cached_property
    def _backbone(self) -> "Backbone":
        from bridgescore.backbone.model import Backbone  # a full cache never loads torch

        return Backbone(self._spec, device=self._device, token_budget=self._token_budget)

    def fill(self, sentences: Iterable[str], advance: Advance = lambda count: None) -> None:
        """Add what the cache lacks, in full shards however thinly it is spread."""
        stream, waiting = iter(sentences), dict[str, None]()
        while True:
            piece = list(islice(stream, SHARD_SENTENCES))
            waiting |= dict.fromkeys(self._cache.missing(piece))
            if len(waiting) >= SHARD_SENTENCES or (waiting and not piece):
                due = list(islice(waiting, SHARD_SENTENCES))
                self._cache.add(due, self._backbone.embed(due, advance))
                waiting = dict.fromkeys(islice(waiting, SHARD_SENTENCES, None))
            if not piece:
                return

    def __call__(self, sentences: Sequence[str], pooling: str) -> pa.Table:
        """`tokens`, `truncated` and `vector` of each sentence."""
        while (table := self._cache.get(sentences, pooling)) is None:
            self.fill(sentences)
        return table
