"""The figures of a model card for one corpus and model, each with its interval."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from bridgescore.bridge.likelihood import Array
from bridgescore.evaluation import insertion
from bridgescore.evaluation.bootstrap import interval, resample
from bridgescore.evaluation.shuffles import ORIGINAL, kind_and_size
from bridgescore.evaluation.summary import summarise

Row = dict[str, Any]


def shuffle_rows(scores: Mapping[int, pd.DataFrame], resamples: int) -> Iterator[Row]:
    for score in ("spm", "coherence", "cosine"):
        rows = [row for row in summarise(scores, score, resamples) if row.pop("seed") is None]
        for row in sorted(rows, key=lambda row: kind_and_size(row["task"])):
            if not row["task"].startswith("mixed"):
                yield row | {"method": score, "metric": "accuracy"}


def insertion_rows(locations: Sequence[pd.DataFrame], resamples: int) -> Iterator[Row]:
    """How often the worst transition touches the inserted sentence."""
    frame = pd.concat(locations)
    positions = frame.position.to_numpy()
    hits = {
        "spm": insertion.touches(frame.spm.to_numpy(), positions),
        "cosine": insertion.touches(frame.cosine.to_numpy(), positions),
        "chance": insertion.chance(frame.sentences.to_numpy()),
    }
    for method, values in hits.items():
        row = {"task": insertion.INSERTION, "method": method, "metric": "located"}
        yield row | _mean(frame.assign(value=values), resamples)


def calibration_rows(scores: Mapping[int, pd.DataFrame], resamples: int) -> Iterator[Row]:
    """Where unchanged documents stand. Were each domain like the mix: 50, 10 and 0."""
    frame = pd.concat(scores.values())
    frame = frame[frame.shuffle == ORIGINAL]
    for metric, values in {"mean": frame.coherence, "below_0.1": frame.coherence < 0.1}.items():
        row = {"task": ORIGINAL, "method": "coherence", "metric": metric}
        yield row | _mean(frame.assign(value=values), resamples)
    ranks = frame.groupby("document")[["coherence", "sentences"]].mean().rank().to_numpy()
    if np.ptp(ranks, axis=0).all():
        low, high = interval(resample(partial(_correlation, ranks), len(ranks), resamples))
        value = float(_correlation(ranks, np.ones((1, len(ranks))))[0])
        found = {"value": value, "low": low, "high": high, "n": len(ranks)}
        yield row | {"metric": "length_correlation"} | found


def _correlation(pairs: Array, weights: Array) -> Array:
    """Of the two columns in percent, under each row of weights: (n, 2), (k, n) -> (k,)."""
    shares = weights / weights.sum(axis=1, keepdims=True)
    centred = pairs - (shares @ pairs)[:, None]
    moments = np.einsum("kn,kni,knj->kij", shares, centred, centred)
    spread = np.sqrt(moments[:, 0, 0] * moments[:, 1, 1])
    result: Array = 100 * moments[:, 0, 1] / np.where(spread > 1e-9, spread, np.nan)
    return result


def _mean(frame: pd.DataFrame, resamples: int) -> Row:
    """Of `value` in percent, with each document counting once."""
    values = 100 * frame.groupby("document").value.mean().to_numpy(float)
    low, high = interval(resample(lambda c: c @ values / len(values), len(values), resamples))
    return {"value": float(values.mean()), "low": low, "high": high, "n": len(values)}
