"""Test documents' lengths -> their original and shuffled orders."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from bridgescore import artifacts
from bridgescore.evaluation.shuffles import KINDS, draw_all
from bridgescore.stages import loading


def run(*, corpus: str, documents: Path, settings: dict[str, Any], seed: int, out: Path) -> None:
    shuffles = [f"{kind}_{size}" for kind in KINDS for size in settings[kind]]
    tested = loading.usable(documents, "test")
    tested = tested[tested.corpus == corpus]

    def drawn(document: str, length: int) -> pa.Table:
        names, orders = draw_all(
            length, shuffles, settings["copies"], "test", settings["seed"], seed, document
        )
        columns = {"document": [document] * len(names), "shuffle": names, "order": list(orders)}
        return pa.table(columns)

    record = artifacts.provenance(
        "permutations", [documents], corpus=corpus, seed=seed, shuffles=shuffles, settings=settings
    )
    artifacts.write_tables(out, map(drawn, tested.document, tested.sentences), record)
