"""How well each domain fits each document -> the table and figures of domain identification."""

from collections import defaultdict

import pandas as pd

from bridgescore.evaluation import identification
from bridgescore.registry.tables import Table
from bridgescore.report.figures import confusion, domain_covariances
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
        for row in identification.rows(frames, score, settings["resamples"])
    ]
    title = "Each domain's covariance less the mean of all, under the first seed"
    figures = {
        "confusion": (confusion.draw(with_paper(rows)), f"{table.title}, % of each row"),
        "domain-covariances": (domain_covariances.draw(matrices), title),
    }
    return Content(rows, figures=figures)
