"""An encoder, its covariances and a fitted `coherence` -> the rest of a folder for `--model`."""

from pathlib import Path

from bridgescore import artifacts
from bridgescore.bridge.encoder import Encoder
from bridgescore.coherence.model import Coherence
from bridgescore.corpus.segmentation import SEGMENTER
from bridgescore.scoring.model import Model, embedding_of
from bridgescore.stages import loading


def run(
    *,
    encoder: Path,
    covariance: Path,
    coherence: Path,
    backbone: Path,
    language: str,
    description: Path,
    out: Path,
) -> None:
    fitted, record = Encoder.load(encoder)
    scorer, made = Coherence.load(coherence)
    counts = {"train": int(artifacts.read_frame(covariance, "covariance").documents.sum())}
    counts["coherence"] = sum(made["parameters"]["documents"].values())
    scorer.save(out, artifacts.provenance("coherence", [coherence], **made["parameters"]))
    Model(
        *embedding_of(record),
        artifacts.read_json(backbone, "backbone")["weights_sha256"],
        language,
        fitted,
        # A user's text comes with no domain, so a model of several has their mean covariance.
        loading.covariance_of(covariance, None)[0],
        scorer,
        [],
        artifacts.provenance(
            "model",
            [encoder, covariance, coherence, backbone],
            documents=counts,
            segmenter=SEGMENTER,
            **record["chosen"]["settings"],
        ),
    ).describe(description)
