"""A model's graph for OpenVINO is built once, and kept in the user's cache."""

import json
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path

from bridgescore.backbone.runtime import openvino
from bridgescore.store.files import fingerprint, write_text

VARIABLE = "BRIDGESCORE_CACHE"
_CODE = "graph.py", "llama.py", "bert_gpt2.py"  # a change to these makes another graph

log = logging.getLogger(__name__)


class Conversion(NamedTuple):
    graph: Any
    details: dict[str, Any]  # whatever else is needed to use it, as JSON


def converted(name: str, key: object, convert: Callable[[], Conversion]) -> Conversion:
    """`key` is JSON, and tells apart all that `convert` could give.

    Of several processes, one converts and the rest wait. An entry that is damaged is made again.
    """
    code = [Path(__file__).with_name(file).read_text("utf-8") for file in _CODE]
    digest = fingerprint([key, code, openvino.__version__])[:16]
    folder = Path(os.environ.get(VARIABLE) or user_cache_path("bridgescore")) / f"{name}-{digest}"
    if stored := _stored(folder):
        return stored
    made = None
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            if not _stored(folder):
                made = convert()
                _store(folder, made)
    except OSError as error:
        log.warning("%s; every run converts the model until %s names a folder", error, VARIABLE)
    return _stored(folder) or made or convert()


def _store(folder: Path, conversion: Conversion) -> None:
    """The details come last, so an entry that has them is whole."""
    for file in ("details.json", "graph.xml", "graph.bin"):
        (folder / file).unlink(missing_ok=True)  # a process that has one open keeps it
    try:
        openvino.save_model(conversion.graph, folder / "graph.xml", compress_to_fp16=False)
    except RuntimeError as error:
        raise OSError(f"{folder}: cannot be written") from error
    for file in ("graph.xml", "graph.bin"):
        with (folder / file).open("r+b") as written:
            os.fsync(written.fileno())
    write_text(folder / "details.json", json.dumps(conversion.details))


def _stored(folder: Path) -> Conversion | None:
    try:
        details = json.loads((folder / "details.json").read_bytes())
        return Conversion(openvino.Core().read_model(folder / "graph.xml"), details)
    except (OSError, ValueError, RuntimeError):
        return None
