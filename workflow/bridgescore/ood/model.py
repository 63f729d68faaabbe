"""A detector's directory: `detector.safetensors`, whose record says how to put a prompt."""

import hashlib
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from bridgescore import __version__
from bridgescore.arrays import Array
from bridgescore.backbone.spec import BackboneSpec, Prompting
from bridgescore.errors import InputError
from bridgescore.evaluation import thresholds
from bridgescore.ood.layer_scores import Fitted
from bridgescore.store import records
from bridgescore.store.files import fingerprint

FILE = "detector.safetensors"


@dataclass(frozen=True)
class Origin:
    """Where a detector's states came from."""

    backbone: BackboneSpec
    weights_sha256: str
    prompting: Prompting


@dataclass(frozen=True)
class Detector:
    fitted: Fitted
    held: Array  # the scores of the held-out samples
    false_alarm_rate: float
    shape: tuple[int, ...]  # of one sample's states
    origin: Origin | None  # None if the user brought the states
    counts: dict[str, int]  # of the samples that it was given

    @cached_property
    def threshold(self) -> float:
        """Infinite if too few samples were held out for the rate."""
        return float(thresholds.threshold(self.held, self.false_alarm_rate))

    @cached_property
    def sha256(self) -> str:
        """Of all that decides a score and a flag, but not of where the backbone lies."""
        numbers = {
            name: hashlib.sha256(np.ascontiguousarray(values, "<f8").tobytes()).hexdigest()
            for name, values in self._tensors.items()
        }
        origin = self.origin and [self.origin.weights_sha256, asdict(self.origin.prompting)]
        return fingerprint([numbers, self.false_alarm_rate, self.shape, origin, *self._precision])

    @property
    def _precision(self) -> list[str]:
        """float32 goes unsaid, so that the first release's detectors keep their hashes."""
        precision = self.origin.backbone.precision if self.origin else "float32"
        return [precision] * (precision != "float32")

    @cached_property
    def signature(self) -> str:
        backbone = self.origin.backbone.label if self.origin else "none"
        return (
            f"bridgescore:{__version__}|detector:{self.sha256[:12]}|method:{self.fitted.name}"
            f"|backbone:{backbone}|false_alarm_rate:{self.false_alarm_rate:g}"
        ) + "".join(f"|precision:{precision}" for precision in self._precision)

    def save(self, folder: Path) -> None:
        record = records.provenance("detector", samples=self.counts) | {
            "sha256": self.sha256,
            "method": self.fitted.name,
            "false_alarm_rate": self.false_alarm_rate,
            "shape": self.shape,
            "origin": self.origin and asdict(self.origin),
        }
        records.write_tensors(folder / FILE, self._tensors, record)

    @property
    def _tensors(self) -> dict[str, Array]:
        return self.fitted.tensors() | {"held": self.held}


def load(folder: Path) -> Detector:
    if not (folder / FILE).is_file():
        cause = f"no {FILE}" if folder.is_dir() else "no such folder"
        raise InputError(f"{folder}: {cause}. A detector is a folder that `ood fit` wrote.")
    tensors, record = records.read_tensors(folder / FILE, "detector")
    try:
        stored = record["origin"]
        origin = stored and Origin(
            BackboneSpec(**stored["backbone"]),
            stored["weights_sha256"],
            Prompting(**stored["prompting"]),
        )
        detector = Detector(
            Fitted.restored(record["method"], tensors),
            tensors["held"],
            record["false_alarm_rate"],
            tuple(record["shape"]),
            origin,
            record["parameters"]["samples"],
        )
        intact = detector.sha256 == record["sha256"]
    except (KeyError, TypeError) as error:
        raise InputError(f"{folder / FILE}: damaged ({error!r}); fit it again") from error
    if not intact:
        raise InputError(f"{folder / FILE}: it does not give its recorded hash; fit it again")
    return detector
