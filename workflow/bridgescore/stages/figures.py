"""Scores, trajectories and curves under one seed -> every figure, as PDF and PNG."""

import importlib
import json
from collections import defaultdict
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bridgescore import artifacts
from bridgescore.report.catalogue import FIGURES
from bridgescore.report.figures.canvas import Result, save
from bridgescore.spool import Named
from bridgescore.stages import loading

_MOST_DOCUMENTS = 1000


def run(
    *,
    scores: list[Path],
    trajectories: list[Path],
    permutations: list[Path],
    covariances: list[Path],
    curves: list[Path],
    settings: dict[str, Any],
    out: Path,
) -> None:
    """The lists run in step with `settings["results"]`: each a corpus, domain and model."""
    groups: dict[tuple[str, str], list[Result]] = defaultdict(list)
    files = zip(scores, trajectories, permutations, covariances, curves, strict=True)
    for (corpus, domain, model), own in zip(settings["results"], files, strict=True):
        groups[corpus, model.partition("/")[0]].append(_result(model, domain, *own))
    for (corpus, backbone), results in groups.items():
        title = f"{corpus}, seed {settings['seed']}"
        if len(results[0].orders) == _MOST_DOCUMENTS:
            title += f", the first {_MOST_DOCUMENTS:,} test documents"
        for name in FIGURES:
            figure = importlib.import_module(f"bridgescore.report.figures.{name}").draw(results)
            save(figure, out / corpus / backbone / name, title, settings["note"])


def _result(
    model: str,
    domain: str,
    scores: Path,
    trajectories: Path,
    permutations: Path,
    covariance: Path,
    curves: Path,
) -> Result:
    chosen = artifacts.read_record(curves, "curves")["chosen"]
    frame = artifacts.read_frame(curves, "curves")
    frame["chosen"] = (frame.settings == json.dumps(chosen["settings"])) & (
        frame.epoch == chosen["epoch"]
    )
    orders = Named(islice(loading.orders(permutations), _MOST_DOCUMENTS))
    names = pa.array(list(orders))
    groups = artifacts.read_groups(scores, "scores")
    shown = takewhile(len, (own.filter(pc.is_in(own["document"], names)) for own in groups))
    return Result(
        model,
        pa.concat_tables(shown).to_pandas(strings_to_categorical=True, use_threads=False),
        loading.by_name(trajectories, "trajectories", set(orders)),
        orders,
        loading.covariance_of(covariance, domain)[0],
        frame,
    )
