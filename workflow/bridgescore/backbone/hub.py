"""Find a model's files, by hub name or folder, and the revision that they hold."""

import json
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

from bridgescore.backbone.spec import BackboneSpec
from bridgescore.errors import InputError, first_line
from bridgescore.store.files import fingerprint, sha256

_SUPPORT = ["*.json", "*.txt", "*.model", "*.tiktoken"]
_WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]  # in order of preference


def fetch(model: str, revision: str | None = None) -> str:
    """Make a model available offline. Returns its commit, or a folder's content hash."""
    if not Path(model).is_dir():
        return _snapshot(model, revision, offline=False).name
    if not (Path(model) / "config.json").is_file():
        raise InputError(f"{model}: no config.json, so this is not a Hugging Face model folder")
    digest = f"sha256:{sha256(Path(model))}"
    if revision not in (None, digest):
        raise InputError(f"{model}: the folder holds revision {digest}, not {revision}")
    return digest


def locate(model: str, revision: str) -> Path:
    """The folder of a fetched model. Uses the network only if the files have gone."""
    if Path(model).is_dir():
        return Path(model)
    try:
        return _snapshot(model, revision, offline=True)
    except InputError:
        return _snapshot(model, revision, offline=False)


def weights_sha256(folder: Path) -> str:
    """A hash of the weights alone, by which a copy is known wherever it lies."""
    for pattern in _WEIGHTS:
        if matches := sorted(folder.glob(pattern)):
            return fingerprint([sha256(file) for file in matches])
    raise InputError(f"{folder}: no PyTorch weights ({' or '.join(_WEIGHTS)})")


def configuration(spec: BackboneSpec) -> dict[str, Any]:
    try:
        return dict(json.loads((locate(spec.model, spec.revision) / "config.json").read_bytes()))
    except (OSError, ValueError) as error:
        raise InputError(f"model '{spec.model}' cannot be loaded: {first_line(error)}") from error


def is_causal(spec: BackboneSpec) -> bool:
    """Whether its configuration says that it was saved with a head that predicts the next token."""
    heads = configuration(spec).get("architectures") or []
    return any(head.endswith(("ForCausalLM", "GPT2LMHeadModel")) for head in heads)


def pinned(model: str, revision: str | None) -> BackboneSpec:
    """A fetched model as it is recorded: with its revision and, if a folder, its whole path."""
    if Path(model).is_dir():
        folder = str(Path(model).resolve())
        return BackboneSpec(folder, fetch(folder, revision))
    return BackboneSpec(model, locate(model, revision).name if revision else fetch(model))


def verified(spec: BackboneSpec, weights: str, copy: Path | None) -> BackboneSpec:
    """Where the backbone is to be loaded from, once it is known to be the one fitted with."""
    if copy is None and not spec.is_folder:
        locate(spec.model, spec.revision)
        return spec
    folder = Path(spec.model) if copy is None else copy
    if not folder.is_dir():
        raise InputError(
            f"{folder}: no such folder. `backbone` takes a folder with a copy of {spec.model}, "
            f"revision {spec.revision}."
        )
    if spec.is_folder:
        same = fetch(str(folder)) == spec.revision
    else:
        same = weights_sha256(folder) == weights
    if not same:
        raise InputError(
            f"{folder}: holds another backbone or revision than the model was fitted with, "
            f"which is {spec.model}, revision {spec.revision}"
        )
    return replace(spec, model=str(folder))


def _snapshot(model: str, revision: str | None, *, offline: bool) -> Path:
    from huggingface_hub import snapshot_download  # a converted model starts without it

    for weights in _WEIGHTS:
        try:
            folder = snapshot_download(
                model,
                revision=revision,
                allow_patterns=[*_SUPPORT, weights],
                ignore_patterns=["*/*"],
                local_files_only=offline,
            )
        except Exception as error:  # the hub client and its HTTP library share no base class
            pinned = f" --revision {revision}" if revision else ""
            raise InputError(
                f"model '{model}' is not a folder and could not be fetched from the Hugging Face "
                f"hub ({first_line(error)}).\nCheck the name and the network, and log in if the "
                "model is gated. HF_ENDPOINT names a mirror, and HF_HUB_OFFLINE must not be set. "
                f"Or, on a machine that reaches the hub, run\n  hf download {shlex.quote(model)}"
                f"{pinned} --local-dir FOLDER\nthen bring FOLDER here, and give it as the "
                "`backbone` (in a pipeline's config, as the backbone's `model`)."
            ) from error
        if any(Path(folder).glob(weights)):
            return Path(folder)
    raise InputError(f"model '{model}' has no PyTorch weights ({' or '.join(_WEIGHTS)})")
