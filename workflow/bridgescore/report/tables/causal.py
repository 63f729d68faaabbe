"""The tables of the causal model and its baselines, from a row for each passage and copy.

In each column of scores, higher is better, and NaN stands for a text that is too short.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bridgescore.arrays import Array
from bridgescore.coherence.causal.examples import DEGRADING, TESTING
from bridgescore.coherence.interface import PARTS
from bridgescore.evaluation.accuracy import mixed, paired
from bridgescore.evaluation.agreement import agreement
from bridgescore.evaluation.bootstrap import estimate, percent, weightings
from bridgescore.evaluation.rewrites import START
from bridgescore.evaluation.shuffles import ORIGINAL
from bridgescore.registry.tables import Table
from bridgescore.report.rows import Content, Row, Settings
from bridgescore.store import artifacts
from bridgescore.store.layout import Files

_PARTS = {f"causal/{part}": part for part in PARTS}
_INFLATING = "synonyms", "padding"
Methods = Mapping[str, str]  # each one's column

THRESHOLD = 0.05


def ratings(table: Table, files: Files, settings: Settings) -> Content:
    return agreements(_scores(files, "rated"), _methods(settings) | _PARTS, settings)


def agreements(rated: pd.DataFrame, methods: Methods, settings: Settings) -> Content:
    rows: list[Row] = []
    mixed = defaultdict(list)
    for name, texts in rated.groupby("set", sort=False):
        within = name in settings["within"]
        for method, column in methods.items():
            for task, values, count in correlations(
                texts, column, settings["resamples"], within=within
            ):
                rows.append(
                    {"corpus": name, "task": task, "method": method} | estimate(values, count)
                )
                if name in settings["mixed"]:
                    mixed[method, task].append(values)
    means: list[Row] = [
        {"corpus": "mean", "task": task, "method": method} | estimate(np.mean(sets, 0), len(sets))
        for (method, task), sets in mixed.items()
    ]
    return Content(row | {"metric": "spearman"} for row in (*means, *rows))


def domains(table: Table, files: Files, settings: Settings) -> Content:
    tested, resamples, rows = _scores(files, "test"), settings["resamples"], []
    bounded = {"causal": "coherence", Path(settings["baseline"]).name: "baseline"}
    for corpus, texts in [("all", tested), *tested.groupby("set")]:
        pooled = texts is tested
        parts = chain(
            false_alarms(texts, bounded, resamples),
            separation(
                texts,
                _methods(settings),
                DEGRADING if pooled else DEGRADING[:1],
                resamples,
                "auroc",
            ),
            gains(texts, bounded, _INFLATING, resamples) if pooled else [],
        )
        rows += [row | {"corpus": corpus} for row in parts]
    return Content(rows)


def copies(table: Table, files: Files, settings: Settings) -> Content:
    parts: list[tuple[object, pd.DataFrame, list[str]]] = [
        ("all", _scores(files, "test"), list(TESTING))
    ]
    for name, texts in _scores(files, "shuffled").groupby("set"):
        parts.append((name, texts, ["shuffle", "reversal"]))
    methods, resamples = _methods(settings) | _PARTS, settings["resamples"]
    return Content(
        row | {"corpus": corpus}
        for corpus, texts, perturbations in parts
        for row in separation(texts, methods, perturbations, resamples, "accuracy")
    )


def _methods(settings: Settings) -> dict[str, str]:
    """Each one's column."""
    baseline = Path(settings["baseline"]).name
    return {"causal": "raw", baseline: "baseline", "perplexity": "perplexity", "length": "words"}


def _scores(files: Files, use: str) -> pd.DataFrame:
    """Of the sets of one use, with the baseline's. In each column, higher is better."""
    frames = [artifacts.read_frame(path, "passage-scores") for path in files["passage-scores"]]
    (scores,) = (frame for frame in frames if "baseline" not in frame)
    merged = scores.merge(pd.concat(frame for frame in frames if "baseline" in frame), how="left")
    return merged.assign(perplexity=-merged.perplexity)[merged.use == use]


