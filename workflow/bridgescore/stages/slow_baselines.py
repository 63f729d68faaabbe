"""The baselines for which a language model reads a sample."""

from pathlib import Path

import numpy as np
import pandas as pd

from bridgescore.arrays import Array, Orders
from bridgescore.backbone import language_models
from bridgescore.baselines import detectors
from bridgescore.baselines.detectors import log_likelihood
from bridgescore.evaluation.answers import WITH_QUESTION, cases
from bridgescore.progress import progress
from bridgescore.store import artifacts, loading, records, scores_file


def score_perplexity(
    *, model: Path, sentences: Path, permutations: Path, cache: Path, device: str, out: Path
) -> None:
    """Sentences, their sampled orders and a language model -> the perplexity of each text."""
    documents = loading.sentences(sentences)
    count = sum(len(orders) for _, orders in loading.versions(permutations))
    with (
        language_models.surprises(model, cache, device) as surprise,
        progress(count, "perplexity", "text") as bar,
    ):

        def score(version: loading.Version, orders: Orders) -> dict[str, Array]:
            texts = map(" ".join, version.of(documents)[orders])
            losses = [-log_likelihood(surprise(text, "", False)) for text in texts]
            bar.update(len(orders))
            return {"perplexity": np.exp(losses)}

        scores_file.write(out, permutations, [sentences, model], score)


def score_detectors(
    *,
    pairs: Path,
    sentences: Path,
    model: Path,
    mask_model: Path,
    perturbations: list[int],
    cache: Path,
    device: str,
    out: Path,
) -> None:
    """Sampled pairs of answers and two language models -> the scores of the detectors."""
    frame = artifacts.read_frame(pairs, "pairs")
    texts = {name: " ".join(parts) for name, parts in loading.sentences(sentences).items()}
    wanted = list(cases(frame[frame.sampled | frame.sampled_matched]))
    rows = []
    with (
        language_models.surprises(model, cache, device) as surprise,
        language_models.variants(mask_model, cache, device) as variants,
        progress(len(wanted), "detectors", "answer") as bar,
    ):
        for pair, task, author in wanted:
            text = texts[pair[author]]
            context = texts[pair["question"]] if task == WITH_QUESTION else ""
            original = surprise(text, context, True)
            others = [surprise(v, context, False) for v in variants(text, max(perturbations))]
            rows.append(
                {"document": pair[author], "task": task}
                | {"log-likelihood": detectors.log_likelihood(original)}
                | {"fast-detectgpt": detectors.fast_detectgpt(original)}
                | {
                    f"detectgpt-{n}": detectors.detectgpt(original, others[:n])
                    for n in perturbations
                }
            )
            bar.update()
    record = records.provenance(
        "answer-scores",
        [pairs, sentences, model, mask_model],
        corpus=loading.corpus_of(pairs, "pairs"),
        models=[language_models.fetched(path).model for path in (model, mask_model)],
    )
    artifacts.write_table(out, pd.DataFrame(rows), record)
