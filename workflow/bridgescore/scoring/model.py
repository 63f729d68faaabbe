"""A model directory: the encoder for `spm`, the fitted `coherence`, and `model.json`.

A causal model may also have the classifier that `explain` uses, which changes no score.
"""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bridgescore import __version__
from bridgescore.arrays import Array
from bridgescore.backbone import hub
from bridgescore.backbone.devices import chosen_device
from bridgescore.backbone.spec import POOLINGS, BackboneSpec
from bridgescore.bridge.encoder import Encoder
from bridgescore.coherence.causal.assessor import CausalAssessor
from bridgescore.coherence.causal.model import CausalCoherence
from bridgescore.coherence.causal.reading import Reader
from bridgescore.coherence.distilled import reading as distilled
from bridgescore.coherence.distilled.assessor import DistilledAssessor
from bridgescore.coherence.distilled.model import DistilledCoherence
from bridgescore.coherence.features.assessor import Embedding, EmbeddingAssessor
from bridgescore.coherence.features.model import Coherence
from bridgescore.coherence.findings.assessor import FindingsAssessor
from bridgescore.coherence.findings.classifier import Classifier
from bridgescore.coherence.interface import Assessor
from bridgescore.corpus.segmentation import SEGMENTER
from bridgescore.errors import InputError
from bridgescore.scoring.results import Accuracy
from bridgescore.store import installation, records
from bridgescore.store.files import fingerprint

DESCRIPTION, ENCODER, COHERENCE = FILES = (
    "model.json",
    "encoder.safetensors",
    "coherence.safetensors",
)
FINDINGS = "findings.safetensors"
Fitted = Coherence | CausalCoherence | DistilledCoherence
# By the name in `model.json`. One that names none is of the first.
_ARCHITECTURES: dict[str, type[Fitted]] = {
    "embedding": Coherence,
    "causal": CausalCoherence,
    "distilled": DistilledCoherence,
}

log = logging.getLogger(__name__)


class Bridge(NamedTuple):
    """What `spm` needs, and the settings that were chosen for it."""

    encoder: Encoder
    covariance: Array
    settings: Mapping[str, Any]


@dataclass(frozen=True)
class Model:
    backbone: BackboneSpec
    pooling: str
    weights_sha256: str  # of the backbone
    language: str
    encoder: Encoder
    covariance: Array
    coherence: Fitted
    accuracy: list[Accuracy]
    record: records.Record  # what produced it
    classifier: Classifier | None = None

    @property
    def architecture(self) -> str:
        return next(name for name, kind in _ARCHITECTURES.items() if type(self.coherence) is kind)

    def at(self, precision: str | None) -> "Model":
        """With none, at the precision that it was fitted with."""
        backbone = replace(self.backbone, precision=precision or self.backbone.precision)
        return replace(self, backbone=backbone)

    def assessor(self, device: str, copy: Path | None = None) -> Assessor:
        """`copy` is a folder with the backbone. Afterwards, no network is needed."""
        if isinstance(self.coherence, DistilledCoherence):
            if device == "cuda" or self.backbone.precision == "float16":
                raise InputError("a distilled model runs on the CPU, in int8, bfloat16 or float32")
            chosen_device("cpu")  # warns a job that holds a GPU
            located = partial(hub.verified, self.backbone, self.weights_sha256, copy)
            reader = distilled.Reader(self.backbone, self.coherence.student, located)
            if copy:
                located()
            reader.conversion()
            return DistilledAssessor(reader, self.encoder, self.coherence)
        spec = hub.verified(self.backbone, self.weights_sha256, copy)
        device = spec.device(device)
        if isinstance(self.coherence, CausalCoherence):
            return CausalAssessor(Reader(spec, self.language, device), self.encoder, self.coherence)
        return EmbeddingAssessor(
            Embedding(spec, self.pooling, device), self.encoder, self.coherence
        )

    def explaining(self, assessor: Assessor) -> Assessor:
        if self.classifier and isinstance(assessor, CausalAssessor):
            return FindingsAssessor(assessor, self.classifier)
        return assessor

    @cached_property
    def sha256(self) -> str:
        """Of the numbers that decide a score, and not of when or where they were fitted."""
        layers = [[part.tolist() for part in layer] for layer in self.encoder.layers]
        fitted = self.covariance.tolist(), self.coherence.sha256
        return fingerprint([layers, self.encoder.unit_length, *fitted])

    @cached_property
    def signature(self) -> str:
        spec = self.backbone
        pooled = {"pooling": self.pooling, "layer": spec.layer}
        parts = {
            "bridgescore": __version__,
            "model": self.sha256[:12],
            "backbone": spec.label,
            **(pooled if self.architecture == "embedding" else {"architecture": self.architecture}),
            "tokens": spec.max_tokens,
            "precision": spec.precision,
            "segmenter": SEGMENTER,
            "language": self.language,
        }
        return "|".join(f"{key}:{value}" for key, value in parts.items())

    def save(self, folder: Path) -> None:
        embedding = {"backbone": self._embedding}
        self.encoder.save(folder / ENCODER, records.provenance("encoder") | embedding)
        self.coherence.save(folder / COHERENCE, records.provenance(self.coherence.KIND))
        if self.classifier:
            made_for = {"weights_sha256": self.weights_sha256}
            self.classifier.save(folder / FINDINGS, records.provenance("findings") | made_for)
        else:
            (folder / FINDINGS).unlink(missing_ok=True)
        self.describe(folder / DESCRIPTION)

    def describe(self, path: Path) -> None:
        """Write `model.json` alone, where the other files are saved already."""
        description = {
            "sha256": self.sha256,
            "architecture": self.architecture,
            "backbone": self._embedding,
            "weights_sha256": self.weights_sha256,
            "language": self.language,
            "accuracy": [asdict(row) for row in self.accuracy],
            "covariance": self.covariance.tolist(),
        }
        records.write_json(path, self.record | description)

    @property
    def _embedding(self) -> records.Record:
        return {"pooling": self.pooling} | asdict(self.backbone)


