"""Train an encoder, apply it, and fit the covariance of its trajectories."""

import logging
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from bridgescore.arrays import Array
from bridgescore.baselines.bbscore import fit_variance
from bridgescore.bridge import covariance
from bridgescore.bridge.encoder import Encoder
from bridgescore.evaluation.answers import HeldOutAnswers, pair_up
from bridgescore.evaluation.selection import HeldOut, select
from bridgescore.registry.code import imported
from bridgescore.registry.methods import ENCODERS
from bridgescore.store import artifacts, loading, records

_MOST_HELD_OUT = 1000  # documents of a corpus, evenly spaced, on which settings are chosen

log = logging.getLogger(__name__)


def train(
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
    """Embeddings of training and validation documents -> an encoder, and its training curves."""
    fit = imported(ENCODERS[settings["kind"]], "fit")
    if settings["kind"] == "linear":
        fit = partial(fit, known={})
    fitting = loading.usable(documents, "train")
    domains = groups = loading.by_domain(training, "embeddings", fitting)
    if settings["kind"] == "authors":
        groups = loading.by_domain(training, "embeddings", fitting.assign(domain=fitting.role))
    # Each corpus is a test of its own, and they count alike, as in the tables.
    checked_domains, checks = zip(
        *(_check(documents, path, tasks, seed) for path in validation), strict=True
    )

    def covariances(encoder: Encoder) -> list[Array]:
        """For each check, that of its domain; or the mean of all, if it trained on none of it."""
        fitted = {
            domain: covariance.fit_covariance(map(encoder, embeddings), shrinkage=shrinkage)
            for domain, embeddings in domains.items()
        }
        pooled = np.average(list(fitted.values()), axis=0, weights=list(map(len, domains.values())))
        return [fitted.get(domain, pooled) for domain in checked_domains]

    candidates = {key: values for key, values in settings.items() if key != "kind"}
    best, rows = select(partial(fit, groups, seed), candidates, checks, covariances)
    for row in rows:
        log.info("%(settings)s epoch %(epoch)d: loss %(loss).4g, validation %(validation).2f", row)
    checkpoint = best.checkpoint
    chosen = {"settings": best.settings, "epoch": checkpoint.epoch, "validation": best.accuracy}
    backbone = artifacts.read_record(loading.shards(training[0])[0], "embeddings")["parameters"]
    del backbone["corpus"]
    record = records.provenance(
        "encoder",
        [documents, *training, *validation],
        seed=seed,
        shrinkage=shrinkage,
        settings=settings,
        tasks=tasks,
    ) | {"backbone": backbone, "chosen": chosen}
    checkpoint.encoder.save(out, record)
    artifacts.write_table(
        curves, pd.DataFrame(rows), records.provenance("curves", [out]) | {"chosen": chosen}
    )


def _check(
    documents: Path, embeddings: Path, tasks: list[str], seed: int
) -> tuple[str, HeldOut | HeldOutAnswers]:
    """A corpus's domain, and the test that its validation documents make."""
    frame = artifacts.read_frame(documents, "documents")
    rows = frame[frame.corpus == loading.corpus_of(embeddings, "embeddings")]
    domain, rows = rows.domain.iloc[0], rows[(rows.split == "validation") & (rows.reason == "")]
    if (rows.role != "").any():
        return domain, HeldOutAnswers(pair_up(rows), loading.by_name(embeddings, "embeddings"))
    rows = rows.iloc[:: -(-len(rows) // _MOST_HELD_OUT)]
    held_out = loading.by_domain([embeddings], "embeddings", rows)[domain]
    return domain, HeldOut(held_out, tasks, "validation", seed)


def encode(*, corpus: str, embeddings: Path, encoder: Path, out: Path) -> None:
    """Embeddings and an encoder -> trajectories."""
    fitted, _ = Encoder.load(encoder)

    def encoded(shard: Path) -> pa.Table:
        table = artifacts.read_table(shard, "embeddings", ["document", "index", "vector"])
        points = fitted(artifacts.column_matrix(table["vector"]))
        return table.set_column(2, "vector", artifacts.vector_column(points))

    record = records.provenance("trajectories", [embeddings, encoder], corpus=corpus)
    artifacts.write_tables(out, map(encoded, loading.shards(embeddings)), record)


def fit_covariance(
    *, documents: Path, trajectories: list[Path], shrinkage: float, out: Path
) -> None:
    """Trajectories of training documents -> each domain's covariance, and BBScore's variance."""
    domains = loading.by_domain(trajectories, "trajectories", loading.usable(documents, "train"))
    rows = [
        {
            "domain": domain,
            "documents": len(paths),
            "covariance": covariance.fit_covariance(paths, shrinkage=shrinkage).tolist(),
            "bbscore_variance": fit_variance(paths),
        }
        for domain, paths in domains.items()
    ]
    record = records.provenance("covariance", [documents, *trajectories], shrinkage=shrinkage)
    artifacts.write_table(out, pd.DataFrame(rows), record)
