"""A fitted `coherence`, a corpus and permutations -> the value for each original and copy."""

from pathlib import Path

from bridgescore.coherence.model import Coherence
from bridgescore.stages import loading, scores_file
from bridgescore.stages.passages import Passages


def run(
    *, coherence: Path, sentences: Path, embeddings: Path, permutations: Path, out: Path
) -> None:
    fitted = Coherence.load(coherence)[0]
    passages = Passages(embeddings, sentences, loading.permuted(permutations))
    scores_file.write(
        out,
        permutations,
        [coherence, sentences, embeddings],
        lambda version, orders: {"coherence": fitted(passages[version], orders)},
    )
