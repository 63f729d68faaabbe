"""Entities, rankers and permutations -> the Entity Grid's scores."""

from itertools import groupby
from pathlib import Path

from bridgescore import artifacts
from bridgescore.baselines import entity_grid
from bridgescore.stages import loading, rankers


def run(*, ranker: Path, entities: Path, permutations: Path, out: Path) -> None:
    found = roles(entities)

    def grid(version: loading.Version) -> entity_grid.Grid:
        return entity_grid.grid_of(version.of(found))

    rankers.score(entity_grid, ranker, grid, permutations, [entities], out)


def roles(entities: Path) -> dict[str, list[dict[str, str]]]:
    """For each document and sentence, the role of each entity."""
    rows = artifacts.read_table(entities, "entities").to_pylist()
    return {
        document: [dict(zip(row["entities"], row["roles"], strict=True)) for row in own]
        for document, own in groupby(rows, lambda row: row["document"])
    }
