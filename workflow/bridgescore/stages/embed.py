"""Sentences -> a folder of parquet shards with one vector a sentence."""

import logging
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pyarrow as pa

from bridgescore import artifacts
from bridgescore.backbone.embedder import Embedder
from bridgescore.backbone.spec import BackboneSpec
from bridgescore.errors import InputError
from bridgescore.stages import loading
from bridgescore.stages.progress import progress

SHARD_SENTENCES = 4096  # also the most work that a killed job loses

log = logging.getLogger(__name__)


def run(
    *,
    sentences: Path,
    backbone: Path,
    settings: dict[str, Any],
    cache: Path,
    device: str,
    token_budget: int,
    out: Path,
) -> None:
    fetched = artifacts.read_json(backbone, "backbone")
    pooling = settings["pooling"]
    spec = BackboneSpec(
        fetched["model"], fetched["revision"], settings["layer"], settings["max_tokens"]
    )
    embedder = Embedder(spec, cache, device=device, token_budget=token_budget)
    documents = artifacts.read_table(sentences, "sentences", ["document", "sentences"]).to_pylist()
    corpus = loading.corpus_of(sentences, "sentences")
    if not any(row["sentences"] for row in documents):
        raise InputError(f"corpus '{corpus}' has nothing to embed: all of its texts are empty")
    record = artifacts.provenance(
        "embeddings", [sentences, backbone], corpus=corpus, pooling=pooling, **asdict(spec)
    )
    new = len(embedder.cache.missing([s for row in documents for s in row["sentences"]]))
    log.info("%d distinct sentences to embed; the rest are in %s", new, embedder.cache.folder)
    cut = 0
    with progress(new, spec.model, "sentence") as bar:
        for number, rows in enumerate(_shards(documents)):
            names, indices, texts = zip(*rows, strict=True)
            table = embedder(texts, pooling, bar.update)
            table = table.add_column(0, "document", pa.array(names))
            table = table.add_column(1, "index", pa.array(indices, pa.int32()))
            artifacts.write_table(out / f"{number:06d}.parquet", table, record)
            cut += sum(table["truncated"].to_pylist())
    if cut:
        log.warning(
            "%s: %d sentences were cut to fit %s; see summary/truncated.csv",
            corpus,
            cut,
            spec.model,
        )


def _shards(documents: list[dict[str, Any]]) -> Iterator[list[tuple[str, int, str]]]:
    """(document, index, sentence) rows, in groups that never part a document."""
    rows: list[tuple[str, int, str]] = []
    for document in documents:
        rows += [(document["document"], *item) for item in enumerate(document["sentences"])]
        if len(rows) >= SHARD_SENTENCES:
            yield rows
            rows = []
    if rows:
        yield rows
