"""Permutations -> a seeded sample of their documents, each with its first few copies."""

from pathlib import Path

import pyarrow as pa

from bridgescore import artifacts
from bridgescore.files import fingerprint


def run(*, permutations: Path, documents: int, copies: int, out: Path) -> None:
    table = artifacts.read_table(permutations, "permutations")
    frame = table.select(["document", "shuffle"]).to_pandas()
    drawn = artifacts.read_record(permutations, "permutations")["parameters"]
    salt = "sample", drawn["settings"]["seed"], drawn["seed"]
    chosen = sorted(set(frame.document), key=lambda name: fingerprint([salt, name]))[:documents]
    early = frame.groupby(["document", "shuffle"]).cumcount() < copies
    rows = pa.array(frame.index[frame.document.isin(chosen) & early].to_numpy())
    record = artifacts.provenance(
        "permutations", [permutations], **drawn, sample={"documents": documents, "copies": copies}
    )
    artifacts.write_table(out, table.take(rows).append_column("row", rows), record)
