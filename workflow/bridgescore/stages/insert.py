"""Test documents' lengths -> copies with a sentence of another test document put in."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bridgescore import artifacts
from bridgescore.errors import InputError
from bridgescore.evaluation import insertion
from bridgescore.stages import loading


def run(*, corpus: str, documents: Path, settings: dict[str, Any], seed: int, out: Path) -> None:
    tested = loading.usable(documents, "test")
    tested = tested[tested.corpus == corpus]
    if len(tested) < 2:
        raise InputError(f"corpus '{corpus}' needs two test documents for an inserted sentence")
    names, copies = tested.document.to_numpy(), settings["copies"]
    drawn = insertion.draw(list(tested.sentences), copies, "test", settings["seed"], seed, corpus)
    position, donor, index = drawn.reshape(-1, 3).T
    frame = pd.DataFrame(
        {
            "document": np.repeat(names, copies),
            "position": position,
            "donor": names[donor],
            "donor_index": index,
        }
    )
    record = artifacts.provenance(
        "insertions", [documents], corpus=corpus, seed=seed, settings=settings
    )
    artifacts.write_table(out, frame, record)
