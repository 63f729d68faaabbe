"""Fit `coherence` in the design of `e5`, and finish a model folder."""

from pathlib import Path

from bridgescore.bridge.encoder import Encoder
from bridgescore.coherence.features import feature_files
from bridgescore.coherence.features.fitting import fit
from bridgescore.coherence.features.model import Coherence
from bridgescore.scoring.model import Bridge, assemble, embedding_of
from bridgescore.store import artifacts, loading, records


def fit_coherence(
    *,
    documents: Path,
    embeddings: list[Path],
    sentences: list[Path],
    train_on: list[str],
    seed: int,
    out: Path,
) -> None:
    """Training and validation documents -> a fitted and calibrated `coherence`."""
    used = feature_files.fitted_on(documents, train_on, sentences)
    corpora = feature_files.domains(used, embeddings, sentences, seed)
    counts = {name: corpus.documents for name, corpus in corpora.items()}
    inputs = [documents, *embeddings, *sentences]
    record = records.provenance("coherence", inputs, seed=seed, documents=counts)
    fit(corpora, seed).save(out, record)


def save_model(
    *,
    encoder: Path,
    covariance: Path,
    coherence: Path,
    backbone: Path,
    language: str,
    description: Path,
    out: Path,
) -> None:
    """An encoder, its covariances and a fitted `coherence` -> the rest of a model's folder."""
    fitted, record = Encoder.load(encoder)
    scorer, made = Coherence.load(coherence)
    counts = {"train": int(artifacts.read_frame(covariance, "covariance").documents.sum())}
    counts["coherence"] = sum(made["parameters"]["documents"].values())
    scorer.save(out, records.provenance("coherence", [coherence], **made["parameters"]))
    # A user's text comes with no domain, so a model of several has their mean covariance.
    bridge = Bridge(
        fitted, loading.covariance_of(covariance, None)[0], record["chosen"]["settings"]
    )
    assemble(
        *embedding_of(record),
        language,
        bridge,
        scorer,
        documents=counts,
        inputs=[encoder, covariance, coherence, backbone],
        weights_sha256=records.read_json(backbone, "backbone")["weights_sha256"],
    ).describe(description)
