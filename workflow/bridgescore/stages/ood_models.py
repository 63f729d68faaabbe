"""Fine-tune a language model, and let it answer the questions."""

import logging
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from bridgescore.backbone.dropout import Dropout
from bridgescore.backbone.generation import Generator
from bridgescore.backbone.language_models import fetched
from bridgescore.backbone.spec import Prompting
from bridgescore.backbone.tuning import Epoch, Tuning, tune
from bridgescore.corpus.datasets.questions import USED
from bridgescore.ood import ood_files
from bridgescore.ood.ood_files import LAST, LOSSES
from bridgescore.progress import progress
from bridgescore.store import artifacts, records
from bridgescore.store.files import atomic

log = logging.getLogger(__name__)


def ood_tune(
    *,
    questions: Path,
    model: Path,
    prompting: dict[str, Any],
    settings: dict[str, Any],
    seed: int,
    device: str,
    out: Path,
) -> None:
    """A causal model and the training questions -> a Hugging Face folder with the tuned model."""
    table = artifacts.read_frame(questions, "questions")
    training, validation = (
        list(zip(part.question, part.answer, strict=True))
        for part in (table[table.split == split] for split in ("train", "validation"))
    )
    tuning, asked = Tuning(**settings), Prompting(**prompting)
    answerer = Generator(fetched(model), asked, device=device)
    rows: list[tuple[int, float, float]] = []
    with progress(tuning.epochs, f"fine-tuning, seed {seed}", "epoch") as bar:
        for number, epoch in enumerate(tune(answerer, training, validation, tuning, seed), 1):
            if all(epoch.validation < earlier for *_, earlier in rows):
                _save(answerer, epoch, out)
                best = number
            elif number == tuning.epochs:
                _save(answerer, epoch, out / LAST)
            rows.append((number, epoch.training, epoch.validation))
            log.info("epoch %d: loss %.4f in training, %.4f in validation", *rows[-1])
            bar.update()
    frame = pd.DataFrame(rows, columns=["epoch", "training", "validation"])
    record = records.provenance(
        "losses", [questions, model], prompting=asdict(asked), seed=seed, **settings
    )
    artifacts.write_table(out / LOSSES, frame.assign(chosen=frame.epoch == best), record)


def _save(answerer: Generator, epoch: Epoch, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder) as staging:
        answerer.model.save_pretrained(staging, state_dict=epoch.weights())
        answerer.tokenizer.save_pretrained(staging)
        for file in filter(Path.is_file, list(Path(staging).iterdir())):
            with atomic(folder / file.name) as scratch:
                file.replace(scratch)


def ood_generate(
    *, questions: Path, model: Path, name: str, device: str, token_budget: int, out: Path
) -> None:
    """One set's questions -> a model's answers, with every layer's mean states."""
    table = artifacts.read_frame(questions, "questions").drop(columns="repeats")
    asked = table[(table["set"] == name) & table.split.isin(USED)]
    answerer = ood_files.answerer(model, device, token_budget)
    with progress(len(asked), name, "question") as bar:
        generations = answerer.generate(asked.question.tolist(), bar.update)
    result = pa.Table.from_pandas(asked, preserve_index=False)
    result = result.append_column("generated", pa.array([g.answer for g in generations]))
    for field in ("answer_ids", "log_probabilities", "prompt_tokens", "truncated"):
        result = result.append_column(field, pa.array([getattr(g, field) for g in generations]))
    # A fine-tuned model has a template, which the authors' protocol lacks: see `ood_authors`.
    for field in ["answer_states", "prompt_states"] + ["authors_states"] * model.is_file():
        matrix = np.stack([getattr(g, field).ravel() for g in generations])
        result = result.append_column(field, artifacts.vector_column(matrix))
    if cut := sum(g.truncated for g in generations):
        log.warning("%s: %d questions were cut to fit the model", name, cut)
    record = records.provenance("generations", [questions, model], set=name)
    artifacts.write_table(out, result, record | {"layers": len(generations[0].answer_states)})


def ood_dropout(
    *, generations: Path, model: Path, settings: dict[str, Any], seed: int, device: str, out: Path
) -> None:
    """One set's answers -> the Monte Carlo dropout baseline's entropy for each."""
    rows = ood_files.answers(generations, ["set", "row", "split", "question", "answer_ids"])
    rows = rows[rows.split.isin(["validation", "test"])]
    precision = "bfloat16" if settings["mixed_precision"] else "float32"
    answerer = ood_files.answerer(model, device, precision=precision)
    dropout = Dropout(answerer, settings["dropout_passes"], seed)
    entropies = []
    with progress(len(rows), f"dropout, {rows['set'].iloc[0]}", "question") as bar:
        for question, ids in zip(rows.question, rows.answer_ids, strict=True):
            entropies.append(dropout.entropy(question, ids.tolist()))
            bar.update()
    record = records.provenance("entropies", [generations, model], seed=seed, **settings)
    artifacts.write_table(out, rows[["set", "row", "split"]].assign(entropy=entropies), record)
