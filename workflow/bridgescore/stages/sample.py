"""Permutations -> a seeded sample of their documents, each with its first few copies."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from bridgescore import artifacts
from bridgescore.files import fingerprint


def run(
    *, permutations: Path, documents: Path, count: int, copies: int, seed: int, out: Path
) -> None:
    """Rated documents, which have no copies, are drawn by whole groups."""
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
    record = artifacts.provenance(
        "permutations",
        [permutations, documents],
        **drawn,
        sample={"documents": count, "copies": copies},
    )
    artifacts.write_table(out, table.take(rows).append_column("row", rows), record)
