"""A rated corpus's documents -> the original order of each one that can be scored."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from bridgescore import artifacts
from bridgescore.bridge.likelihood import MIN_SENTENCES
from bridgescore.evaluation.shuffles import ORIGINAL


def run(*, corpus: str, documents: Path, seed: int, out: Path) -> None:
    """Duplicates stay, as each has a rating of its own."""
    frame = artifacts.read_frame(documents, "documents")
    frame = frame[(frame.corpus == corpus) & (frame.sentences >= MIN_SENTENCES)]
    orders = [np.arange(count, dtype=np.int32) for count in frame.sentences]
    columns = {"document": list(frame.document), "shuffle": [ORIGINAL] * len(frame)}
    record = artifacts.provenance("permutations", [documents], corpus=corpus, seed=seed)
    artifacts.write_table(out, pa.table(columns | {"order": orders}), record)