def correlations(
    texts: pd.DataFrame, column: str, resamples: int, *, within: bool
) -> Iterator[tuple[str, Array, int]]:
    """For each way to take it: Spearman's under each weighting of the groups, and of how many."""
    groups = pd.factorize(texts.group)[0]
    weights = weightings(groups.max() + 1, resamples, texts["set"].iloc[0])
    scores, ratings, words = (texts[name].to_numpy(float) for name in (column, "rating", "words"))

    def over(values: Array, rows: Any = slice(None), *, within: bool = within) -> Array:
        return agreement(
            values[rows], ratings[rows], words[rows], groups[rows], weights, within=within
        )

    last, scored = np.nan_to_num(scores, nan=-np.inf), ~np.isnan(scores)
    plain, partial = over(last)
    yield "all", plain, len(texts)
    yield "median", over(scores)[0], len(texts)
    if scored.any():
        yield "scored", over(scores, scored)[0], int(scored.sum())
    if column != "words":
        yield "less_length", partial, len(texts)
    if texts.system.notna().all():
        systems = texts.reset_index().groupby("system").indices.values()
        means = [over(last, rows, within=False)[0] for rows in systems]
        yield "within_systems", np.average(means, 0, [*map(len, systems)]), len(texts)


def separation(
    texts: pd.DataFrame, methods: Methods, perturbations: Sequence[str], resamples: int, metric: str
) -> Iterator[Row]:
    """In percent: `auroc` sets an original against every copy, and `accuracy` against its own."""
    for method, column in methods.items():
        originals, weights = _originals(texts, column, resamples)
        for perturbation in perturbations:
            copies, owners = _copies(texts, originals, perturbation, column)
            if len(owners):
                task = (mixed if metric == "auroc" else paired)(
                    -originals.to_numpy(), -copies, owners
                )
                names = {"task": perturbation, "method": method, "metric": metric}
                yield names | estimate(task.accuracy(weights), len(owners))


def gains(
    texts: pd.DataFrame, methods: Methods, perturbations: Sequence[str], resamples: int
) -> Iterator[Row]:
    """A copy's `coherence` less its original's, in the mean and times 100."""
    for method, column in methods.items():
        originals, weights = _originals(texts, column, resamples)
        for perturbation in perturbations:
            copies, owners = _copies(texts, originals, perturbation, column)
            means = percent(weights[:, owners], copies - originals.to_numpy()[owners])
            names = {"task": perturbation, "method": method, "metric": "gain"}
            yield names | estimate(means, len(owners))


def false_alarms(texts: pd.DataFrame, methods: Methods, resamples: int) -> Iterator[Row]:
    """The percentage of undamaged texts under the threshold, and of their flagged transitions."""
    for method, column in methods.items():
        originals, weights = _originals(texts, column, resamples)
        for task, perturbation in (("sound", ORIGINAL), ("openings", START)):
            scores, owners = _copies(texts, originals, perturbation, column)
            if len(owners):
                names = {"task": task, "method": method, "metric": f"under_{THRESHOLD}"}
                yield names | estimate(percent(weights[:, owners], scores < THRESHOLD), len(owners))
        if column == "coherence" and "flagged" in texts:
            flagged, owners = _copies(texts, originals, ORIGINAL, "flagged")
            counts = _copies(texts, originals, ORIGINAL, "transitions")[0]
            rates = percent(weights[:, owners] * counts, flagged / counts)
            names = {"task": "transitions", "method": method, "metric": "flagged"}
            yield names | estimate(rates, int(counts.sum()))


def _originals(
    texts: pd.DataFrame, column: str, resamples: int
) -> tuple["pd.Series[float]", Array]:
    """Those that have a score, and the weightings of the bootstrap."""
    scores = texts[texts.perturbation == ORIGINAL].set_index(["set", "passage"])[column].dropna()
    return scores.astype(float), weightings(len(scores), resamples)


def _copies(
    texts: pd.DataFrame, originals: "pd.Series[float]", perturbation: str, column: str
) -> tuple[Array, Any]:
    """Their scores, and the place of each one's original."""
    scores = (
        texts[texts.perturbation == perturbation].set_index(["set", "passage"])[column].dropna()
    )
    owners = originals.index.get_indexer(scores.index)
    return scores.to_numpy(float)[owners >= 0], owners[owners >= 0]
