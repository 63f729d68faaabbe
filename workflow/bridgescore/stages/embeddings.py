"""A backbone and its sentence vectors: into the cache, and from there into a run."""

import logging
import os
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pyarrow as pa

from bridgescore.backbone import hub
from bridgescore.backbone.cache import EmbeddingCache, sentence_key
from bridgescore.backbone.embedder import SHARD_SENTENCES, Embedder
from bridgescore.backbone.spec import BackboneSpec
from bridgescore.errors import InputError
from bridgescore.plan.jobs import DEVICE
from bridgescore.progress import progress
from bridgescore.store import artifacts, loading, records
from bridgescore.store.files import shard_name

log = logging.getLogger(__name__)


def fetch_backbone(*, settings: dict[str, Any], out: Path) -> None:
    """A model's name -> its files in the Hugging Face cache, and a record of their revision."""
    model = settings["model"]
    revision = hub.fetch(model, settings.get("revision"))
    weights = hub.weights_sha256(hub.locate(model, revision))
    fetched = {"model": model, "revision": revision, "weights_sha256": weights}
    records.write_json(out, records.provenance("backbone", **settings) | fetched)


def embed(
    *,
    sentences: Path,
    backbone: Path,
    settings: dict[str, Any],
    shard: int,
    shards: int,
    cache: Path,
    device: str,
    token_budget: int,
    out: Path,
) -> None:
    """One shard of a corpus's sentences -> their vectors in the cache, and how many were new."""

    def own() -> Iterator[str]:
        """A sentence's hash names its shard, so no two jobs embed the same one."""
        every = (sentence for _, document in loading.documents(sentences) for sentence in document)
        return (s for s in every if int.from_bytes(sentence_key(s)[:4]) % shards + 1 == shard)

    fetched = records.read_json(backbone, "backbone")
    spec = BackboneSpec(fetched["model"], fetched["revision"], **settings)
    stored = EmbeddingCache(cache, spec, own())
    new = stored.lacking
    log.info("%d distinct sentences to embed; the rest are in %s", new, stored.folder)
    with progress(new, spec.model, "sentence") as bar:
        Embedder(spec, stored, device=device, token_budget=token_budget).fill(own(), bar.update)
    record = records.provenance("embedded", [sentences, backbone], **asdict(spec))
    records.write_json(out, record | {"new": new})


def collect(*, sentences: Path, embedded: list[Path], pooling: str, cache: Path, out: Path) -> None:
    """A corpus's sentences and the cache -> a folder of parquet shards with one vector a sentence.

    Whatever the cache has lost since `embedded` was written is embedded here.
    """
    spec = BackboneSpec(**records.read_json(embedded[0], "embedded")["parameters"])
    corpus, count = loading.corpus_of(sentences, "sentences"), sum(1 for _ in _shards(sentences))
    if not count:
        raise InputError(f"corpus '{corpus}' has nothing to embed: all of its texts are empty")
    every = (sentence for _, document in loading.documents(sentences) for sentence in document)
    stored, device = EmbeddingCache(cache, spec, every), os.environ.get(DEVICE, "auto")
    if stored.lacking:
        log.warning(
            "%s: the cache has lost %d sentences, which this job embeds again. On a cluster it has "
            "no GPU: add `--forcerun embed` to use one",
            corpus,
            stored.lacking,
        )
    embedder = Embedder(spec, stored, device=device)
    record = records.provenance(
        "embeddings", [sentences], corpus=corpus, pooling=pooling, **asdict(spec)
    )
    cut = 0
    for number, rows in enumerate(_shards(sentences), 1):
        names, indices, texts = zip(*rows, strict=True)
        table = embedder(texts, pooling).add_column(0, "document", pa.array(names))
        table = table.add_column(1, "index", pa.array(indices, pa.int32()))
        artifacts.write_table(out / shard_name(number, count), table, record)
        cut += sum(table["truncated"].to_pylist())
    if cut:
        log.warning(
            "%s: %d sentences were cut to fit %s; see summary/truncated.csv",
            corpus,
            cut,
            spec.model,
        )


def _shards(sentences: Path) -> Iterator[list[tuple[str, int, str]]]:
    """(document, index, sentence) rows, in groups that never part a document."""
    rows: list[tuple[str, int, str]] = []
    for document, texts in loading.documents(sentences):
        rows += [(document, *item) for item in enumerate(texts)]
        if len(rows) >= SHARD_SENTENCES:
            yield rows
            rows = []
    if rows:
        yield rows
