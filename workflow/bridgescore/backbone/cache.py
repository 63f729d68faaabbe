"""Embeddings stored by sentence content, so that no run embeds a sentence twice."""

import hashlib
import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bridgescore.backbone.spec import BackboneSpec, Embedded
from bridgescore.store import artifacts, records
from bridgescore.store.files import fingerprint

_GROUP_ROWS = 256  # a lookup reads a row group, not a whole shard
_KIND, _NOWHERE = "embedding-cache", -1

log = logging.getLogger(__name__)


def sentence_key(sentence: str) -> bytes:
    return hashlib.sha256(sentence.encode()).digest()[:16]


class EmbeddingCache:
    """A folder of parquet shards for one backbone. Shards are added, never changed.

    It answers only for the sentences that are `wanted`, and holds 24 bytes for each.
    """

    def __init__(self, root: Path, spec: BackboneSpec, wanted: Iterable[str]) -> None:
        self._spec = spec
        # The revision identifies the weights, wherever a model folder has been moved to.
        identity = {key: value for key, value in asdict(spec).items() if key != "model"}
        revision = re.sub(r"\W", "-", spec.revision)[:16]
        self.folder = root / f"{revision}-{fingerprint(identity)[:16]}"
        self._keys = _keys(wanted)
        self._keys.sort()
        self._shards: list[Path] = []
        self._shard = np.full(len(self._keys), _NOWHERE, np.int32)
        self._row = np.zeros(len(self._keys), np.int32)
        for shard in sorted(self.folder.glob("*.parquet")) if len(self._keys) else []:
            try:
                stored = artifacts.read_table(shard, _KIND, ["key"])["key"].to_pylist()
            except records.DamagedError as error:
                _discard(shard, error)
            else:
                self._index(shard, np.frombuffer(bytes.fromhex("".join(stored)), "S16"))
        self._earlier = len(self._shards)  # the rest are its own

    @property
    def lacking(self) -> int:
        """How many distinct sentences are not stored yet."""
        lacks = self._shard == _NOWHERE
        lacks[1:] &= self._keys[1:] != self._keys[:-1]
        return int(lacks.sum())

    def missing(self, sentences: Sequence[str]) -> list[str]:
        """The distinct sentences that are not stored yet."""
        distinct = list(dict.fromkeys(sentences))
        shards = self._shard[self._places(_keys(distinct))]
        return [distinct[index] for index in np.flatnonzero(shards == _NOWHERE)]

    def add(self, sentences: Sequence[str], embedded: Embedded) -> None:
        keys = [sentence_key(sentence).hex() for sentence in sentences]
        table = pa.table(
            {"key": keys, "tokens": embedded.tokens, "truncated": embedded.truncated}
            | {name: artifacts.vector_column(matrix) for name, matrix in embedded.pooled.items()}
        )
        shard = self.folder / f"{fingerprint(keys)[:32]}.parquet"
        record = records.provenance(_KIND, **asdict(self._spec))
        artifacts.write_table(shard, table, record, group_rows=_GROUP_ROWS)
        self._index(shard, _keys(sentences))

    def get(self, sentences: Sequence[str], pooling: str) -> pa.Table | None:
        """`tokens`, `truncated` and `vector` of stored sentences, in the order given.

        None if any is `missing`, as those of a shard that proves to be damaged or gone then are.
        """
        places = self._places(_keys(sentences))
        shards, (groups, rows) = self._shard[places], np.divmod(self._row[places], _GROUP_ROWS)
        if (shards == _NOWHERE).any():
            return None
        order = np.lexsort((groups, shards))
        cuts = np.flatnonzero(np.diff(shards[order]) | np.diff(groups[order])) + 1
        parts, columns = [], ["tokens", "truncated", pooling]
        for group in np.split(order, cuts):
            number = int(shards[group[0]])
            try:
                (part,) = artifacts.read_groups(
                    self._shards[number], _KIND, columns, groups[group[0]]
                )
            except records.DamagedError as error:
                if number >= self._earlier:
                    raise
                _discard(self._shards[number], error)
                self._shard[self._shard == number] = _NOWHERE
                return None
            parts.append(part.take(rows[group]))
        return pa.concat_tables(parts).take(np.argsort(order)).rename_columns({pooling: "vector"})

    def _places(self, keys: NDArray[np.bytes_]) -> NDArray[np.intp]:
        order, places = np.argsort(keys), np.empty(len(keys), np.intp)
        # A search in order stays in the CPU's cache.
        places[order] = self._keys.searchsorted(keys[order])
        return places

    def _index(self, shard: Path, keys: NDArray[np.bytes_]) -> None:
        places = self._places(keys).clip(max=len(self._keys) - 1)
        (rows,) = np.nonzero((self._keys[places] == keys) & (self._shard[places] == _NOWHERE))
        self._shard[places[rows]], self._row[places[rows]] = len(self._shards), rows
        self._shards.append(shard)


def _keys(sentences: Iterable[str]) -> NDArray[np.bytes_]:
    return np.fromiter(map(sentence_key, sentences), "S16")


def _discard(shard: Path, error: records.DamagedError) -> None:
    """A file that the system would not open may well be whole, and stays."""
    log.warning("%s cannot be read (%s), so its sentences are embedded again", shard, error.cause)
    if getattr(error.cause, "errno", None) is None:
        shard.unlink(missing_ok=True)
