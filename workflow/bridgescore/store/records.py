"""The record of format and origin that every artifact carries, and the files that are not tables.

A saved model needs only this, and so loads without pandas and pyarrow.
"""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from bridgescore import __version__
from bridgescore.errors import InputError, first_line
from bridgescore.store.files import atomic, sha256, write_text

Record = dict[str, Any]

KEY = "bridgescore"
# Raising a version needs a migration from every released one.
FORMATS = {
    "backbone": 1,
    "texts": 1,
    "sentences": 1,
    "documents": 1,
    "overlap": 1,
    "embedding-cache": 1,
    "embedded": 1,
    "embeddings": 1,
    "encoder": 1,
    "curves": 1,
    "trajectories": 1,
    "covariance": 1,
    "coherence": 1,
    "causal-coherence": 1,
    "passages": 1,
    "readings": 1,
    "probes": 1,
    "sentence-values": 1,
    "mixing": 1,
    "passage-scores": 1,
    "student": 1,
    "distilled-coherence": 1,
    "findings": 1,
    "sentence-findings": 1,
    "model": 1,
    "permutations": 1,
    "standings": 1,
    "locations": 1,
    "scores": 1,
    "metrics": 1,
    "ranker": 1,
    "entities": 1,
    "model-cache": 1,
    "pairs": 1,
    "answer-scores": 1,
    "domain-scores": 1,
    "questions": 1,
    "losses": 1,
    "generations": 1,
    "entropies": 1,
    "authors-scores": 1,
    "gaussians": 1,
    "ood-scores": 1,
    "detector": 1,
    "filter-scores": 1,
    "receipt": 1,
    "published": 1,
}


def provenance(kind: str, inputs: Iterable[Path] = (), **parameters: object) -> Record:
    """The record that an artifact of this kind carries."""
    return {
        "format": kind,
        "format_version": FORMATS[kind],
        "package_version": __version__,
        "inputs": {str(path): sha256(path) for path in inputs},
        "parameters": parameters,
    }


def checked(path: Path, kind: str, stored: str | bytes | None) -> Record:
    """Parse a stored record, and refuse another kind of file or a later format."""
    record: Record = json.loads(stored) if stored else {}
    if not isinstance(record, dict) or record.get("format") != kind:
        raise InputError(f"{path}: this is not a bridgescore '{kind}' file")
    if record["format_version"] > FORMATS[kind]:
        raise InputError(
            f"{path}: written in version {record['format_version']} of the '{kind}' format, "
            f"and this bridgescore reads up to {FORMATS[kind]}; upgrade bridgescore"
        )
    return record


class DamagedError(InputError):
    cause: Exception


def damaged(path: Path, error: Exception) -> DamagedError:
    result = DamagedError(f"{path}: cannot be read ({first_line(error)}); delete it and run again")
    result.cause = error
    return result


def write_json(path: Path, record: Mapping[str, object]) -> None:
    write_text(path, json.dumps(record, indent=2) + "\n")


def read_json(path: Path, kind: str) -> Record:
    try:
        return checked(path, kind, path.read_bytes())
    except (OSError, ValueError) as error:
        raise damaged(path, error) from error


def write_tensors(path: Path, tensors: Mapping[str, NDArray[np.floating]], record: Record) -> None:
    contiguous = {name: np.ascontiguousarray(values) for name, values in tensors.items()}
    with atomic(path) as scratch:
        scratch.write_bytes(save(contiguous, {KEY: json.dumps(record)}))


def read_tensors(path: Path, kind: str) -> tuple[dict[str, NDArray[np.floating]], Record]:
    try:
        with safe_open(path, framework="numpy") as stored:
            record = checked(path, kind, (stored.metadata() or {}).get(KEY))
            return {name: stored.get_tensor(name) for name in list(stored.keys())}, record
    except (OSError, SafetensorError) as error:
        raise damaged(path, error) from error
