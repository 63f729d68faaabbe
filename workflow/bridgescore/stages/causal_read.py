"""A set's passages -> what the language model makes of each window of each."""

from pathlib import Path
from typing import Any

from bridgescore import artifacts
from bridgescore.backbone.spec import BackboneSpec
from bridgescore.coherence.causal.reader import Reader
from bridgescore.coherence.causal.reading import FEWEST_SENTENCES
from bridgescore.stages.causal_files import write_readings
from bridgescore.stages.progress import progress


def run(
    *, passages: Path, backbone: Path, settings: dict[str, Any], device: str, out: Path
) -> None:
    found = artifacts.read_json(backbone, "backbone")
    spec = BackboneSpec(found["model"], found["revision"], precision=settings["precision"])
    documents = artifacts.read_table(passages, "passages", ["sentences"])["sentences"].to_pylist()
    rows = [row for row, own in enumerate(documents) if len(own) >= FEWEST_SENTENCES]
    reader = Reader(spec, settings["language"], device)
    record = artifacts.provenance("readings", [passages, backbone], **settings)
    with progress(len(rows), passages.stem, " passages") as bar:

        def counted(number: int) -> int:
            bar.update(number + 1 - bar.n)
            return rows[number]

        readings = reader([documents[row] for row in rows], known={})
        write_readings(out, ((counted(number), own) for number, own in readings), record)
