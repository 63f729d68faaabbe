"""How well each domain fits each document -> the table and figures of domain identification."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import pandas as pd

from bridgescore import artifacts
from bridgescore.evaluation import identification
from bridgescore.report import markup
from bridgescore.report.figures import confusion, domain_covariances
from bridgescore.report.figures.canvas import save
from bridgescore.report.tables import with_paper
from bridgescore.stages import loading

_CAPTION = (
    "The share of each domain's test documents that is taken for each domain, in %, and the mean "
    "share that is right; the mean over seeds, with a 95% interval from resampling documents. "
    "loglik takes the covariance of highest likelihood, and centroid the nearest mean embedding. "
)


def run(
    *, scores: list[Path], covariances: list[Path], settings: dict[str, Any], out: Path
) -> None:
    """The lists run in step with `settings["results"]`."""
    scored: dict[str, list[pd.DataFrame]] = defaultdict(list)
    matrices = {}
    for (_, model, _), own, fitted in zip(settings["results"], scores, covariances, strict=True):
        scored[model].append(artifacts.read_frame(own, "domain-scores"))
        if model not in matrices:
            domains = scored[model][0].candidate.unique()
            matrices[model] = {name: loading.covariance_of(fitted, name)[0] for name in domains}
    long = with_paper(
        [
            row | {"method": f"{model}/{score}"}
            for model, frames in scored.items()
            for score in ("loglik", "centroid")
            for row in identification.rows(frames, score, settings["resamples"])
        ]
    )
    title, note = "Domain identification", settings["note"]
    markup.write_all(out / "tables/identification", title, _CAPTION + note, long)
    save(confusion.draw(long), out / "figures/confusion", f"{title}, % of each row", note)
    title = "Each domain's covariance less the mean of all, under the first seed"
    save(domain_covariances.draw(matrices), out / "figures/domain-covariances", title, note)
