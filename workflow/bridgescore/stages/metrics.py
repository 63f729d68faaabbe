"""From scores to accuracies, with intervals."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bridgescore.evaluation.accuracy import metrics_frame, summarise
from bridgescore.evaluation.shuffles import ORIGINAL
from bridgescore.registry.methods import RANKERS
from bridgescore.store import artifacts, records
from bridgescore.store.layout import place_of
from bridgescore.store.scores_file import KEYS


def measure(*, corpus: str, scorer: str, scores: list[Path], resamples: int, out: Path) -> None:
    """A scorer's scores under every seed -> accuracies with intervals.

    One score under one shuffle is in memory at a time.
    """
    files = {artifacts.read_record(path, "scores")["parameters"]["seed"]: path for path in scores}
    shuffles = {
        shuffle
        for path in scores
        for group in artifacts.read_groups(path, "scores", ["shuffle"])
        for shuffle in group["shuffle"].unique().to_pylist()
    }
    columns = artifacts.read_schema(scores[0]).names
    rows = [
        {"corpus": corpus, "method": method} | row
        for name, method in _methods(scorer, columns, shuffles).items()
        for shuffle in sorted(shuffles - {ORIGINAL})
        for row in summarise(
            {s: _part(p, name, shuffle) for s, p in files.items()}, name, resamples
        )
    ]
    record = records.provenance("metrics", scores, resamples=resamples)
    artifacts.write_table(out, metrics_frame(rows), record)


def metrics(
    corpus: str, scorer: str, frames: Mapping[int, pd.DataFrame], resamples: int
) -> pd.DataFrame:
    """The same, from scores in memory."""
    first = next(iter(frames.values()))
    rows = [
        {"corpus": corpus, "method": method} | row
        for name, method in _methods(scorer, list(first), set(first["shuffle"])).items()
        for row in summarise(frames, name, resamples)
    ]
    return metrics_frame(rows)


def _methods(scorer: str, columns: list[Any], shuffles: set[str]) -> dict[str, str]:
    """What the tables call each column of scores."""
    names = [name for name in columns if name not in KEYS]
    # Rankers divide the shuffles between them, and so make one row; each meets every perturbation.
    shuffled = any(shuffle.startswith(tuple(RANKERS.values())) for shuffle in shuffles)
    several = len(set(names).difference(RANKERS if shuffled else [])) > 1
    return {name: f"{scorer}/{name}" if several else scorer for name in names}


def _part(scores: Path, name: str, shuffle: str) -> pd.DataFrame:
    wanted = pa.array([ORIGINAL, shuffle])
    parts = []
    for group in artifacts.read_groups(scores, "scores", [*KEYS[:2], name]):
        kept = group.filter(pc.is_in(group["shuffle"], wanted))
        parts.append(
            pa.table({k: kept[k].dictionary_encode() for k in KEYS[:2]} | {name: kept[name]})
        )
    frame: pd.DataFrame = pa.concat_tables(parts).to_pandas(use_threads=False)
    names = frame["document"].cat.categories
    return frame.assign(document=frame["document"].cat.reorder_categories(names.sort_values()))


def measure_sample(
    *,
    sample: Path,
    perplexity: Path,
    scores: list[Path],
    resamples: int,
    out: Path,
) -> None:
    """A sample's perplexities, and other methods' scores -> accuracies on the sample."""
    drawn = artifacts.read_record(sample, "permutations")["parameters"]
    rows = artifacts.read_frame(sample, "permutations", ["row"]).row
    frames = {"perplexity": artifacts.read_frame(perplexity, "scores")}
    for path in scores:
        frames[place_of(path).scorer] = artifacts.read_frame(path, "scores").iloc[rows]
    tables = [metrics(drawn["corpus"], s, {drawn["seed"]: f}, resamples) for s, f in frames.items()]
    record = records.provenance("metrics", [sample, perplexity, *scores], resamples=resamples)
    artifacts.write_table(out, pd.concat(tables), record)
