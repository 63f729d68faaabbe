"""Test documents' lengths -> their originals and damaged copies."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from bridgescore import artifacts
from bridgescore.evaluation.perturbations import PERTURBATIONS, draw
from bridgescore.stages import loading

SCHEMA = pa.schema(
    dict.fromkeys(("document", "shuffle", "donor"), pa.string()) | {"order": pa.list_(pa.int32())}
)


def run(*, corpus: str, documents: Path, settings: dict[str, Any], seed: int, out: Path) -> None:
    tested = loading.usable(documents, "test")
    tested = tested[tested.corpus == corpus]
    names, purpose = list(tested.document), ("test", settings["seed"], seed, corpus)
    drawn = draw(
        list(tested.sentences),
        list(tested.group),
        list(PERTURBATIONS),
        settings["copies"],
        *purpose,
    )
    rows = (
        {"document": names[copy.document], "shuffle": copy.name, "order": copy.order}
        | {"donor": None if copy.donor is None else names[copy.donor]}
        for copy in drawn
    )
    record = artifacts.provenance(
        "permutations", [documents], corpus=corpus, seed=seed, settings=settings
    )
    artifacts.write_rows(out, rows, SCHEMA, record)
