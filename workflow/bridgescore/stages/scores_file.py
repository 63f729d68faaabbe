"""The scores file: the rows of a permutations file, and a column for each score."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from bridgescore import artifacts
from bridgescore.bridge.likelihood import Array
from bridgescore.evaluation.shuffles import Orders
from bridgescore.stages import loading

KEYS = ["document", "shuffle", "sentences"]


def write(
    out: Path,
    permutations: Path,
    inputs: Sequence[Path],
    score: Callable[[loading.Version, Orders], Mapping[str, Array]],
) -> None:
    """Originals and copies alike pass through `score`."""
    scored, lengths = [], []
    for version, orders in loading.versions(permutations):
        scored.append(score(version, orders))
        lengths += [orders.shape[1]] * len(orders)
    table = artifacts.read_table(permutations, "permutations", ["document", "shuffle"])
    table = table.append_column("sentences", pa.array(lengths, pa.int32()))
    for name in scored[0]:
        table = table.append_column(name, pa.array(np.concatenate([s[name] for s in scored])))
    drawn = artifacts.read_record(permutations, "permutations")["parameters"]
    record = artifacts.provenance(
        "scores", [permutations, *inputs], corpus=drawn["corpus"], seed=drawn["seed"]
    )
    artifacts.write_table(out, table, record)
