"""The values of the fitted domains and the rated sets -> mixing weights, also without each set."""

from pathlib import Path

import numpy as np
import pandas as pd

from bridgescore import artifacts
from bridgescore.coherence.causal import mixing
from bridgescore.coherence.causal.calibrating import summaries
from bridgescore.evaluation.shuffles import ORIGINAL
from bridgescore.stages.causal_files import WHOLE, HeldOutMixings, listed, named, read_values


def run(
    *, fitting: list[Path], passages: list[Path], values: list[Path], within: list[str], out: Path
) -> None:
    """`values` runs in step with `passages`. The sets in `within` are compared within groups."""
    probed = [own for path in fitting for own in read_values(path)]
    names = [named(path, "passages")[1] for path in passages]
    rated = {
        name: _rated(listing, path, within=name in within)
        for name, listing, path in zip(names, passages, values, strict=True)
    }
    mixings = {
        left_out: mixing.fit(probed, [own for name, own in rated.items() if name != left_out])
        for left_out in (*names, WHOLE)
    }
    record = artifacts.provenance("mixing", [*fitting, *passages, *values], within=within)
    HeldOutMixings(mixings).save(out, record)


def _rated(passages: Path, values: Path, *, within: bool) -> mixing.Rated:
    scored = [own for own in read_values(values) if own.perturbation == ORIGINAL]
    texts = listed(passages).set_index("passage").loc[[own.passage for own in scored]]
    groups = pd.factorize(texts.group)[0] if within else np.zeros(len(texts), np.intp)
    return mixing.Rated(summaries([own.values for own in scored]), texts.rating.to_numpy(), groups)
