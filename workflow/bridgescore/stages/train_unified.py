"""Embeddings of training and validation documents -> the rankers of Unified Coherence."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bridgescore.baselines import unified
from bridgescore.bridge.encoder import all_documents
from bridgescore.bridge.likelihood import Array
from bridgescore.stages import loading, rankers


def run(
    *, documents: Path, embeddings: list[Path], settings: dict[str, Any], seed: int, out: Path
) -> None:
    def of_split(split: str) -> Sequence[Array]:
        wanted = loading.usable(documents, split)
        return all_documents(loading.by_domain(embeddings, "embeddings", wanted))

    rankers.train(unified, of_split, lambda kind: settings, seed, [documents, *embeddings], out)
