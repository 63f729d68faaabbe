"""Where an SPM stands among those of held-out documents of like length."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.special import ndtr

from bridgescore.bridge.likelihood import MIN_SENTENCES, Array, spm

_LEVELS = np.linspace(-2, 2, 9)  # the standard scores at which quantiles are kept
_WINDOWS = 16  # of one length, from one document
_FEWEST = 20  # documents that must reach a length for it to be calibrated
_ENOUGH = 100  # documents, after which those of twice the length are not called on


@dataclass(frozen=True)
class Calibration:
    lengths: list[int]
    documents: list[int]  # how many stand behind each length
    levels: list[float]
    log_spm: list[list[float]]  # a row a length, and a column a level

    def standard_score(self, value: float, sentences: int) -> float:
        """Standard normal over held-out documents of this length, and higher is worse.

        It runs on in a straight line past the outer quantiles, so that no two SPMs tie.
        """
        place, known = np.log(sentences), np.log(self.lengths)
        row = np.array([np.interp(place, known, column) for column in np.transpose(self.log_spm)])
        found = np.log(max(value, 1e-300))
        slope = (self.levels[-1] - self.levels[0]) / (row[-1] - row[0])
        beyond = found - np.clip(found, row[0], row[-1])
        return float(np.interp(found, row, self.levels) + slope * beyond)


def calibrate(paths: Sequence[Array], covariance: Array) -> Calibration:
    """From the trajectories of documents that neither the encoder nor the covariance has seen."""
    by_length = sorted(paths, key=len)
    lengths, documents, rows = [], [], []
    for power in count():
        length = round(MIN_SENTENCES * 2 ** (power / 2))
        reaching = [path for path in by_length if len(path) >= length]
        if len(reaching) < min(_FEWEST, len(paths) / 2):
            break
        like = [p for rank, p in enumerate(reaching) if rank < _ENOUGH or len(p) < 2 * length]
        lengths.append(length)
        documents.append(len(like))
        rows.append(_quantiles([spm(_windows(path, length), covariance) for path in like]).tolist())
    return Calibration(lengths, documents, _LEVELS.tolist(), rows)


def _windows(path: Array, length: int) -> Array:
    starts = np.unique(np.linspace(0, len(path) - length, _WINDOWS).round().astype(int))
    result: Array = path[starts[:, None] + np.arange(length)]
    return result


def _quantiles(scores: list[Array]) -> Array:
    """Of log SPM, with each document counting once however many windows it has."""
    values = np.log(np.concatenate(scores).clip(min=1e-6))
    weights = np.concatenate([np.full(len(own), 1 / len(own)) for own in scores])
    order = np.argsort(values)
    ranks = (np.cumsum(weights[order]) - weights[order] / 2) / len(scores)
    # Few documents give equal quantiles, and the scale must rise strictly.
    result: Array = np.interp(ndtr(_LEVELS), ranks, values[order]) + 1e-3 * _LEVELS
    return result
