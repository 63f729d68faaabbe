"""Scores, trajectories and curves under one seed -> every figure, as PDF and PNG."""

import json
from collections import defaultdict
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bridgescore.registry.code import imported
from bridgescore.registry.figures import FIGURES
from bridgescore.report.figures.canvas import Result, save
from bridgescore.store import artifacts, loading
from bridgescore.store.layout import by_corpus, model_of, place_of
from bridgescore.store.spool import Named

_MOST_DOCUMENTS = 1000


def figures(
    *,
    scores: list[Path],
    trajectories: list[Path],
    permutations: list[Path],
    covariances: list[Path],
    curves: list[Path],
    settings: dict[str, Any],
    out: Path,
) -> None:
    encoded = {place_of(path): path for path in trajectories}
    drawn = by_corpus(permutations, "permutations")
    fitted, trained = ({model_of(path): path for path in paths} for paths in (covariances, curves))
    groups: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for path in scores:
        corpus, model, seed = place = place_of(path)
        files = path, encoded[place], drawn[corpus], fitted[model], trained[model]
        groups[corpus, model.partition("/")[0]].append(
            _result(model, settings["domains"][corpus], *files)
        )
    for (corpus, backbone), results in groups.items():
        title = f"{corpus}, seed {seed}"
        if len(results[0].orders) == _MOST_DOCUMENTS:
            title += f", the first {_MOST_DOCUMENTS:,} test documents"
        for name in FIGURES:
            figure = imported(f"report.figures.{name}", "draw")(results)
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
    shown = takewhile(len, (group.filter(pc.is_in(group["document"], names)) for group in groups))
    return Result(
        model,
        pa.concat_tables(shown).to_pandas(strings_to_categorical=True, use_threads=False),
        loading.by_name(trajectories, "trajectories", set(orders)),
        orders,
        loading.covariance_of(covariance, domain)[0],
        frame,
    )
