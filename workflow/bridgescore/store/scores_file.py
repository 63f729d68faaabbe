"""The scores file: the rows of a permutations file, and a column for each score."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from bridgescore.arrays import Array, Orders
from bridgescore.store import artifacts, loading, records

KEYS = ["document", "shuffle", "sentences"]


def write(
    out: Path,
    permutations: Path,
    inputs: Sequence[Path],
    score: Callable[[loading.Version, Orders], Mapping[str, Array]],
) -> None:
    """Originals and copies alike pass through `score`."""

    def scored(group: pa.Table) -> pa.Table:
        parts, lengths = [], []
        for version, orders in loading.versions_in(group):
            parts.append(score(version, orders))
            lengths += [orders.shape[1]] * len(orders)
        table = group.select(KEYS[:2]).append_column("sentences", pa.array(lengths, pa.int32()))
        for name in parts[0]:
            table = table.append_column(name, pa.array(np.concatenate([s[name] for s in parts])))
        return table

    drawn = artifacts.read_record(permutations, "permutations")["parameters"]
    record = records.provenance(
        "scores", [permutations, *inputs], corpus=drawn["corpus"], seed=drawn["seed"]
    )
    groups = artifacts.read_groups(permutations, "permutations")
    artifacts.write_tables(out, map(scored, groups), record)
