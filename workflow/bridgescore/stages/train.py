"""Embeddings of training and validation documents -> an encoder, and its training curves."""

import importlib
import json
import logging
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bridgescore import artifacts
from bridgescore.bridge.covariance import fit_covariance
from bridgescore.bridge.encoder import Encoder
from bridgescore.errors import InputError
from bridgescore.evaluation.answers import HeldOutAnswers, pair_up
from bridgescore.evaluation.selection import HeldOut, Trial, grid, mean_by_task, trials
from bridgescore.stages import loading

# kind -> the module of `bridge` with its `fit`. Imported by name, as only some need torch.
KINDS = {"cl": "contrastive", "sp": "stochastic", "linear": "linear", "authors": "authors"}
_MOST_HELD_OUT = 1000  # documents of a corpus, evenly spaced, on which settings are chosen

log = logging.getLogger(__name__)


def run(
    *,
    documents: Path,
    training: list[Path],
    validation: list[Path],
    settings: dict[str, Any],
    tasks: list[str],
    shrinkage: float,
    seed: int,
    out: Path,
    curves: Path,
) -> None:
    fit = importlib.import_module(f"bridgescore.bridge.{KINDS[settings['kind']]}").fit
    if settings["kind"] == "linear":
        fit = partial(fit, known={})
    fitting = loading.usable(documents, "train")
    domains = groups = loading.by_domain(training, "embeddings", fitting)
    if settings["kind"] == "authors":
        groups = loading.by_domain(training, "embeddings", fitting.assign(domain=fitting.role))
    # Each corpus is a test of its own, and they count alike, as in the tables.
    checks = [_check(documents, path, tasks, seed) for path in validation]

    def validate(encoder: Encoder) -> dict[str, float]:
        covariances = {
            domain: fit_covariance(map(encoder, own), shrinkage=shrinkage)
            for domain, own in domains.items()
        }
        counts = [len(own) for own in domains.values()]
        pooled = np.average(list(covariances.values()), axis=0, weights=counts)
        found = [check.accuracies(encoder, covariances.get(d, pooled)) for d, check in checks]
        return mean_by_task(found)

    candidates = grid({k: v for k, v in settings.items() if k != "kind"})
    best: Trial | None = None
    rows = []
    for trial in trials(lambda own: fit(groups, seed, **own), candidates, validate):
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
    backbone = artifacts.read_record(loading.shards(training[0])[0], "embeddings")["parameters"]
    del backbone["corpus"]
    record = artifacts.provenance(
        "encoder",
        [documents, *training, *validation],
        seed=seed,
        shrinkage=shrinkage,
        settings=settings,
        tasks=tasks,
    ) | {"backbone": backbone, "chosen": chosen}
    checkpoint.encoder.save(out, record)
    artifacts.write_table(
        curves, pd.DataFrame(rows), artifacts.provenance("curves", [out]) | {"chosen": chosen}
    )


def _check(
    documents: Path, embeddings: Path, tasks: list[str], seed: int
) -> tuple[str, HeldOut | HeldOutAnswers]:
    """A corpus's domain, and the test that its validation documents make."""
    frame = artifacts.read_frame(documents, "documents")
    own = frame[frame.corpus == loading.corpus_of(embeddings, "embeddings")]
    domain, own = own.domain.iloc[0], own[(own.split == "validation") & (own.reason == "")]
    if (own.role != "").any():
        return domain, HeldOutAnswers(pair_up(own), loading.by_name(embeddings, "embeddings"))
    own = own.iloc[:: -(-len(own) // _MOST_HELD_OUT)]
    held_out = loading.by_domain([embeddings], "embeddings", own)[domain]
    return domain, HeldOut(held_out, tasks, "validation", seed)
