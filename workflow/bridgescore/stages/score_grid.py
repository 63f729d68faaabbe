"""Entities, rankers and permutations -> the Entity Grid's scores."""

from itertools import groupby
from pathlib import Path

from bridgescore import artifacts
from bridgescore.baselines import entity_grid
from bridgescore.stages import rankers


def run(*, ranker: Path, entities: Path, permutations: Path, out: Path) -> None:
    rankers.score(entity_grid, ranker, grids(entities), permutations, [entities], out)


def grids(entities: Path) -> dict[str, entity_grid.Grid]:
    rows = artifacts.read_table(entities, "entities").to_pylist()
    return {
        document: entity_grid.grid_of(
            dict(zip(r["entities"], r["roles"], strict=True)) for r in own
        )
        for document, own in groupby(rows, lambda row: row["document"])
    }
