"""The stages that use the network."""

from pathlib import Path
from typing import Any

from bridgescore.backbone import hub
from bridgescore.corpus import download as downloads
from bridgescore.store import artifacts


def download(*, url: str, sha256: str, out: Path) -> None:
    """A pinned URL -> the file."""
    downloads.download(url, sha256, out)


def fetch_backbone(*, settings: dict[str, Any], out: Path) -> None:
    """A model's name -> its files in the Hugging Face cache, and a record of their revision."""
    model = settings["model"]
    revision = hub.fetch(model, settings.get("revision"))
    weights = hub.weights_sha256(hub.locate(model, revision))
    fetched = {"model": model, "revision": revision, "weights_sha256": weights}
    artifacts.write_json(out, artifacts.provenance("backbone", **settings) | fetched)
