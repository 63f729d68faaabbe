"""Embeddings and permutations -> the cosine of neighbouring sentences."""

from pathlib import Path

from bridgescore.baselines.cosine import cosine
from bridgescore.stages import loading, scores_file


def run(*, embeddings: Path, permutations: Path, out: Path) -> None:
    vectors = loading.by_name(embeddings, "embeddings", loading.permuted(permutations))
    scores_file.write(
        out,
        permutations,
        [embeddings],
        lambda version, orders: {"cosine": cosine(version.of(vectors), orders)},
    )
