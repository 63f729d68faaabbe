"""How well each domain fits each document -> the table and figures of domain identification."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bridgescore.arrays import Array
from bridgescore.evaluation.bootstrap import estimate, weightings
from bridgescore.registry.tables import Table
from bridgescore.report.figures import confusion, domain_covariances
from bridgescore.report.figures.confusion import ALL, TAKEN_FOR
from bridgescore.report.rows import Content, Settings, with_paper
from bridgescore.store import artifacts, loading
from bridgescore.store.layout import Files, model_of


def build(table: Table, files: Files, settings: Settings) -> Content:
    scored: dict[str, list[pd.DataFrame]] = defaultdict(list)
    for path in files["domain-scores"]:
        scored[model_of(path)].append(artifacts.read_frame(path, "domain-scores"))
    matrices = {}
    for path in files["covariance"]:
        if (model := model_of(path)) not in matrices:  # the first seed's
            domains = scored[model][0].candidate.unique()
            matrices[model] = {name: loading.covariance_of(path, name)[0] for name in domains}
    rows = [
        row | {"method": f"{model}/{score}"}
        for model, frames in scored.items()
        for score in ("loglik", "centroid")
        for row in shares(frames, score, settings["resamples"])
    ]
    title = "Each domain's covariance less the mean of all, under the first seed"
    figures = {
        "confusion": (confusion.draw(with_paper(rows)), f"{table.title}, % of each row"),
        "domain-covariances": (domain_covariances.draw(matrices), title),
    }
    return Content(rows, figures=figures)


def shares(frames: Sequence[pd.DataFrame], score: str, resamples: int) -> Iterator[dict[str, Any]]:
    """The confusion matrix in percent of each true domain, and then the mean of its diagonal.

    `frames` has the scores under each seed. Documents are resampled within their domain.
    """
    candidates = list(frames[0].candidate.unique())
    diagonal, total = [], 0
    for domain in frames[0].domain.unique():
        chosen = np.mean(
            [_chosen(f[f.domain == domain], score, candidates) for f in frames], axis=0
        )
        count = len(chosen)
        shares = 100 * weightings(count, resamples, domain) @ chosen / count
        for candidate, values in zip(candidates, shares.T, strict=True):
            yield _row(domain, TAKEN_FOR + candidate, "share", values, count)
        diagonal.append(shares[:, candidates.index(domain)])
        total += count
    yield _row(ALL, "identification", "accuracy", np.mean(diagonal, axis=0), total)


def _chosen(frame: pd.DataFrame, score: str, candidates: list[str]) -> Array:
    """(documents, candidates), with a 1 in each row."""
    table = frame.pivot(index=["corpus", "document"], columns="candidate", values=score)
    result: Array = np.eye(len(candidates))[table[candidates].to_numpy().argmax(axis=1)]
    return result


def _row(corpus: str, task: str, metric: str, values: Array, count: int) -> dict[str, Any]:
    return {"corpus": corpus, "task": task, "metric": metric} | estimate(values, count)
