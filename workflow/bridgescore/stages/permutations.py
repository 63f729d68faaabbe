"""The copies of test documents, as index arrays that all methods share."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from bridgescore.arrays import MIN_SENTENCES
from bridgescore.evaluation.perturbations import PERTURBATIONS, draw
from bridgescore.evaluation.shuffles import KINDS, ORIGINAL, draw_all
from bridgescore.store import artifacts, loading, records
from bridgescore.store.files import fingerprint

_PERTURBED = pa.schema(
    dict.fromkeys(("document", "shuffle", "donor"), pa.string()) | {"order": pa.list_(pa.int32())}
)


def permute(
    *, corpus: str, documents: Path, settings: dict[str, Any], seed: int, out: Path
) -> None:
    """Test documents' lengths -> their original and shuffled orders."""
    shuffles = [f"{kind}_{size}" for kind in KINDS for size in settings[kind]]
    tested = loading.usable(documents, "test")
    tested = tested[tested.corpus == corpus]

    def drawn(document: str, length: int) -> pa.Table:
        names, orders = draw_all(
            length, shuffles, settings["copies"], "test", settings["seed"], seed, document
        )
        columns = {"document": [document] * len(names), "shuffle": names, "order": list(orders)}
        return pa.table(columns)

    record = records.provenance(
        "permutations", [documents], corpus=corpus, seed=seed, shuffles=shuffles, settings=settings
    )
    artifacts.write_tables(out, map(drawn, tested.document, tested.sentences), record)


def perturb(
    *, corpus: str, documents: Path, settings: dict[str, Any], seed: int, out: Path
) -> None:
    """Test documents' lengths -> their originals and perturbed copies."""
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
    record = records.provenance(
        "permutations", [documents], corpus=corpus, seed=seed, settings=settings
    )
    artifacts.write_rows(out, rows, _PERTURBED, record)


def list_rated(*, corpus: str, documents: Path, seed: int, out: Path) -> None:
    """A rated corpus's documents -> the original order of each one that can be scored.

    Duplicates stay, as each has a rating of its own.
    """
    frame = artifacts.read_frame(documents, "documents")
    frame = frame[(frame.corpus == corpus) & (frame.sentences >= MIN_SENTENCES)]
    orders = [np.arange(count, dtype=np.int32) for count in frame.sentences]
    columns = {"document": list(frame.document), "shuffle": [ORIGINAL] * len(frame)}
    record = records.provenance("permutations", [documents], corpus=corpus, seed=seed)
    artifacts.write_table(out, pa.table(columns | {"order": orders}), record)


def sample(
    *, permutations: Path, documents: Path, count: int, copies: int, seed: int, out: Path
) -> None:
    """Permutations -> a seeded sample of their documents, each with its first few copies.

    Rated documents, which have no copies, are drawn by whole groups.
    """
    table = artifacts.read_table(permutations, "permutations")
    frame = table.select(["document", "shuffle"]).to_pandas()
    drawn = artifacts.read_record(permutations, "permutations")["parameters"]
    units = pd.Series(frame.document.unique(), frame.document.unique())
    if len(units) == len(frame):
        listed = artifacts.read_frame(documents, "documents")
        units = listed[listed.corpus == drawn["corpus"]].set_index("document").group
    salt = "sample", seed, drawn["seed"]
    ranked = sorted(units, key=lambda name: fingerprint([salt, name]))
    chosen = units.index[units.isin(ranked[:count])]
    early = frame.groupby(["document", "shuffle"]).cumcount() < copies
    rows = pa.array(frame.index[frame.document.isin(chosen) & early].to_numpy())
    record = records.provenance(
        "permutations",
        [permutations, documents],
        **drawn,
        sample={"documents": count, "copies": copies},
    )
    artifacts.write_table(out, table.take(rows).append_column("row", rows), record)
