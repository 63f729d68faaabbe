"""Permutations -> the length control."""

from pathlib import Path

from bridgescore.baselines.length import length
from bridgescore.stages import scores_file


def run(*, permutations: Path, out: Path) -> None:
    scores_file.write(out, permutations, [], lambda version, orders: {"length": length(orders)})
