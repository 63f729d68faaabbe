"""How well the mean score of each system agrees with people's order of the systems.

`python benchmarks/systems.py DATA_DIR` reads the rated sets of the preset default. As in `rank`, an
output with no score counts as 0. The shipped model's four mixing weights were chosen on these
sets, so `unfitted` has the weights that the search started from. The intervals resample prompts.
CSV in the long form goes to standard output.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd
import yaml
from scipy.stats import kendalltau

from bridgescore.arrays import Array
from bridgescore.backbone import hub
from bridgescore.coherence.causal.features import joined, window_features, wording
from bridgescore.coherence.causal.mixing import START
from bridgescore.coherence.causal.model import CausalCoherence, Mixing, summary
from bridgescore.coherence.causal.reading import FEWEST_SENTENCES, Reader
from bridgescore.corpus.configured import rating, texts
from bridgescore.evaluation.bootstrap import interval, weightings
from bridgescore.plan.config import load
from bridgescore.plan.sources import Sources
from bridgescore.scoring.documents import segmented
from bridgescore.scoring.model import chosen
from bridgescore.store.installation import ROOT, presets
from runs import HEADER, row

SETS = "newsroom", "openmeva-roc", "summeval", "hanna", "openmeva-wp"
METHODS = "coherence", "unfitted", "perplexity", "length"
RESAMPLES = 1000


def outputs(sources: list[dict[str, Any]], field: str, reader: Reader) -> pd.DataFrame:
    rated = [(text, source) for source in sources for text in texts(source | {"keep": [field]})]
    documents = [segmented(text, "en", FEWEST_SENTENCES) for text, _ in rated]
    frame = pd.DataFrame(
        {
            "system": [text.kept[field] for text, _ in rated],
            "prompt": [text.group for text, _ in rated],
            "rating": [rating(text, source["rating_field"]) for text, source in rated],
            "length": [document.words for document in documents],
        }
    )
    usable = [at for at, document in enumerate(documents) if document.sentences]
    scores = _scores([documents[at].texts for at in usable], reader)
    frame = frame.join(pd.DataFrame(scores, index=usable))
    frame.loc[[bool(document.reason) for document in documents], ["coherence", "unfitted"]] = 0
    return frame.fillna({"perplexity": frame.perplexity.min()})


def _scores(documents: list[list[str]], reader: Reader) -> Iterator[dict[str, float]]:
    model = chosen(None, None).coherence
    assert isinstance(model, CausalCoherence)
    models = {"coherence": model, "unfitted": replace(model, mixing=Mixing(*np.exp(START)))}
    for number, windows in groupby(reader(documents), itemgetter(0)):
        values = joined(model.probes(window_features(reading)) for _, reading in windows)
        values |= wording(documents[number])
        scores: dict[str, Any] = {
            "perplexity": np.average(values["log_probability"], weights=values["tokens"])
        }
        if len(documents[number]) >= FEWEST_SENTENCES:
            scores |= {name: one(summary(values))["coherence"] for name, one in models.items()}
        yield {name: float(score) for name, score in scores.items()}


def taus(frame: pd.DataFrame, method: str, name: str) -> Array:
    """Under each weighting of the prompts."""
    ours, people = (
        frame.pivot_table(column, "prompt", "system").to_numpy(float)
        for column in (method, "rating")
    )
    weights = weightings(len(ours), RESAMPLES, name)
    means = [
        weights @ np.nan_to_num(table) / (weights @ ~np.isnan(table)) for table in (ours, people)
    ]
    return np.array([kendalltau(*pair).statistic for pair in zip(*means, strict=True)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir")
    parser.add_argument("--precision", default="float32")
    arguments = parser.parse_args()
    given = yaml.safe_load(presets()["default"].read_bytes()) | {"data_dir": arguments.data_dir}
    config = load(given, ROOT / "config.yaml", ROOT / "workflow/schemas/config.schema.yaml")
    model = chosen(None, None)
    spec = replace(model.backbone, precision=arguments.precision)
    reader = Reader(hub.verified(spec, model.weights_sha256, None), "en", "auto")

    def show(name: str, method: str, values: Array, count: int) -> None:
        names = name, spec.precision, method, "kendall"
        print(row(*names, value=values[0], n=count, span=interval(values[1:])), flush=True)

    every: dict[str, list[Array]] = {method: [] for method in METHODS}
    print(HEADER)
    for name in SETS:
        field = config["causal"]["rated"][name]["system_field"]
        frame = outputs(Sources(config).of(name, "causal.rated"), field, reader)
        for method in METHODS:
            every[method].append(taus(frame, method, name))
            show(name, method, every[method][-1], frame.system.nunique())
    for method, values in every.items():
        show("mean", method, np.mean(values, axis=0), len(SETS))


if __name__ == "__main__":
    main()
