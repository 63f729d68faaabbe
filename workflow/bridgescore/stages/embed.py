"""One shard of a corpus's sentences -> their vectors in the cache, and a count of the new ones."""

import logging
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bridgescore import artifacts
from bridgescore.backbone.cache import EmbeddingCache, sentence_key
from bridgescore.backbone.embedder import Embedder
from bridgescore.backbone.spec import BackboneSpec
from bridgescore.stages import loading
from bridgescore.stages.progress import progress

log = logging.getLogger(__name__)


def run(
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
    def own() -> Iterator[str]:
        """A sentence's hash names its shard, so no two jobs embed the same one."""
        every = (sentence for _, found in loading.documents(sentences) for sentence in found)
        return (s for s in every if int.from_bytes(sentence_key(s)[:4]) % shards + 1 == shard)

    fetched = artifacts.read_json(backbone, "backbone")
    spec = BackboneSpec(fetched["model"], fetched["revision"], **settings)
    stored = EmbeddingCache(cache, spec, own())
    new = stored.lacking
    log.info("%d distinct sentences to embed; the rest are in %s", new, stored.folder)
    with progress(new, spec.model, "sentence") as bar:
        Embedder(spec, stored, device=device, token_budget=token_budget).fill(own(), bar.update)
    record = artifacts.provenance("embedded", [sentences, backbone], **asdict(spec))
    artifacts.write_json(out, record | {"new": new})
