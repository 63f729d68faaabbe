"""Embeddings of training and validation documents -> an encoder, and its training curves."""

import importlib
import json
import logging
from pathlib import Path
from typing import Any

import pandas as pd

from bridgescore import artifacts
from bridgescore.bridge.covariance import fit_covariance
from bridgescore.bridge.encoder import Encoder
from bridgescore.errors import InputError
from bridgescore.evaluation.selection import HeldOut, Trial, grid, mean_by_task, trials
from bridgescore.stages import loading

# kind -> the module of `bridge` with its `fit`. Imported by name, as only some need torch.
KINDS = {"cl": "contrastive", "sp": "stochastic", "linear": "linear"}

log = logging.getLogger(__name__)


def run(
    *,
    documents: Path,
    embeddings: list[Path],
    settings: dict[str, Any],
    tasks: list[str],
    shrinkage: float,
    seed: int,
    out: Path,
    curves: Path,
) -> None:
    fit = importlib.import_module(f"bridgescore.bridge.{KINDS[settings['kind']]}").fit
    training = loading.by_domain(embeddings, "embeddings", loading.usable(documents, "train"))
    # Each corpus is a test of its own, and they count alike, as in the tables.
    held_out = loading.usable(documents, "validation")
    checks = [
        (domain, HeldOut(own, tasks, "validation", seed))
        for path in embeddings
        for domain, own in loading.by_domain([path], "embeddings", held_out).items()
    ]

    def validate(encoder: Encoder) -> dict[str, float]:
        covariances = {
            domain: fit_covariance(map(encoder, own), shrinkage=shrinkage)
            for domain, own in training.items()
        }
        return mean_by_task([check.accuracies(encoder, covariances[d]) for d, check in checks])

    candidates = grid({k: v for k, v in settings.items() if k != "kind"})
    best: Trial | None = None
    rows = []
    for trial in trials(lambda own: fit(training, seed, **own), candidates, validate):
        epoch, loss = trial.checkpoint.epoch, trial.checkpoint.loss
        log.info(
            "%s epoch %d: loss %.4g, validation %.2f", trial.settings, epoch, loss, trial.accuracy
        )
        rows.append(
            {"settings": json.dumps(trial.settings), "epoch": epoch, "loss": loss}
            | {"validation": trial.accuracy}
            | trial.accuracies
        )
        if best is None or trial.accuracy > best.accuracy:
            best = trial
    if best is None:
        raise InputError(f"{out}: no candidate could be trained; the warnings above say why")
    checkpoint = best.checkpoint
    chosen = {"settings": best.settings, "epoch": checkpoint.epoch, "validation": best.accuracy}
    backbone = artifacts.read_record(loading.shards(embeddings[0])[0], "embeddings")["parameters"]
    del backbone["corpus"]
    record = artifacts.provenance(
        "encoder",
        [documents, *embeddings],
        seed=seed,
        shrinkage=shrinkage,
        settings=settings,
        tasks=tasks,
    ) | {"backbone": backbone, "chosen": chosen}
    checkpoint.encoder.save(out, record)
    artifacts.write_table(
        curves, pd.DataFrame(rows), artifacts.provenance("curves", [out]) | {"chosen": chosen}
    )
