"""A saved model -> its backbone in the Hugging Face cache, and a record of what will score."""

from pathlib import Path
from typing import Any

from bridgescore import artifacts
from bridgescore.stages import filter_loading


def run(*, settings: dict[str, Any], out: Path) -> None:
    loaded = filter_loading.engine(settings, "auto").model
    found = {
        "model": loaded.backbone.model,
        "revision": loaded.backbone.revision,
        "weights_sha256": loaded.weights_sha256,
        "signature": loaded.signature,
    }
    artifacts.write_json(out, artifacts.provenance("backbone", **settings) | found)
