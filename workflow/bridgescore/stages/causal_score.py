"""Every tested set's values -> its scores, from a model that was fitted without that set.

A domain is left out of the probes and the calibration, and a rated set out of the mixing weights.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from bridgescore import artifacts
from bridgescore.coherence.causal.calibrating import Probed, Sound, summaries
from bridgescore.coherence.causal.examples import START
from bridgescore.coherence.causal.model import CausalCoherence
from bridgescore.coherence.interface import FLAGGED
from bridgescore.stages import causal_files
from bridgescore.stages.causal_files import KEYS, WHOLE

_LISTED = [*KEYS, "id", "group", "system", "rating", "words"]


def run(
    *,
    fitting: list[Path],
    passages: list[Path],
    values: list[Path],
    probes: Path,
    mixing: Path,
    out: Path,
) -> None:
    """`values` runs in step with `passages`."""
    sound = [own for path in fitting for own in causal_files.read_values(path)]
    whole = causal_files.HeldOutProbes.load(probes)[0].without[WHOLE]
    mixings, frames = causal_files.HeldOutMixings.load(mixing)[0].without, []
    for listing, path in zip(passages, values, strict=True):
        use, name = causal_files.named(listing, "passages")
        weights = mixings[name if use == "rated" and name in mixings else WHOLE]
        others = [own for own in sound if (use, name) != ("test", own.domain)]
        model = CausalCoherence(whole, weights, Sound(others).calibration(weights))
        scores = pd.DataFrame(_scores(model, causal_files.read_values(path)))
        frames.append(causal_files.listed(listing)[_LISTED].merge(scores, how="left"))
        if use == "test":
            frames.append(scores[scores.perturbation == START].assign(use=use, set=name))
    record = artifacts.provenance("passage-scores", [*fitting, *passages, *values, probes, mixing])
    artifacts.write_table(out, pd.concat(frames), record)


def _scores(model: CausalCoherence, probed: list[Probed]) -> Iterator[dict[str, object]]:
    found = model(summaries([own.values for own in probed]))
    for row, (_, passage, perturbation, values) in enumerate(probed):
        mean = np.average(values["log_probability"], weights=values["tokens"])
        yield {name: own[row] for name, own in found.items()} | {
            "passage": passage,
            "perturbation": perturbation,
            "perplexity": np.exp(-mean),
            "transitions": len(values["tokens"]) - 1,
            "flagged": (model.surprises(values) >= FLAGGED).sum(),
        }
