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
    with (
        language_models.surprises(model, cache, device) as surprise,
        progress(len(loading.orders(permutations)), "perplexity", "document") as bar,
    ):

        def score(document: str, orders: Orders) -> dict[str, Array]:
            texts = (" ".join(documents[document][index] for index in order) for order in orders)
            found = [-log_likelihood(surprise(text, "", False)) for text in texts]
            bar.update()
            return {"perplexity": np.exp(found)}

        scores_file.write(out, permutations, [sentences, model], score)