def assemble(
    backbone: BackboneSpec,
    pooling: str,
    language: str,
    bridge: Bridge,
    coherence: Fitted,
    *,
    documents: Mapping[str, int],
    accuracy: Iterable[Accuracy] = (),
    inputs: Iterable[Path] = (),
    weights_sha256: str | None = None,
) -> Model:
    """A model from its fitted parts, for `fit` and the pipeline alike. `documents` holds counts."""
    return Model(
        backbone,
        pooling,
        weights_sha256 or hub.weights_sha256(hub.locate(backbone.model, backbone.revision)),
        language,
        bridge.encoder,
        bridge.covariance,
        coherence,
        list(accuracy),
        records.provenance(
            "model", inputs, documents=documents, segmenter=SEGMENTER, **bridge.settings
        ),
    )


def embedding_of(record: records.Record) -> tuple[BackboneSpec, str]:
    """The backbone and pooling that an encoder's or a model's record names."""
    settings = dict(record["backbone"])
    pooling = settings.pop("pooling")
    if pooling not in POOLINGS:
        raise ValueError(f"no pooling is named {pooling!r}")
    return BackboneSpec(**settings), pooling


def chosen(name: str | Path | None, backbone: Path | None) -> Model:
    """By its name or folder. With neither, the shipped model that `backbone` is a copy for."""
    if name is None and backbone is not None and backbone.is_dir():
        older = load(installation.SHIPPED["e5"])
        if hub.weights_sha256(backbone) == older.weights_sha256:
            log.warning(
                "%s is the backbone of the model e5, which is used in place of the default",
                backbone,
            )
            return older
    return load(
        installation.SHIPPED["default"] if name is None else installation.model_folder(name)
    )


def load(folder: Path) -> Model:
    if not folder.is_dir():
        raise InputError(
            f"{folder}: no such folder. A model is default, fast, e5, or a folder that `fit` wrote."
        )
    for name in FILES:
        if not (folder / name).is_file():
            raise InputError(
                f"{folder}: no {name}, so this is not a model. `fit` writes one, and so does the "
                "pipeline, in results/<run>/models/<backbone>/<encoder>/seed<k>."
            )
    encoder, fitted = Encoder.load(folder / ENCODER)
    try:
        record = records.read_json(folder / DESCRIPTION, "model")
        _require_same_embedding(folder, record["backbone"], fitted["backbone"])
        architecture = record.get("architecture", "embedding")
        if architecture not in _ARCHITECTURES:
            raise InputError(
                f"{folder / DESCRIPTION}: this bridgescore has no architecture {architecture!r}; "
                "upgrade bridgescore"
            )
        model = Model(
            *embedding_of(record),
            record["weights_sha256"],
            record["language"],
            encoder,
            np.array(record["covariance"], dtype=np.float64),
            _ARCHITECTURES[architecture].load(folder / COHERENCE)[0],
            [Accuracy(**row) for row in record["accuracy"]],
            record,
            _classifier(folder / FINDINGS, record["weights_sha256"]),
        )
        intact = model.sha256 == record["sha256"]
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{folder / DESCRIPTION}: damaged ({cause}); fit it again") from error
    if not intact:
        raise InputError(
            f"{folder}: its three files do not give the recorded hash, so one was changed or "
            "comes from another model; fit it again"
        )
    return model


def _classifier(path: Path, weights_sha256: str) -> Classifier | None:
    if not path.exists():
        return None
    classifier, record = Classifier.load(path)
    if record.get("weights_sha256") != weights_sha256:
        raise InputError(f"{path}: it was fitted with another backbone than its model; remove it")
    return classifier


def _require_same_embedding(folder: Path, named: records.Record, used: records.Record) -> None:
    for key, value in used.items():
        if named[key] != value:
            raise InputError(
                f"{folder}: the encoder was fitted with the backbone {key} {value!r}, but "
                f"{DESCRIPTION} names {named[key]!r}; fit it again"
            )
