"""Read what the out-of-distribution stages hand to each other."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from numpy.typing import NDArray

from bridgescore.arrays import Array
from bridgescore.backbone.language_models import fetched
from bridgescore.backbone.spec import BackboneSpec, Prompting
from bridgescore.store import artifacts

if TYPE_CHECKING:
    from bridgescore.backbone.generation import Generator

# In a fine-tuned model's folder.
LOSSES = "losses.parquet"  # its record says how to prompt the model
LAST = "last"  # the model after the last epoch, if an earlier one was chosen


def answerer(
    model: Path, device: str, token_budget: int = 1, precision: str = "float32"
) -> "Generator":
    """Of a fine-tuned model's folder; or of a fetched one's record, and then with no template."""
    from bridgescore.backbone.generation import Generator

    if model.is_dir():
        asked = artifacts.read_record(model / LOSSES, "losses")["parameters"]["prompting"]
        spec, prompting = BackboneSpec(str(model), ""), Prompting(**asked)
    else:
        spec, prompting = fetched(model), Prompting(new_tokens=Prompting.averaged)
    spec = replace(spec, precision=precision)
    return Generator(spec, prompting, device=device, token_budget=token_budget)


def states(generations: Path, side: str) -> Array:
    """Those of a method's side: (samples, layers, hidden)."""
    layers = artifacts.read_record(generations, "generations")["layers"]
    column = artifacts.read_table(generations, "generations", [f"{side}_states"])[0]
    return np.reshape(artifacts.column_matrix(column), (len(column), layers, -1))


def all_states(generations: Path, rows: NDArray[np.bool_]) -> dict[str, Array]:
    """Of some rows, by each side that the file has."""
    names = (name for name in pq.read_schema(generations).names if name.endswith("_states"))
    sides = (name.removesuffix("_states") for name in names)
    return {side: states(generations, side)[rows] for side in sides}


def answers(generations: Path, columns: Sequence[str]) -> pd.DataFrame:
    return artifacts.read_frame(generations, "generations", list(columns))
