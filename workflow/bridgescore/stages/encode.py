"""Embeddings and an encoder -> trajectories."""

from pathlib import Path

import pyarrow as pa

from bridgescore import artifacts
from bridgescore.bridge.encoder import Encoder
from bridgescore.stages import loading


def run(*, corpus: str, embeddings: Path, encoder: Path, out: Path) -> None:
    encode, _ = Encoder.load(encoder)

    def encoded(shard: Path) -> pa.Table:
        table = artifacts.read_table(shard, "embeddings", ["document", "index", "vector"])
        points = encode(artifacts.column_matrix(table["vector"]))
        return table.set_column(2, "vector", artifacts.vector_column(points))

    record = artifacts.provenance("trajectories", [embeddings, encoder], corpus=corpus)
    artifacts.write_tables(out, map(encoded, loading.shards(embeddings)), record)
