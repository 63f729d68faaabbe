"""A model's name -> its files in the Hugging Face cache, and a record of their revision."""

from pathlib import Path
from typing import Any

from bridgescore import artifacts
from bridgescore.backbone import hub


def run(*, settings: dict[str, Any], out: Path) -> None:
    model = settings["model"]
    revision = hub.fetch(model, settings.get("revision"))
    weights = hub.weights_sha256(hub.locate(model, revision))
    found = {"model": model, "revision": revision, "weights_sha256": weights}
    artifacts.write_json(out, artifacts.provenance("backbone", **settings) | found)
