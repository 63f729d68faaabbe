"""Score held-out sets with the causal model, and with the model that it is compared with."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from bridgescore.coherence.causal import causal_files
from bridgescore.coherence.causal.calibrating import Originals, Probed, summaries
from bridgescore.coherence.causal.causal_files import KEYS, WHOLE, listed
from bridgescore.coherence.causal.model import CausalCoherence
from bridgescore.coherence.interface import FLAGGED
from bridgescore.corpus.source import Text
from bridgescore.evaluation.rewrites import START
from bridgescore.scorer import Scorer
from bridgescore.scoring.arguments import Device
from bridgescore.store import artifacts

_LISTED = [*KEYS, "id", "group", "system", "rating", "words"]


def causal_score(
    *,
    fitting: list[Path],
    passages: list[Path],
    values: list[Path],
    probes: Path,
    mixing: Path,
    out: Path,
) -> None:
    """Every tested set's values -> its scores, from a model that was fitted without that set.

    A domain is left out of the probes and the calibration, and a rated set out of the mixing.
    """
    originals = [item for path in fitting for item in causal_files.read_values(path)]
    whole = causal_files.HeldOutProbes.load(probes)[0].without[WHOLE]
    mixings, frames = causal_files.HeldOutMixings.load(mixing)[0].without, []
    for listing, path in causal_files.paired(passages, values):
        use, name = causal_files.named(listing, "passages")
        weights = mixings[name if use == "rated" and name in mixings else WHOLE]
        others = [item for item in originals if (use, name) != ("test", item.domain)]
        model = CausalCoherence(whole, weights, Originals(others).calibration(weights))
        scores = pd.DataFrame(_scores(model, causal_files.read_values(path)))
        frames.append(causal_files.listed(listing)[_LISTED].merge(scores, how="left"))
        if use == "test":
            frames.append(scores[scores.perturbation == START].assign(use=use, set=name))
    record = artifacts.provenance("passage-scores", [*fitting, *passages, *values, probes, mixing])
    artifacts.write_table(out, pd.concat(frames), record)


def _scores(model: CausalCoherence, probed: list[Probed]) -> Iterator[dict[str, object]]:
    scores = model(summaries([item.values for item in probed]))
    for row, (_, passage, perturbation, values) in enumerate(probed):
        mean = np.average(values["log_probability"], weights=values["tokens"])
        yield {name: column[row] for name, column in scores.items()} | {
            "passage": passage,
            "perturbation": perturbation,
            "perplexity": np.exp(-mean),
            "transitions": len(values["tokens"]) - 1,
            "flagged": (model.surprises(values) >= FLAGGED).sum(),
        }


def causal_baseline(*, passages: Path, model: str, device: Device, out: Path) -> None:
    """A set's passages and a saved model -> that model's `coherence` of each."""
    frame, scorer = listed(passages), Scorer.load(model, device=device)
    texts = (Text(0, "", "\n".join(sentences), form="sentences") for sentences in frame.sentences)
    scores = [score.coherence for score in scorer.stream(texts)]
    record = artifacts.provenance("passage-scores", [passages], signature=scorer.signature)
    artifacts.write_table(out, frame[KEYS].assign(baseline=np.array(scores, float)), record)
