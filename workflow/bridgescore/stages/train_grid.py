"""Entities of training and validation documents -> the Entity Grid's rankers."""

from pathlib import Path
from typing import Any

from bridgescore.baselines import entity_grid
from bridgescore.stages import loading, rankers
from bridgescore.stages.score_grid import roles


def run(
    *, documents: Path, entities: list[Path], settings: dict[str, Any], seed: int, out: Path
) -> None:
    corpora = {loading.corpus_of(path, "entities"): roles(path) for path in entities}

    def of_split(split: str) -> list[entity_grid.Grid]:
        names = loading.usable(documents, split)[["corpus", "document"]].to_numpy()
        return [entity_grid.grid_of(corpora[c][document]) for c, document in names if c in corpora]

    rankers.train(entity_grid, of_split, lambda kind: settings, seed, [documents, *entities], out)
