"""Sampled pairs of answers and two language models -> the scores of the detectors that use them."""

from pathlib import Path

import pandas as pd

from bridgescore import artifacts
from bridgescore.baselines import detectors
from bridgescore.evaluation.answers import WITH_QUESTION, cases
from bridgescore.stages import language_models, loading
from bridgescore.stages.progress import progress


def run(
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
    frame = artifacts.read_frame(pairs, "pairs")
    texts = {name: " ".join(own) for name, own in loading.sentences(sentences).items()}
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
            own = surprise(text, context, True)
            others = [surprise(v, context, False) for v in variants(text, max(perturbations))]
            rows.append(
                {"document": pair[author], "task": task}
                | {"log-likelihood": detectors.log_likelihood(own)}
                | {"fast-detectgpt": detectors.fast_detectgpt(own)}
                | {f"detectgpt-{n}": detectors.detectgpt(own, others[:n]) for n in perturbations}
            )
            bar.update()
    record = artifacts.provenance(
        "answer-scores",
        [pairs, sentences, model, mask_model],
        corpus=loading.corpus_of(pairs, "pairs"),
        models=[language_models.fetched(path).model for path in (model, mask_model)],
    )
    artifacts.write_table(out, pd.DataFrame(rows), record)
