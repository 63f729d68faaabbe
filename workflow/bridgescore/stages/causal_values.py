"""A set's readings -> a few values for each sentence, from probes that have not seen its domain."""

from pathlib import Path

import pyarrow as pa

from bridgescore import artifacts
from bridgescore.stages.causal_files import WHOLE, HeldOutProbes, named, read_examples


def run(*, passages: Path, readings: Path, probes: Path, out: Path) -> None:
    (use, name), (stored, made) = named(passages, "passages"), HeldOutProbes.load(probes)
    folds = made["parameters"]["folds"] if use in ("fitting", "test") else {}
    fold = str(folds.get(name, WHOLE))
    rows = [
        {"passage": own.passage, "perturbation": own.perturbation}
        | stored.without[fold](own.features)
        for own in read_examples(passages, readings)
    ]
    inputs = passages, readings, probes
    record = artifacts.provenance("sentence-values", inputs, use=use, name=name, fold=fold)
    artifacts.write_table(out, pa.Table.from_pylist(rows), record)
