"""An encoder, its covariances and validation trajectories -> `model.json`, for `--model`."""

from pathlib import Path

from bridgescore import artifacts
from bridgescore.bridge.encoder import Encoder
from bridgescore.corpus.segmentation import SEGMENTER
from bridgescore.scoring.calibration import calibrate
from bridgescore.scoring.model import Model, embedding_of
from bridgescore.stages import loading


def run(
    *,
    documents: Path,
    trajectories: list[Path],
    encoder: Path,
    covariance: Path,
    backbone: Path,
    language: str,
    out: Path,
) -> None:
    fitted, record = Encoder.load(encoder)
    # A user's text comes with no domain, so a model of several has their mean covariance.
    domains = artifacts.read_frame(covariance, "covariance")
    pooled, _ = loading.covariance_of(covariance, None)
    held_out = loading.by_domain(
        trajectories, "trajectories", loading.usable(documents, "validation")
    )
    paths = [path for own in held_out.values() for path in own]
    counts = {"train": int(domains.documents.sum()), "validation": len(paths)}
    Model(
        *embedding_of(record),
        artifacts.read_json(backbone, "backbone")["weights_sha256"],
        language,
        fitted,
        pooled,
        calibrate(paths, pooled),
        [],
        artifacts.provenance(
            "model",
            [documents, *trajectories, encoder, covariance, backbone],
            documents=counts,
            segmenter=SEGMENTER,
            **record["chosen"]["settings"],
        ),
    ).describe(out)
