"""Embeddings, rankers and permutations -> Unified Coherence."""

from pathlib import Path

from bridgescore.baselines import unified
from bridgescore.stages import loading, rankers


def run(*, ranker: Path, embeddings: Path, permutations: Path, out: Path) -> None:
    vectors = loading.by_name(embeddings, "embeddings", loading.permuted(permutations))
    rankers.score(unified, ranker, lambda own: own.of(vectors), permutations, [embeddings], out)
