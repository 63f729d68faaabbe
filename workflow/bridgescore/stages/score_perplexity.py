"""Sentences, their sampled orders and a language model -> the perplexity of each text."""

from pathlib import Path

import numpy as np

from bridgescore.baselines.detectors import log_likelihood
from bridgescore.bridge.likelihood import Array
from bridgescore.evaluation.shuffles import Orders
from bridgescore.stages import language_models, loading, scores_file
from bridgescore.stages.progress import progress


def run(
    *, model: Path, sentences: Path, permutations: Path, cache: Path, device: str, out: Path
) -> None:
    documents = loading.sentences(sentences)
    count = sum(len(orders) for _, orders in loading.versions(permutations))
    with (
        language_models.surprises(model, cache, device) as surprise,
        progress(count, "perplexity", "text") as bar,
    ):

        def score(version: loading.Version, orders: Orders) -> dict[str, Array]:
            texts = map(" ".join, version.of(documents)[orders])
            found = [-log_likelihood(surprise(text, "", False)) for text in texts]
            bar.update(len(orders))
            return {"perplexity": np.exp(found)}

        scores_file.write(out, permutations, [sentences, model], score)
