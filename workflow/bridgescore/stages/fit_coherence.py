"""Training and validation documents -> a fitted and calibrated `coherence`."""

from pathlib import Path

from bridgescore import artifacts
from bridgescore.coherence.fitting import fit
from bridgescore.stages import passages


def run(
    *,
    documents: Path,
    embeddings: list[Path],
    sentences: list[Path],
    train_on: list[str],
    seed: int,
    out: Path,
) -> None:
    used = passages.fitted_on(documents, train_on, sentences)
    corpora = passages.kinds(used, embeddings, sentences, seed)
    counts = {name: corpus.documents for name, corpus in corpora.items()}
    inputs = [documents, *embeddings, *sentences]
    record = artifacts.provenance("coherence", inputs, seed=seed, documents=counts)
    fit(corpora, seed).save(out, record)
