"""Score the questions, and report on the out-of-distribution experiment."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bridgescore.arrays import Array
from bridgescore.baselines import uncertainty
from bridgescore.corpus.datasets.questions import final_answer
from bridgescore.evaluation.shift import Sample, auroc
from bridgescore.ood import ood_files
from bridgescore.ood.layer_scores import Fitted
from bridgescore.ood.ood_files import LOSSES
from bridgescore.registry.ood_methods import METHODS, ORDERS
from bridgescore.report import markup
from bridgescore.store import artifacts, records
from bridgescore.store.files import write_text
from bridgescore.store.layout import tuned_of

_KEYS = ["set", "shift", "row", "id", "group", "split"]
_FROM_TOKENS = ["msp", "mc-dropout", "perplexity"]
_CONTROLS = ["length", "word-overlap", "leading-blank"]
_SPLITS = ["train", "validation", "test", "unsampled", "repeat"]

log = logging.getLogger(__name__)


def ood_fit(*, generations: Path, settings: dict[str, Any], out: Path) -> None:
    """The states of the training questions -> every method's Gaussians."""
    trained = (ood_files.answers(generations, ["split"]).split == "train").to_numpy()
    states = ood_files.all_states(generations, trained)
    tensors: dict[str, Array] = {}
    names = []
    for name, method in METHODS.items():
        if method.side not in states:
            continue
        training = states[method.side]
        if training.shape[1] < method.fewest_layers:
            log.warning("%s is left out, as the model has too few layers for it", name)
            continue
        tensors |= Fitted.fit(name, training, settings.get("shrinkage")).tensors()
        names.append(name)
    record = records.provenance("gaussians", [generations], **settings)
    records.write_tensors(out, tensors, record | {"methods": names})


def ood_score(
    *,
    gaussians: Path,
    generations: list[Path],
    entropies: list[Path],
    authors: list[Path],
    out: Path,
) -> None:
    """Generations and Gaussians -> a row for each question, with a column for each method."""
    tensors, record = records.read_tensors(gaussians, "gaussians")
    fitted = {name: Fitted.restored(name, tensors) for name in record["methods"]}
    asked = pd.concat(ood_files.answers(path, ["split", "question"]) for path in generations)
    training = asked.question[asked.split == "train"].tolist()
    frame = pd.concat([_scored(path, fitted, training) for path in generations], ignore_index=True)
    if entropies:
        dropout = pd.concat(artifacts.read_frame(path, "entropies") for path in entropies)
        frame = frame.merge(dropout.rename(columns={"entropy": "mc-dropout"}), how="left")
    for path in authors:
        frame = frame.merge(artifacts.read_frame(path, "authors-scores"), how="left")

    orders = {k: _on_validation(frame, f"dismo-{k}") for k in ORDERS if f"dismo-{k}" in fitted}
    chosen = max(orders, key=orders.__getitem__, default=None)
    if chosen:
        frame["dismo"] = frame[f"dismo-{chosen}"]
    listed = dict.fromkeys(["tv", "dismo", *(f"dismo-{k}" for k in ORDERS), *_FROM_TOKENS])
    methods = [
        name for name in [*(listed | METHODS), "tv-authors-stripped", *_CONTROLS] if name in frame
    ]
    record = records.provenance("ood-scores", [gaussians, *generations, *entropies, *authors])
    record |= {"methods": methods, "dismo": {"order": chosen, "validation_auroc": orders}}
    artifacts.write_table(out, frame, record)


def _scored(generations: Path, fitted: Mapping[str, Fitted], training: list[str]) -> pd.DataFrame:
    more = ["question", "answer", "generated", "log_probabilities", "prompt_tokens"]
    rows = ood_files.answers(generations, _KEYS + more)
    held = (rows.split != "train").to_numpy()
    rows = rows[held]
    states = ood_files.all_states(generations, held)
    first_lines = (text.strip().partition("\n")[0] for text in rows.generated)
    columns: dict[str, Any] = {
        "correct": (rows.answer == list(map(final_answer, first_lines))) & (rows.answer != ""),
        **{name: method.scores(states[METHODS[name].side]) for name, method in fitted.items()},
        "msp": rows.log_probabilities.map(uncertainty.msp),
        "perplexity": rows.log_probabilities.map(uncertainty.perplexity),
        "length": rows.prompt_tokens,
        "word-overlap": uncertainty.word_overlap(rows.question.tolist(), training),
        "changes": list(np.linalg.norm(np.diff(states["answer"], axis=1), axis=2)),
        "distances": list(fitted["tv"].distances(states["answer"])),
        "distances_full": list(fitted["tv-full"].distances(states["answer"])),
    }
    return rows[_KEYS].assign(**columns)


def _on_validation(frame: pd.DataFrame, method: str) -> float:
    """The AUROC of validation questions against their own words in a random order."""
    inside = frame[frame["shift"] == "in"]
    sides = (inside[method][inside.split == s].to_numpy() for s in ("validation", "scrambled"))
    return float(auroc(*map(Sample.plain, sides))[0])


def ood_figures(*, scores: Path, title: str, settings: dict[str, Any], out: Path) -> None:
    """One model's scores under one seed -> the out-of-distribution figures, as PDF and PNG."""
    from bridgescore.report.figures import layers  # the other stages need no matplotlib
    from bridgescore.report.figures.canvas import save

    frame = artifacts.read_frame(scores, "ood-scores")
    tested = frame[frame.split == "test"]
    save(layers.changes(tested), out / "layer-changes", title, settings["note"])
    note = f"Higher is further out. The last bin holds the top hundredth too. {settings['note']}"
    save(layers.distributions(tested), out / "ood-distributions", title, note)


def ood_summary(*, questions: Path, models: list[Path], scores: list[Path], out: Path) -> None:
    """The out-of-distribution artifacts -> what was used, left out and chosen, as CSV."""
    frame = artifacts.read_frame(questions, "questions")
    counts = frame.groupby(["set", "shift", "split"], sort=False).size().unstack(sort=False)
    scored = {tuned_of(path): path for path in scores}
    tables = {
        "ood-coverage": counts.reindex(columns=_SPLITS).fillna(0).astype(int).reset_index(),
        "ood-repeats": frame.loc[frame.split == "repeat", ["set", "row", "repeats"]],
        "ood-choices": pd.DataFrame(_choices(path, scored[tuned_of(path)]) for path in models),
    }
    for name, table in tables.items():
        write_text(out / f"{name}.csv", markup.csv(table))


def _choices(tuned: Path, scores: Path) -> dict[str, object]:
    model, seed = tuned_of(tuned)
    losses = artifacts.read_frame(tuned / LOSSES, "losses")
    (kept,) = losses[losses.chosen].itertuples()
    dismo = artifacts.read_record(scores, "ood-scores")["dismo"]
    return {
        "model": model,
        "seed": seed,
        "epoch": kept.epoch,
        "validation_loss": kept.validation,
        "dismo_order": dismo["order"],
    } | {f"validation_auroc_{order}": value for order, value in dismo["validation_auroc"].items()}
