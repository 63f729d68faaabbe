"""Read what the out-of-distribution stages hand to each other."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from bridgescore.arrays import Array
from bridgescore.backbone.spec import BackboneSpec, Prompting
from bridgescore.store import artifacts

if TYPE_CHECKING:
    from bridgescore.backbone.generation import Generator

LOSSES = "losses.parquet"  # in a fine-tuned model's folder; its record says how to prompt it


def tuned(
    folder: Path, device: str, token_budget: int = 1, precision: str = "float32"
) -> "Generator":
    from bridgescore.backbone.generation import Generator

    prompting = artifacts.read_record(folder / LOSSES, "losses")["parameters"]["prompting"]
    spec = BackboneSpec(str(folder), "", precision=precision)
    return Generator(spec, Prompting(**prompting), device=device, token_budget=token_budget)


def states(generations: Path, side: str) -> Array:
    """Those of the `answer` or of the `prompt`: (samples, layers, hidden)."""
    layers = artifacts.read_record(generations, "generations")["layers"]
    column = artifacts.read_table(generations, "generations", [f"{side}_states"])[0]
    return np.reshape(artifacts.column_matrix(column), (len(column), layers, -1))


def answers(generations: Path, columns: Sequence[str]) -> pd.DataFrame:
    return artifacts.read_frame(generations, "generations", list(columns))
