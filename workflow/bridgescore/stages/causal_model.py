"""Probes, mixing weights and the fitted domains -> a folder for `--model`."""

from pathlib import Path

from bridgescore import artifacts
from bridgescore.backbone.spec import BackboneSpec
from bridgescore.bridge.likelihood import MIN_SENTENCES, Array
from bridgescore.bridge.linear import Moments
from bridgescore.coherence.causal.calibrating import Sound
from bridgescore.coherence.causal.model import CausalCoherence
from bridgescore.corpus.segmentation import SEGMENTER
from bridgescore.evaluation.shuffles import ORIGINAL
from bridgescore.scoring import validation
from bridgescore.scoring.model import Model
from bridgescore.stages import causal_files
from bridgescore.stages.causal_files import WHOLE

_VALIDATION = 5  # every so many passages, one chooses the settings of the encoder for `spm`


def run(
    *,
    passages: list[Path],
    readings: list[Path],
    values: list[Path],
    probes: Path,
    mixing: Path,
    backbone: Path,
    language: str,
    out: Path,
) -> None:
    moments = Moments(unit_length=True)
    held_out: list[Array] = []
    for pair in zip(passages, readings, strict=True):
        for example in causal_files.read_examples(*pair):
            embeddings = example.features["embedding"]
            if example.perturbation == ORIGINAL and len(embeddings) >= MIN_SENTENCES:
                (moments.add if example.passage % _VALIDATION else held_out.append)(embeddings)
    encoder, covariance, settings = validation.bridge(moments, held_out)
    weights = causal_files.HeldOutMixings.load(mixing)[0].without[WHOLE]
    probed = [own for path in values for own in causal_files.read_values(path)]
    whole = causal_files.HeldOutProbes.load(probes)[0].without[WHOLE]
    fetched = artifacts.read_json(backbone, "backbone")
    Model(
        BackboneSpec(fetched["model"], fetched["revision"]),
        "mean",
        fetched["weights_sha256"],
        language,
        encoder,
        covariance,
        CausalCoherence(whole, weights, Sound(probed).calibration(weights)),
        [],
        artifacts.provenance(
            "model",
            [*values, probes, mixing, backbone],
            documents={"train": moments.documents, "validation": len(held_out)},
            segmenter=SEGMENTER,
            **settings,
        ),
    ).save(out)
